package check_test

import (
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestOriginOutlastsCommitsAndTokens(t *testing.T) {
	repo := testrepo.New(t, "-- base/a --\n-- b --\n")
	want := func(origin string) {
		t.Helper()
		if got, err := check.Origin(t.Context(), repo.Dir); got != origin || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, origin)
		}
	}
	want(repo.Git("rev-parse", "base"))
	repo.Git("remote", "add", "origin", "https://ci:token@example.com/o/lantern.git")
	want("https://example.com/o/lantern.git")
	repo.Git("remote", "set-url", "origin", "git@example.com:o/lantern.git")
	want("git@example.com:o/lantern.git")
}
