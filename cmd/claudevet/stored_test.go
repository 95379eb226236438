package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/githubmock"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// storedProject is what each sample in testdata/stored was made from, so it must never change.
const storedProject = "-- base/CLAUDE.md --\n" + storedInstructions + `-- base/src/auth.ts --
export const check = () => true
-- base/src/client.ts --
export const client = {}
-- base/upload.py --
UPLOAD_ATTEMPTS = 5
-- src/auth.ts (deleted) --
-- src/client.ts (deleted) --
-- src/login.ts --
export const check = () => true
`

const storedInstructions = "# Shop\n\nSessions are checked in `src/auth.ts`.\n\nThe client is `src/client.ts`.\n\nA failed upload gets three attempts.\n"

func TestWhatReleasesStoredStillOpens(t *testing.T) {
	samples, err := filepath.Glob("../../testdata/stored/*.txtar")
	if err != nil || len(samples) < 2 {
		t.Fatalf("the samples are %v: %v", samples, err)
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			t.Parallel()
			stored := txtar.Parse([]byte(readFile(t, sample)))
			github := githubmock.New(t, storedProject+string(txtar.Format(&txtar.Archive{Files: stored.Files})))
			repo := github.Origin
			repo.Git("remote", "add", "origin", "https://example.com/acme/shop.git")
			fileByPlace(t, repo)
			opensDismissal(t, repo)
			opensReview(t, repo)
			opensArchive(t, repo)
			repo.Commit()
			opensComment(t, github)
		})
	}
}

// fileByPlace gives their real names to the folders that are called after the repository's place on disk.
func fileByPlace(t *testing.T, repo *testrepo.Repo) {
	place := fmt.Sprintf("%x", sha256.Sum256([]byte(repo.Dir)))
	for folder, name := range map[string]string{".local/state/claudevet/archive": place[:16], ".cache/claudevet/runs": "repo-" + place[:12]} {
		folder = filepath.Join(repo.Home, folder)
		if err := os.Rename(filepath.Join(folder, "PLACE"), filepath.Join(folder, name)); err != nil && !os.IsNotExist(err) {
			t.Fatal(err)
		}
	}
}

func opensDismissal(t *testing.T, repo *testrepo.Repo) {
	var result check.Result
	if err := json.Unmarshal([]byte(runIn(t, repo, "--base", "base", "--format", "json")), &result); err != nil {
		t.Fatal(err)
	}
	isStored := func(d finding.Dismissed) bool { return d.Ref == "src/client.ts" && d.Reason == "written by the build" }
	if len(result.Findings) > 0 || !slices.ContainsFunc(result.Dismissed, isStored) {
		t.Errorf("the findings are %+v, and the dismissed ones %+v", result.Findings, result.Dismissed)
	}
}

func opensReview(t *testing.T, repo *testrepo.Repo) {
	shown := runIn(t, repo, "runs", "show")
	for _, part := range []string{"CLAUDE.md:7", "Five, not three", "The code allows five."} {
		if !strings.Contains(shown, part) {
			t.Errorf("the saved review lacks %q:\n%s", part, shown)
		}
	}
}

func opensArchive(t *testing.T, repo *testrepo.Repo) {
	file := filepath.Join(repo.Dir, "CLAUDE.md")
	fixed := readFile(t, file)
	runIn(t, repo, "undo")
	if restored := readFile(t, file); restored != storedInstructions || restored == fixed {
		t.Errorf("undo made %q of %q", restored, fixed)
	}
}

func opensComment(t *testing.T, github *githubmock.Server) {
	github.AddComment(githubmock.Bot, readFile(t, filepath.Join(github.Origin.Home, "comment.md")))
	runStep(t, github.PullRequest())
	if comment := github.OnlyComment(); !strings.Contains(comment, "94 → 97") {
		t.Errorf("the comment has lost the earlier push's score:\n%s", comment)
	}
}

func runIn(t *testing.T, repo *testrepo.Repo, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "claudevet", args...)
	cmd.Dir, cmd.Env = repo.Dir, append(testrepo.Environment(repo.Home), "PATH="+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("claudevet %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
