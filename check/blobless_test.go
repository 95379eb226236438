package check_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/githubmock"
)

// withEditedMoves is a history in which CLAUDE.md names some files, and then each commit moves and edits one of them.
func withEditedMoves(t *testing.T, files, movesEach int) *forked {
	content := func(file, edits int) string {
		return strings.Repeat(fmt.Sprintln("a line of file", file), 30) + strings.Repeat("an edit\n", edits)
	}
	archive, instructions := "", "-- CLAUDE.md --\n"
	for file := range files {
		archive += fmt.Sprintf("-- place0/f%d.ts --\n%s", file, content(file, 0))
		instructions += fmt.Sprintf("- See `place0/f%d.ts`.\n", file)
	}
	f := &forked{Server: githubmock.New(t, archive+instructions)}
	f.Origin.UseHome()
	f.Origin.Git("checkout", "-q", "main")
	for move := range movesEach {
		for file := range files {
			f.Origin.Write(fmt.Sprintf("place%d/f%d.ts (deleted)", move, file), "")
			f.Origin.Write(fmt.Sprintf("place%d/f%d.ts", move+1, file), content(file, move+1))
			f.Origin.Commit()
		}
	}
	// The instructions of the time are an old blob too.
	f.Origin.Write("CLAUDE.md", strings.TrimPrefix(instructions, "-- CLAUDE.md --\n")+"- Use tabs.\n")
	f.Origin.Commit()
	f.job = f.NewJob("schedule", "main", nil)
	return f
}

func (f *forked) checkAs(t *testing.T, shape ...string) *check.Result {
	t.Helper()
	f.job.Checkout("main", shape...)
	result, _, err := f.run(t, check.Checkout{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestABloblessCloneGivesTheSameFindingsInFewFetches(t *testing.T) {
	const files = 40
	f := withEditedMoves(t, files, 2)
	full, blobless := f.checkAs(t), f.checkAs(t, "--filter=blob:none")
	if len(full.Findings) != files || full.Findings[0].MovedTo != "place2/f0.ts" {
		t.Fatalf("the full clone gives %+v", full.Findings)
	}
	if !reflect.DeepEqual(full.Findings, blobless.Findings) || len(blobless.Skipped) > 0 {
		t.Errorf("got %+v, skipping %+v\nwant %+v", blobless.Findings, blobless.Skipped, full.Findings)
	}
	// Three are needed. On a busy machine some reads miss their batch.
	if fetches := f.Requests("GET /info/refs"); fetches > 8 {
		t.Errorf("%d fetches", fetches)
	}
}

func TestABloblessCloneFollowsAFileThroughManyMoves(t *testing.T) {
	result := withEditedMoves(t, 1, 9).checkAs(t, "--filter=blob:none")
	if len(result.Findings) != 1 || result.Findings[0].MovedTo != "place9/f0.ts" || len(result.Skipped) > 0 {
		t.Errorf("got %+v, skipping %+v", result.Findings, result.Skipped)
	}
}

func TestABloblessCloneThatCannotFetchSaysSoAndKeepsOneReader(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("git is wrapped in a shell script")
	}
	f := withEditedMoves(t, 4, 1)
	f.job.Checkout("main", "--filter=blob:none")
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "git"), fmt.Appendf(nil, "#!/bin/sh\necho \"$*\" >>'%s/calls'\nexec '%s' \"$@\"\n", dir, git), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	result := mustRun(t, check.Options{Dir: f.job.Workspace})
	if len(result.Skipped) == 0 || !strings.Contains(result.Skipped[0].Reason, "not in this clone") {
		t.Errorf("skipped: %+v", result.Skipped)
	}
	if calls, _ := os.ReadFile(filepath.Join(dir, "calls")); strings.Count(string(calls), "cat-file") != 1 {
		t.Errorf("git was called as\n%s", calls)
	}
}

func TestAnOldFileThatTheServerLacksIsSkipped(t *testing.T) {
	f := withEditedMoves(t, 2, 1)
	f.job.Checkout("main", "--filter=blob:none")
	id := f.Origin.Git("rev-parse", "main~3:place0/f0.ts")
	f.Origin.Write(".git/objects/"+id[:2]+"/"+id[2:]+" (deleted)", "")
	result, _, err := f.run(t, check.Checkout{})
	if err != nil || len(result.Findings) != 2 || result.Findings[1].MovedTo != "place1/f1.ts" || len(result.Skipped) != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAChangedFileThatTheServerLacksIsAnError(t *testing.T) {
	f := &forked{Server: githubmock.New(t, "-- base/CLAUDE.md --\nUse tabs.\n-- base/cart.ts --\nold\n-- cart.ts --\nnew\n")}
	f.Origin.UseHome()
	f.job = f.NewJob("push", githubmock.Branch, nil)
	f.job.Checkout(githubmock.Branch, "--filter=blob:none")
	id := f.Origin.Git("rev-parse", "main:cart.ts")
	f.Origin.Write(".git/objects/"+id[:2]+"/"+id[2:]+" (deleted)", "")
	_, _, err := f.run(t, check.Checkout{Commit: f.job.Commit, Before: f.Origin.Git("rev-parse", "main")})
	if err == nil || !strings.Contains(err.Error(), "the server no longer has it") {
		t.Errorf("got %v", err)
	}
}
