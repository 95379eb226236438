package report_test

import (
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testresult"
	"github.com/claudevet/claudevet/report"
)

func TestTheCommentFoldsStyleAwayUnlessItFailsTheGate(t *testing.T) {
	r := testresult.Many(0)
	r.Analysis = &check.Analysis{Status: "complete", Model: "sonnet"}
	for i, kind := range []finding.Kind{finding.Quality, finding.Stale, finding.Duplicate} {
		r.Findings = append(r.Findings, testresult.At(r, "CLAUDE.md", i+1, "", finding.Finding{
			Rule: "claude-" + string(kind), Kind: kind, Severity: finding.Med, Source: finding.FromClaude, Status: finding.New,
			Title: "about " + string(kind), FailsGate: kind == finding.Duplicate,
		}))
	}
	inView, folded, _ := strings.Cut(written(t, comment(links), r), "<details><summary>1 finding by Claude on style")
	if !strings.Contains(inView, "about stale") || !strings.Contains(inView, "about duplicate") || strings.Contains(inView, "about quality") || !strings.Contains(folded, "about quality") {
		t.Errorf("in view:\n%s\nfolded:\n%s", inView, folded)
	}
}

func TestAReviewOfNothingIsNotCalledComplete(t *testing.T) {
	for _, r := range []*check.Result{testresult.Many(0), testresult.Many(1)} {
		r.Analysis = &check.Analysis{Status: "complete", NothingReviewed: true, Model: "sonnet", Scope: "no line is at risk"}
		for _, text := range []string{written(t, comment(links), r), written(t, report.Text, r)} {
			if !strings.Contains(text, "Claude reviewed nothing: no line is at risk") || strings.Contains(text, "s review") {
				t.Errorf("got:\n%s", text)
			}
		}
	}
}
