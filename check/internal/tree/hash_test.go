package tree

import (
	"reflect"
	"testing"

	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestTheLastCommitIsListedAsGitListsIt(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*testrepo.Repo)
		byHashes bool
	}{
		"clean":       {func(*testrepo.Repo) {}, true},
		"edited":      {func(r *testrepo.Repo) { r.Write("a/b.go", "other") }, true},
		"untracked":   {func(r *testrepo.Repo) { r.Write("a/new.go", "") }, true},
		"deleted":     {func(r *testrepo.Repo) { r.Write("a.go (deleted)", "") }, false},
		"staged move": {func(r *testrepo.Repo) { r.Git("mv", "a/c", "d") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			repo := testrepo.New(t, "-- a.go --\n1\n-- a/b.go --\n2\n-- a/c/run.sh (executable) --\n-- a-b/é --\n-- a0 -> a.go --\n")
			c.change(repo)
			want := openTree(t, repo, "HEAD")
			files, err := want.repo.WorkTree()
			if err != nil {
				t.Fatal(err)
			}
			if c.byHashes {
				t.Setenv("PATH", "")
			}
			if got, err := files.lastCommit(); err != nil || got.commit != want.commit || !reflect.DeepEqual(got.entries, want.entries) {
				t.Errorf("got %+v, %v\nwant %+v", got, err, want.entries)
			}
		})
	}
}
