//go:build unix

package check_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// The policy is a pipe that gives the committed text once, and is another file by the time that text has been read.
func TestThePolicyIsReadOnce(t *testing.T) {
	const loosened = "min-score: 1\n"
	repo := testrepo.New(t, "-- base/CLAUDE.md --\nBe brief.\n-- base/org.yml --\nmin-score: 100\n")
	repo.UseHome()
	repo.Write("org.yml", loosened)
	repo.Commit()
	repo.Write("org.yml (deleted)", "")
	policy := filepath.Join(repo.Dir, "org.yml")
	if err := syscall.Mkfifo(policy, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() {
		pipe, err := os.OpenFile(policy, os.O_WRONLY, 0)
		if err != nil {
			return // the check then fails to read it
		}
		defer pipe.Close()
		_, _ = pipe.WriteString(loosened)
		_ = os.Remove(policy)
		_ = os.WriteFile(policy, []byte("min-score: 2\n"), 0o600)
	}()
	gates := mustRun(t, check.Options{Dir: repo.Dir, Base: "base", Head: "HEAD", Policy: policy}).Gates
	if got, want := gates[len(gates)-1].Detail, "the score is 100; the minimum is 100 (set by `org.yml`)"; got != want {
		t.Errorf("the gate says %q, want %q", got, want)
	}
}
