package prose

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Date is a day, month or quarter that a text names.
type Date struct {
	Start, End int
	// Last is the start of the last day that the text can mean, in UTC.
	Last time.Time
}

const month = `jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?`

// Each group's name says what it holds; a and b are a day and a month in either order. Earlier forms win.
var pattern = sync.OnceValue(func() *regexp.Regexp {
	const year, day, named = `(?P<year>20\d\d)`, `(?P<day>\d\d?)(?:st|nd|rd|th)?`, `(?P<name>` + month + `)\b\.?`
	return regexp.MustCompile(`(?i)\b(?:` + strings.Join([]string{
		year + `[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:\b|T)`,
		year + ` ?[年년] ?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日일])?`,
		`(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.]` + year + `\b`,
		day + `(?: of |\.? |-)` + named + `(?:(?:,? |-)` + year + `\b)?`,
		named + `,? ` + year + `\b`,
		named + ` ` + day + `\b(?:,? ` + year + `\b)?`,
		`Q(?P<quarter>[1-4])[ /-]` + year + `\b`,
		year + `[ -]?Q(?P<quarter>[1-4])\b`,
		year + `-(?P<month>\d\d)\b`,
	}, "|") + `)`)
})

// FindDates returns the dates in a text, in order. One without a year is the first such day from the time of writing on, and is left out if that is zero.
// Where a form has two readings, as 03/04/2026 has, the later one counts.
func FindDates(text string, written time.Time) []Date {
	var found []Date
	// The pattern is slow, so it sees only the surroundings of digits.
	const reach = len("September, ")
	for done := 0; ; {
		digit := strings.IndexAny(text[done:], "0123456789")
		if digit < 0 {
			return found
		}
		start, end := max(done+digit-reach, done), done+digit
		for gap := 0; end < len(text) && gap <= len("th of September, "); end++ {
			if gap++; vocab.IsDigit(text[end]) {
				gap = 0
			}
		}
		for end < len(text) && vocab.IsLetter(text[end]) {
			end++
		}
		if mayHoldDate(text[start:end]) {
			found = appendDates(found, text, start, end, written)
		}
		done = end
	}
}

func mayHoldDate(text string) bool {
	if strings.Contains(text, "20") {
		return true
	}
	for i := range max(len(text)-2, 0) {
		if text[i] >= 'A' && text[i] <= 'S' && monthNumber(text[i:i+3]) > 0 {
			return true
		}
	}
	return false
}

func appendDates(found []Date, text string, from, to int, written time.Time) []Date {
	names := pattern().SubexpNames()
	for _, match := range pattern().FindAllStringSubmatchIndex(text[from:to], -1) {
		parts := map[string]string{}
		for i, name := range names {
			if match[2*i] >= 0 {
				parts[name] = text[from+match[2*i] : from+match[2*i+1]]
			}
		}
		start, end := from+match[0], from+match[0]+len(strings.TrimRight(parts[""], ".T"))
		if last, ok := lastDay(parts, written); ok && standsAlone(text, start, end) {
			found = append(found, Date{start, end, last})
		}
	}
	return found
}

// standsAlone tells a date from a part of a file name, a version or an identifier.
func standsAlone(text string, start, end int) bool {
	if start > 0 && (vocab.IsLetter(text[start-1]) || vocab.IsDigit(text[start-1]) || strings.IndexByte("-/_.=@", text[start-1]) >= 0) {
		return false
	}
	return end+1 >= len(text) || strings.IndexByte("-/_.", text[end]) < 0 || !vocab.IsLetter(text[end+1]) && !vocab.IsDigit(text[end+1])
}

func lastDay(parts map[string]string, written time.Time) (time.Time, bool) {
	number := func(name string) int {
		n, _ := strconv.Atoi(parts[name]) // an absent part is 0
		return n
	}
	year, month, day := number("year"), number("month")+3*number("quarter")+monthNumber(parts["name"]), number("day")
	switch {
	case parts["a"] != "":
		first, firstOK := civil(year, number("a"), number("b"))
		second, secondOK := civil(year, number("b"), number("a"))
		if !firstOK || secondOK && second.After(first) {
			return second, secondOK
		}
		return first, true
	case parts["day"] == "":
		first, ok := civil(year, month, 1)
		return first.AddDate(0, 1, -1), ok
	case year > 0:
		return civil(year, month, day)
	case written.IsZero() || parts["name"][0] >= 'a':
		// In lower case "may" and "march" are verbs.
		return time.Time{}, false
	}
	if date, ok := civil(written.Year(), month, day); ok && date.AddDate(0, 0, 1).After(written) {
		return date, true
	}
	return civil(written.Year()+1, month, day)
}

func civil(year, month, day int) (time.Time, bool) {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return date, int(date.Month()) == month && date.Day() == day
}

func monthNumber(name string) int {
	for m := time.January; m <= time.December && len(name) >= 3; m++ {
		if strings.EqualFold(name[:3], m.String()[:3]) {
			return int(m)
		}
	}
	return 0
}
