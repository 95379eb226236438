//go:build e2e

// Package action runs the real image, as the runner does, against a GitHub on loopback.
package action

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/container"
	"github.com/claudevet/claudevet/internal/githubmock"
)

const renamed = `
-- base/CLAUDE.md --
# Shop

Sessions are checked in ` + "`src/auth.ts`" + `.
-- base/src/auth.ts --
export const check = (session: string) => session.length > 0
-- src/auth.ts (deleted) --
-- src/auth/index.ts --
export const check = (session: string) => session.length > 0
`

func mustHold(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func TestARenameFailsUntilTheLineIsFixed(t *testing.T) {
	launch, github := container.Launcher(t), githubmock.New(t, renamed)
	job := github.PullRequest()
	job.With["html-file"], job.With["min-score"] = "reports/claudevet/index.html", "80"
	got := job.Run(launch)
	if got.Status != 1 || !got.HasAnnotations("error CLAUDE.md:3 `src/auth.ts`", "error Why it fails") {
		t.Fatalf("status %d:\n%s", got.Status, got.Log)
	}
	mustHold(t, "the comment", github.OnlyComment(), "97/100", "check failed", "`src/auth/index.ts`", "/CLAUDE.md?plain=1#L3")
	mustHold(t, "the summary", got.Summary, "97/100", "`src/auth/index.ts`")
	mustHold(t, "the SARIF report", job.Read(got.Outputs["sarif-file"]), `"ruleId": "stale-path"`, `"startLine": 3`)

	owner := func(name string) uint32 {
		info, err := os.Stat(filepath.Join(job.Workspace, name))
		if err != nil {
			t.Fatal(err)
		}
		return info.Sys().(*syscall.Stat_t).Uid
	}
	for _, name := range []string{"claudevet.sarif", "reports", "reports/claudevet/index.html"} {
		if owner(name) != owner(".") {
			t.Errorf("%s belongs to user %d, so the runner cannot remove it", name, owner(name))
		}
	}

	github.CommitTo(githubmock.Branch, map[string]string{"CLAUDE.md": "# Shop\n\nSessions are checked in `src/auth/index.ts`.\n"})
	if got = github.PullRequest().Run(launch); got.Status != 0 || !got.HasAnnotations() || got.Outputs["score"] != "100" {
		t.Fatalf("after the fix, status %d:\n%s", got.Status, got.Log)
	}
	mustHold(t, "the comment", github.OnlyComment(), "100/100", "check passed")
}

func TestAForkIsGatedAndGetsItsCommentLater(t *testing.T) {
	launch, github := container.Launcher(t), githubmock.New(t, renamed)
	github.HeadRepository = "stranger/shop"
	job := github.PullRequest()
	job.With["json-file"] = "claudevet.json"
	// A sparse checkout of the head leaves the most to fetch.
	job.Checkout(githubmock.Branch, "--depth=1", "--filter=blob:none", "/README.md")
	got := job.Run(launch)
	if got.Status != 1 || !got.HasAnnotations("notice did not post the comment", "error CLAUDE.md:3", "error Why it fails") || len(github.Comments()) > 0 {
		t.Fatalf("status %d:\n%s", got.Status, got.Log)
	}
	mustHold(t, "the summary", got.Summary, "review was skipped: a pull request from a fork")

	relay := github.WorkflowRun()
	relay.With["from-json"] = "/github/runner_temp/claudevet.json"
	if err := os.Rename(filepath.Join(job.Workspace, "claudevet.json"), filepath.Join(relay.Root, "runner_temp", "claudevet.json")); err != nil {
		t.Fatal(err)
	}
	if got = relay.Run(launch); got.Status != 0 {
		t.Fatalf("status %d:\n%s", got.Status, got.Log)
	}
	mustHold(t, "the comment", github.OnlyComment(), "97/100", "check failed", "`src/auth/index.ts`")
}

func TestAWrongInputEndsWithStatus2(t *testing.T) {
	job := githubmock.New(t, renamed).PullRequest()
	job.With["min-score"] = "most"
	if got := job.Run(container.Launcher(t)); got.Status != 2 || !got.HasAnnotations(`error min-score: "most"`) {
		t.Fatalf("status %d:\n%s", got.Status, got.Log)
	}
}

// TestAReftableCheckout uses the image's git to convert the checkout, since this machine's may be too old.
func TestAReftableCheckout(t *testing.T) {
	job := githubmock.New(t, renamed).PullRequest()
	// Git cannot convert a repository that has reflogs.
	format := container.Shell(t, job, `rm -rf .git/logs; git -c safe.directory='*' refs migrate --ref-format=reftable; cat .git/config`)
	mustHold(t, "the checkout's configuration", format, "refstorage = reftable")
	if got := job.Run(container.Launcher(t)); got.Status != 1 || !got.HasAnnotations("error CLAUDE.md:3 `src/auth.ts`", "error Why it fails") {
		t.Fatalf("status %d:\n%s", got.Status, got.Log)
	}
}
