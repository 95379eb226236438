package tree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/internal/testrepo"
)

func openTree(t *testing.T, repo *testrepo.Repo, revision string) *Tree {
	t.Helper()
	repo.UseHome()
	r, err := Open(t.Context(), repo.Dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	files, err := r.At(repo.Git("rev-parse", revision))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestIgnoredAgreesWithGit(t *testing.T) {
	repo := testrepo.New(t, "-- .gitignore --\n*.log\n!keep.log\n/top\nbuild/\ndocs/**/gen\nall/**\n{a,b}\n\\#hash\n-- web/.gitignore --\n!web.log\n/local\n")
	files := openTree(t, repo, "HEAD")
	paths := strings.Fields("a.log x/keep.log top x/top build/a x/build/a build docs/gen docs/a/b/gen all/a a {a,b} #hash web/web.log web/local local build/keep.log")
	ignored := "\n" + repo.Git(append([]string{"check-ignore", "--no-index"}, paths...)...) + "\n"
	for _, p := range paths {
		if want := strings.Contains(ignored, "\n"+p+"\n"); files.Ignored(p, false) != want {
			t.Errorf("%s: git says %t", p, want)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("*.log\n!a/**\n/b/", "a/b.log")
	f.Fuzz(func(t *testing.T, lines, file string) {
		if len(lines) > 100 || len(file) > 40 || file == "" || strings.HasSuffix(file, "/") {
			return
		}
		patterns := ParsePatterns(strings.Split(lines, "\n"))
		if patterns.Match(file) && len(patterns) == 0 || append(patterns, ParsePatterns([]string{"!*"})...).Match(file) && !strings.Contains(file, "//") {
			t.Fatalf("%q covers %q", lines, file)
		}
	})
}

func TestMovesNeedLikeContent(t *testing.T) {
	body := func(name string, lines int) (text string) {
		for i := range lines {
			text += fmt.Sprintln("a line of", name, i)
		}
		return text
	}
	repo := testrepo.New(t, "-- base/old/a.go --\n"+body("a", 10)+"-- base/old/b.go --\n"+body("b", 10)+"-- base/x/util.go --\n"+body("x", 10)+"-- base/x/empty --\n"+
		"-- old (deleted) --\n-- x (deleted) --\n-- new/a.go --\n"+body("a", 10)+"-- new/renamed.go --\n"+body("b", 12)+"-- y/util.go --\n"+body("y", 10)+"-- y/blank --\n")
	change := Compare(openTree(t, repo, "base"), openTree(t, repo, "HEAD"))
	for old, want := range map[string]string{"old/a.go": "new/a.go", "old/b.go": "new/renamed.go", "old": "new", "x/util.go": "", "x/empty": "", "x": ""} {
		if got := change.MovedTo(old); got != want {
			t.Errorf("%s moved to %q, want %q", old, got, want)
		}
	}
}

func TestHistoryFindsTheCommitThatRemovedAPath(t *testing.T) {
	repo := testrepo.New(t, "-- CLAUDE.md --\nfirst\n-- lib/a.go --\na\n-- lib/b.go --\nb\n")
	repo.Write("lib/a.go (deleted)", "")
	first := repo.Commit()
	repo.Git("checkout", "-q", "-b", "side")
	repo.Write("lib/b.go (deleted)", "")
	repo.Write("CLAUDE.md", "second\n")
	repo.Commit()
	repo.Git("checkout", "-q", "main")
	repo.Git("merge", "-q", "--no-ff", "-m", "merge", "side")
	history := openTree(t, repo, "HEAD").History([]string{"CLAUDE.md"})
	if history.Removal("lib/a.go").Commit != first || history.Removal("lib").Commit != repo.Git("rev-parse", "HEAD") || history.Removal("CLAUDE.md") != nil {
		t.Errorf("got %+v", history.removals)
	}
	before, _ := history.VersionAfter(history.Removal("lib").Previous(), "CLAUDE.md")
	if text, err := history.Read(before); string(text) != "first\n" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestManyFilesOfOneNameAndContentFindTheirOwn(t *testing.T) {
	archive := "-- old (deleted) --\n"
	for i := range 3 * maxCandidates {
		archive += fmt.Sprintf("-- base/old/p%[1]d/index.ts --\nsame\n-- new/p%[1]d/index.ts --\nsame\n", i)
	}
	repo := testrepo.New(t, archive)
	change := Compare(openTree(t, repo, "base"), openTree(t, repo, "HEAD"))
	for i := range 3 * maxCandidates {
		if got := change.MovedTo(fmt.Sprintf("old/p%d/index.ts", i)); got != fmt.Sprintf("new/p%d/index.ts", i) {
			t.Fatalf("p%d moved to %q", i, got)
		}
	}
}
