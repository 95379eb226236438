package prose

import (
	"strings"
	"testing"
	"time"
)

var written = time.Date(2026, time.June, 15, 12, 0, 0, 0, time.UTC)

func TestFindDates(t *testing.T) {
	for text, want := range map[string]string{
		"on 2026-03-05.":                      "2026-03-05=2026-03-05",
		"at 2026-03-05T10:00:00Z":             "2026-03-05=2026-03-05",
		"2026/3/5 and 2026.03.06":             "2026/3/5=2026-03-05 2026.03.06=2026-03-06",
		"by March 5, 2026":                    "March 5, 2026=2026-03-05",
		"by Sept. 1st 2026":                   "Sept. 1st 2026=2026-09-01",
		"the 22nd of September, 2026 at noon": "22nd of September, 2026=2026-09-22",
		"05-Mar-2026":                         "05-Mar-2026=2026-03-05",
		"in feb 2028":                         "feb 2028=2028-02-29",
		"in 2026-04":                          "2026-04=2026-04-30",
		"Q1 2026 or 2026-Q4":                  "Q1 2026=2026-03-31 2026-Q4=2026-12-31",
		"03/04/2026":                          "03/04/2026=2026-04-03",
		"13.04.2026 or 4/13/2026":             "13.04.2026=2026-04-13 4/13/2026=2026-04-13",
		"期限は2026年3月5日です":                      "2026年3月5日=2026-03-05",
		"June 15, then March 5":               "June 15=2026-06-15 March 5=2027-03-05",
		"by 3 July":                           "3 July=2026-07-03",
		"step 3 may fail":                     "",
		"2026-02-30 and 13/13/2026":           "",
		"model-2026-03-05, 2026-03-05.sql":    "",
		"v2026.3.5, port 2026, 12026-03-05":   "",
		"Marchetti 2026, 5 Mayors":            "",
	} {
		var got []string
		for _, date := range FindDates(text, written) {
			got = append(got, text[date.Start:date.End]+"="+date.Last.Format(time.DateOnly))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := FindDates("by March 5", time.Time{}); got != nil {
		t.Errorf("a date without a year in a text of unknown age: got %v", got)
	}
}

func TestRelativeDate(t *testing.T) {
	for text, want := range map[string]string{
		"Ship it Next Week.":          "Next Week",
		"due Friday":                  "due Friday",
		"it broke 3 days ago":         "3 days ago",
		`say "tomorrow" or yesterday`: "yesterday",
		"yesterday's rows":            "",
		"rows of the last month":      "",
		"every Friday, today":         "",
	} {
		if start, end, _ := RelativeDate(text); text[start:end] != want {
			t.Errorf("%q: got %q, want %q", text, text[start:end], want)
		}
	}
}

func FuzzFindDates(f *testing.F) {
	f.Add("due 22nd of September, 2026, or 2026年3月 1/2/2026 Q1 2027 May 5")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, date := range FindDates(text, written) {
			if date.Start < end || date.End <= date.Start || date.End > len(text) || date.Last.Year()/100 != 20 {
				t.Fatalf("%q: %+v after %d", text, date, end)
			}
			end = date.End
		}
	})
}
