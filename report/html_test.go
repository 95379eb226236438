package report_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testresult"
	"github.com/claudevet/claudevet/report"
)

// What the page does with its data is tested in a browser, by e2e/view.
type pageData struct {
	Name, Key string
	Trend     []struct{ Score int }
	Files     []struct{ Text string }
	Cards     []struct {
		Marks []struct{ Line, From, To int }
	}
}

func dataOf(t *testing.T, r *check.Result) (data pageData) {
	t.Helper()
	_, embedded, _ := strings.Cut(written(t, report.HTML, r), `type="application/json">`)
	embedded, _, _ = strings.Cut(embedded, "</script>")
	if err := json.Unmarshal([]byte(embedded), &data); err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRepositoryTextAddsNothingToThePage(t *testing.T) {
	plain, hostile := written(t, report.HTML, testresult.Clean()), written(t, report.HTML, testresult.Saturated(testresult.Markup))
	if got, want := strings.Count(hostile, "<"), strings.Count(plain, "<"); got != want {
		t.Errorf("the page has %d tags, and %d without the text", got, want)
	}
	wantNone(t, plain, "innerHTML", "insertAdjacentHTML")
}

func TestMarksCountAsJavaScriptDoes(t *testing.T) {
	r := &check.Result{}
	testresult.AddFile(r, check.File{Path: "CLAUDE.md"}, "\ufefffirst\r\n😀é\u200b\tREF rest\r\n")
	r.Findings = append(r.Findings, testresult.At(r, "CLAUDE.md", 2, "REF", finding.Finding{}))
	data := dataOf(t, r)
	mark := data.Cards[0].Marks[0]
	line := utf16.Encode([]rune(strings.Split(data.Files[0].Text, "\n")[mark.Line-1]))
	if got := string(utf16.Decode(line[mark.From:mark.To])); got != "REF" {
		t.Errorf("the mark covers %q", got)
	}
}

func TestProjectsKeepTheirDismissalsApart(t *testing.T) {
	one := dataOf(t, &check.Result{Root: "/github/workspace", Repository: "o/one", Dir: "web"})
	two := dataOf(t, &check.Result{Root: "/github/workspace", Repository: "o/two"})
	if one.Key == two.Key || one.Name != "o/one/web" {
		t.Errorf("%+v and %+v", one, two)
	}
	wantNone(t, written(t, report.HTML, testresult.Clean()), "/home/test")
}

func TestTheTrendEndsAtTheScoreInTheRing(t *testing.T) {
	r := testresult.PullRequest()
	commits := len(r.Trend)
	if got := len(dataOf(t, r).Trend); got != commits {
		t.Errorf("%d points for %d commits, of which the last has the ring's score", got, commits)
	}
	r.Findings = nil
	if trend := dataOf(t, testresult.Rescore(r)).Trend; len(trend) != commits+1 || trend[commits].Score != 100 {
		t.Errorf("after uncommitted fixes the trend is %v", trend)
	}
	testresult.AddFile(r, check.File{Path: "/notes/MEMORY.md"}, "")
	if trend := dataOf(t, r).Trend; len(trend) > 0 {
		t.Errorf("beside a file that git does not hold the trend is %v", trend)
	}
}

func TestPersonalSettingsStayOutOfThePage(t *testing.T) {
	r := &check.Result{}
	testresult.AddFile(r, check.File{Path: ".claude/settings.json", Type: "settings"}, "shared value")
	testresult.AddFile(r, check.File{Path: ".claude/settings.local.json", Type: "settings"}, "personal value")
	testresult.AddFile(r, check.File{Path: "/home/test/.claude/settings.json", Type: "settings"}, "personal value")
	page := written(t, report.HTML, r)
	wantAll(t, page, "shared value")
	wantNone(t, page, "personal value")
}
