package report_test

import (
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testresult"
	"github.com/claudevet/claudevet/report"
)

func TestInstalledFilesAreOneGroup(t *testing.T) {
	r := testresult.Many(0)
	for _, name := range []string{"ebb", "flood"} {
		r.Findings = append(r.Findings, finding.Finding{
			Rule: "stale-link", Severity: finding.Low, Source: finding.FromRule, Status: finding.New, Fingerprint: name,
			File: ".claude/commands/" + name + ".md", Line: 3, Message: name + " leads nowhere", Installed: "listed in `kit.lock`",
		})
	}
	const group = "2 findings in 2 files, listed in `kit.lock`: 2 stale-link"
	if text := written(t, report.Text, r); !strings.Contains(text, group) || strings.Contains(text, "leads nowhere") {
		t.Errorf("want one line for both:\n%s", text)
	}
	inView, folded, _ := strings.Cut(written(t, comment(links), r), "<details><summary>2 low findings in files that look installed")
	if strings.Contains(inView, "leads nowhere") || !strings.Contains(folded, "flood leads nowhere") {
		t.Errorf("want both in one fold:\n%s%s", inView, folded)
	}
	r.Findings[0].FailsGate = true
	if text := written(t, report.Text, r); !strings.Contains(text, "ebb leads nowhere") {
		t.Errorf("a finding that blocks the change is hidden:\n%s", text)
	}
}
