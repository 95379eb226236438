package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// The one finding is a preference that three projects share, which a look at one project alone would miss.
func TestAMemoryHasTheSameScoreInEveryCommand(t *testing.T) {
	repo := testrepo.New(t, "-- ~/api/README.md --\n-- ~/docs/README.md --\n-- ~/web/README.md --\n")
	repo.UseHome()
	for _, project := range []string{"api", "docs", "web"} {
		repo.Write(memoryOf(filepath.Join(repo.Home, project))+"MEMORY.md", "- Never add emoji to commit messages.\n")
	}
	t.Chdir(filepath.Join(repo.Home, "api"))
	for _, args := range [][]string{{"memory", "list"}, {"memory", "review", "--all"}} {
		wantOutput(t, `"path": "[^"]*api",[^{}]*\{[^{}]*\},\s+"score": 99`, append(args, "--format", "json")...)
	}
	var review check.MemoryReview
	if err := json.Unmarshal([]byte(wantOutput(t, `"score": 99`, "memory", "review", "--format", "json")), &review); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, "Dismissed 1 finding", "dismiss", review.Categories[0].Findings[0].Fingerprint, "--user", "--reason", "it is short")
	wantOutput(t, `"score": 100`, "memory", "review", "--format", "json")
}
