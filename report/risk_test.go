package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testresult"
	"github.com/claudevet/claudevet/report"
)

func TestLinesAtRiskAreShownButAreNoNews(t *testing.T) {
	r := testresult.Many(0)
	for line := 1; line <= 7; line++ {
		r.AtRisk = append(r.AtRisk, finding.LineAtRisk{
			File: "CLAUDE.md", Line: line, Text: strings.Repeat("filler ", 60) + fmt.Sprint("port ", 4300+line),
			ChangedFiles: []string{"serve.js"}, Terms: []string{fmt.Sprint(4300 + line)}, Strong: true,
		})
	}
	if !report.Unchanged(r) {
		t.Error("lines at risk alone would start a comment")
	}
	posted := written(t, comment(links), r)
	if first, rest, _ := strings.Cut(posted, "\n\n"); !strings.Contains(first, "nothing new") || !strings.HasPrefix(rest, "<details><summary>5 lines at risk") {
		t.Errorf("the comment does not fold them below its one line:\n%s", posted)
	}
	for _, text := range []string{posted, written(t, report.Text, r)} {
		if !strings.Contains(text, "shares `4305` with `serve.js`") || !strings.Contains(text, "port 4305") || strings.Contains(text, "4306") || !strings.Contains(text, "2 more") {
			t.Errorf("want the first five, each around its term:\n%s", text)
		}
	}
	r.AtRisk[0].Strong, r.AtRisk[1].Cleared = false, true
	if posted = written(t, comment(links), r); strings.Contains(posted, "4301") || strings.Contains(posted, "4302") || !strings.Contains(posted, "4307") {
		t.Errorf("the comment shows a weak or a cleared line:\n%s", posted)
	}
}
