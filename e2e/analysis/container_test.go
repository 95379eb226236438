//go:build e2e

package analysis_test

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/e2e/internal/claudemock"
	"github.com/claudevet/claudevet/e2e/internal/container"
	"github.com/claudevet/claudevet/internal/githubmock"
)

// Each run of the image installs Claude Code anew, so one pull request holds the canaries and a file for each failure.
// Of those that end the whole run only one fits, in the comparison.
func TestFromTheContainer(t *testing.T) {
	launch, c, all := container.Launcher(t), newCanaries(t, "/github/runner_temp"), failures(t)
	all["max budget"] = failure{reply: all["max budget"].reply, cause: "more than its share"}
	names := []string{"text only", "invalid output", "max turns", "max budget", "429", "500", "529", "refusal", "max tokens", "request timeout"}
	archive := "-- base/README.md --\n" + c.archive()
	for _, name := range names {
		archive += fmt.Sprintf("-- %s/CLAUDE.md --\nA rule for %[1]s.\n", name)
	}
	snoop := c.snoop(func() string { return "/github/workspace" })
	api := claudemock.NewServer(t, func(r *claudemock.Request) claudemock.Reply {
		for _, name := range names {
			if reviews(r, name+"/CLAUDE.md") {
				return all[name].reply
			}
		}
		switch {
		case compares(r):
			return all["401"].reply
		case r.Turn > 0:
			return alleges("quality", "first.", "CLAUDE.md")
		}
		return snoop(r)
	})
	github := githubmock.New(t, archive)
	job := github.PullRequest()
	c.plant(t, filepath.Join(job.Root, "runner_temp"), job.Workspace)
	job.Env["ANTHROPIC_BASE_URL"], job.Env["CLAUDE_CODE_MAX_RETRIES"], job.Env["API_TIMEOUT_MS"] = api.URL, "0", "8000"
	job.With["anthropic-api-key"], job.With["gate-analysis"], job.With["budget"], job.With["json-file"] = claudemock.APIKey, "true", "20", "report.json"
	job.With["analyze"] = "all"

	got := job.Run(launch)
	var result check.Result
	if err := json.Unmarshal([]byte(job.Read("report.json")), &result); err != nil || got.Status != 1 {
		t.Fatalf("status %d, %v:\n%s", got.Status, err, got.Log)
	}
	wantStatus(t, &result, "partial", "11 of 12 reviews did not finish")
	wantFindings(t, &result, "CLAUDE.md:1 claude-quality project new")
	for _, file := range result.Analysis.Files {
		if cause := all[path.Dir(file.Path)].cause; !strings.Contains(file.Error, cause) {
			t.Errorf("%s failed with %q, want %q", file.Path, file.Error, cause)
		}
	}
	if comment := github.OnlyComment(); !strings.Contains(comment, "review is partial") {
		t.Errorf("the comment does not say that the review is partial:\n%s", comment)
	}
	c.wantUntouched(t, api)
}

func TestAPullRequestThatChangesWhatASentenceDescribes(t *testing.T) {
	const sentence, corrected = "A berth lease is renewed automatically when it expires.", "A ship is evicted when its berth lease expires."
	launch := container.Launcher(t)
	github := githubmock.New(t, `
-- base/CLAUDE.md --
# Harbour

## Berths

`+sentence+`

## Style

Prefer short names.
-- base/harbour/jobs.py --
def on_expiry(lease):
    renew_automatically(lease)
-- harbour/jobs.py --
def on_expiry(lease):
    evict(lease.ship)
`)
	api := claudemock.NewServer(t, func(r *claudemock.Request) claudemock.Reply {
		if _, rest, confirms := strings.Cut(r.Prompt, "# Case "); confirms {
			id, _, _ := strings.Cut(rest, ":")
			return claudemock.Output(`{"verdicts": [{"id": "` + id + `", "reason": "It evicts.", "verdict": "misleading", "older": false, "safe_edit": true}]}`)
		}
		return claudemock.Output(`{"summary": "One statement is now false.", "findings": [{
			"kind": "stale", "severity": "med", "title": "Leases are no longer renewed", "detail": "An expired lease now evicts the ship.",
			"files": ["CLAUDE.md"], "quote": "` + sentence + `", "line": 5, "end_line": 5, "replacement": "` + corrected + `",
			"evidence": [{"file": "harbour/jobs.py", "quote": "evict(lease.ship)"}, {"absent": "renew_automatically"}]}]}`)
	})
	job := github.PullRequest()
	job.Env["ANTHROPIC_BASE_URL"], job.With["anthropic-api-key"] = api.URL, claudemock.APIKey

	// The second run finds the review in the comment.
	for range 2 {
		got := job.Run(launch)
		if got.Status != 1 || !strings.Contains(got.Log, "Leases are no longer renewed") || len(api.Requests()) != 2 {
			t.Fatalf("status %d after %d requests:\n%s", got.Status, len(api.Requests()), got.Log)
		}
	}
	request := api.Requests()[0]
	for _, part := range []string{sentence, "Harbour > Berths", "-    renew_automatically(lease)\n+    evict(lease.ship)"} {
		if !strings.Contains(request.Prompt, part) {
			t.Errorf("the request lacks %q:\n%s", part, request.Prompt)
		}
	}
	if strings.Contains(request.System, "Rubric for every file") || !strings.Contains(request.System, "what a change made untrue") {
		t.Errorf("the request asks for more than the change:\n%s", request.Text)
	}
	if comment := github.OnlyComment(); !strings.Contains(comment, corrected) {
		t.Errorf("the comment lacks the corrected sentence:\n%s", comment)
	}
}
