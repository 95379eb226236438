package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/internal/githubmock"
)

func TestActionHoldsARepositoryToThePolicyThatItsWorkflowBrings(t *testing.T) {
	t.Parallel()
	job := githubmock.New(t, movedAndEdited+"-- base/.claudevet.yml --\nmax-drop: 50\n").PullRequest()
	if err := os.WriteFile(filepath.Join(job.Root, "runner_temp", "org.yml"), []byte("max-drop: 0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	job.With = map[string]string{"policy": "/github/runner_temp/org.yml"}
	got := runStep(t, job)
	if got.Status != exitGateFailed || !strings.Contains(got.Summary, "set by `org.yml`") || strings.Contains(got.Summary, "--policy") {
		t.Errorf("ended with %d:\n%s", got.Status, got.Summary)
	}
}
