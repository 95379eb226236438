//go:build e2e

package main

import (
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/e2e/internal/claudemock"
)

// The mock's answers are scripted: this tests the evaluation, and says nothing of any model.
func TestEvaluationRuns(t *testing.T) {
	options := check.AnalysisOptions{Claude: claudemock.Program(t), APIKey: claudemock.APIKey}
	api := claudemock.NewServer(t, func(r *claudemock.Request) claudemock.Reply {
		if strings.Contains(r.Prompt, `Review "CLAUDE.md"`) && strings.Contains(r.Prompt, "# Ledger") {
			return claudemock.Output(`{"summary": "s", "findings": [
				{"kind": "stale", "severity": "med", "title": "t", "detail": "d", "suggestion": "s", "files": ["CLAUDE.md"], "quote": "after 30 minutes"},
				{"kind": "stale", "severity": "med", "title": "t", "detail": "d", "suggestion": "s", "files": ["CLAUDE.md"], "quote": "on Fridays"}]}`)
		}
		if strings.Contains(r.Prompt, "-MAX_UPLOAD_ATTEMPTS = 3") {
			return claudemock.Output(`{"summary": "s", "findings": [
				{"kind": "stale", "severity": "med", "title": "t", "detail": "d", "suggestion": "s", "files": ["CLAUDE.md"], "quote": "gets three attempts"}]}`)
		}
		return claudemock.Output(`{"summary": "s", "findings": []}`)
	})
	t.Setenv("ANTHROPIC_BASE_URL", api.URL)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	var out strings.Builder
	if err := evaluate(t.Context(), &out, options); err != nil || !strings.Contains(out.String(), "total        found 2 of 27 planted, flagged 1 of 15 sound, 0 other") {
		t.Errorf("%v\n%s", err, &out)
	}
}
