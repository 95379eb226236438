package tree

import (
	"maps"
	"testing"

	"github.com/claudevet/claudevet/internal/testrepo"
)

func kindsInWorkTree(t *testing.T, repo *testrepo.Repo) map[string]Kind {
	t.Helper()
	r, err := Open(t.Context(), repo.Dir, Options{WorkTree: true, Edits: true})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	files, err := r.WorkTree()
	if err != nil {
		t.Fatal(err)
	}
	return maps.Collect(files.Files(""))
}

func TestWorkTreeIsTheSameBeforeAndAfterAdding(t *testing.T) {
	repo := testrepo.New(t, "-- kept/a --\n-- gone --\n-- file --\n-- link -> file --\n-- folder/a --\n-- flat --\n-- deep/a --\n")
	repo.UseHome()
	for _, name := range []string{"gone", "file", "link", "folder", "flat", "deep"} {
		repo.Write(name+" (deleted)", "")
	}
	for _, name := range []string{"file -> kept/a", "link", "folder -> kept", "flat/a", "deep"} {
		repo.Write(name, "")
	}
	want := map[string]Kind{"kept/a": File, "file": Symlink, "link": File, "folder": Symlink, "flat/a": File, "deep": File}
	before := kindsInWorkTree(t, repo)
	repo.Git("add", "-A")
	if after := kindsInWorkTree(t, repo); !maps.Equal(before, want) || !maps.Equal(after, want) {
		t.Errorf("before %v\nafter  %v\nwant   %v", before, after, want)
	}
}

func TestALinkThatGitWroteAsAFileIsALink(t *testing.T) {
	repo := testrepo.New(t, "-- file --\n-- link -> file --\n")
	repo.UseHome()
	repo.Git("config", "core.symlinks", "false")
	repo.Write("link (deleted)", "")
	repo.Git("checkout", "link")
	if got := kindsInWorkTree(t, repo); got["link"] != Symlink {
		t.Errorf("got %v", got)
	}
}

func TestOneUntrackedFileIsFoundWhereverItLies(t *testing.T) {
	for _, edits := range [][]string{
		{"new"}, {"a/b/new"}, {"a/fresh/new"}, {"a/b/one (deleted)", "a/b/new"}, {"a/b/one (deleted)", "a/b/one/new"}, {"a/b (deleted)", "a/b"},
	} {
		repo := testrepo.New(t, "-- a/b/one --\n-- a/b.go --\n-- top --\n")
		repo.UseHome()
		for _, name := range edits {
			repo.Write(name, "")
		}
		before := kindsInWorkTree(t, repo)
		repo.Git("add", "-A")
		if after := kindsInWorkTree(t, repo); !maps.Equal(before, after) || before[edits[len(edits)-1]] != File {
			t.Errorf("after %q: got %v, and once added %v", edits, before, after)
		}
	}
}
