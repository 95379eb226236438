//go:build e2e

package action

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/claudemock"
	"github.com/claudevet/claudevet/e2e/internal/container"
	"github.com/claudevet/claudevet/internal/githubmock"
)

func TestClaudeIsInstalledOnlyForAReviewThatIsDue(t *testing.T) {
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("npm asked for %s", r.URL)
		http.NotFound(w, r)
	}))
	defer registry.Close()
	launch := container.Launcher(t)
	github := githubmock.New(t, "-- base/CLAUDE.md --\n# Shop\n-- CLAUDE.md --\n# Shop\n\nThe tests are rather slow.\n-- .npmrc --\nregistry="+registry.URL+"\n")
	claude := claudemock.NewServer(t, claudemock.Script(claudemock.Output(`{"summary": "One line helps nobody.", "findings": [{
		"kind": "quality", "severity": "med", "title": "No instruction", "detail": "It says nothing to do.", "suggestion": "Name the quick tests.",
		"files": ["CLAUDE.md"], "quote": "The tests are rather slow."}]}`)))
	job := github.PullRequest()
	job.Env["ANTHROPIC_BASE_URL"], job.Env["NPM_CONFIG_REGISTRY"] = claude.URL, registry.URL
	job.With["gate-analysis"], job.With["analysis-cache"] = "true", "/github/runner_temp/reviews"
	if got := job.Run(launch); got.Status != 0 || !strings.Contains(got.Summary, "review was skipped") {
		t.Fatalf("without a key, status %d:\n%s", got.Status, got.Log)
	}

	// The checkout's own .npmrc still names the registry that must not be asked.
	delete(job.Env, "NPM_CONFIG_REGISTRY")
	job.With["anthropic-api-key"] = claudemock.APIKey
	if got := job.Run(launch); got.Status != 1 || !got.HasAnnotations("error CLAUDE.md:3 No instruction", "error Why it fails") {
		t.Fatalf("with a key, status %d:\n%s", got.Status, got.Log)
	}
	mustHold(t, "the comment", github.OnlyComment(), "Claude's review", "One line helps nobody.", "Name the quick tests.")
	if saved, err := os.ReadDir(filepath.Join(job.Root, "runner_temp", "reviews")); len(saved) == 0 {
		t.Fatalf("no review was saved: %v", err)
	}

	paid := len(claude.Requests())
	job.Env["NPM_CONFIG_REGISTRY"] = registry.URL
	if got := job.Run(launch); got.Status != 1 || !got.HasAnnotations("error CLAUDE.md:3 No instruction", "error Why it fails") || len(claude.Requests()) != paid {
		t.Fatalf("with a saved review, status %d and %d more requests:\n%s", got.Status, len(claude.Requests())-paid, got.Log)
	}
}
