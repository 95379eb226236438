// Package loadcase reads the cases in testdata/loading, which record what Claude Code sends. One test holds the loader to
// them and another the real program.
//
// A case is a txtar archive, as for testrepo.New, whose files hold marker words such as MK_root. Its header has the lines
//
//	cwd DIR               the launch folder
//	launch MARKER...      what is sent at launch
//	read FILE MARKER...   what reading a file then adds
//
// No other marker may be sent. {REPO} and {HOME} stand for those folders, and a name that starts with {MEMORY} lies in auto memory.
package loadcase

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// Case is a repository and a session in it.
type Case struct {
	*testrepo.Repo
	// Cwd is the launch folder, absolute.
	Cwd string
	// Reads are absolute.
	Reads []string
	// wanted holds the markers of the launch, and then of each read.
	wanted [][]string
}

// Each runs test on each archive in a folder.
func Each(t *testing.T, dir string, test func(*testing.T, *Case)) {
	names, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			test(t, layOut(t, archive))
		})
	}
}

func layOut(t *testing.T, archive *txtar.Archive) *Case {
	repo := testrepo.New(t, "")
	c := &Case{Repo: repo, Cwd: repo.Dir, wanted: [][]string{nil}}
	for line := range strings.Lines(string(archive.Comment)) {
		switch words := append(strings.Fields(line), ""); words[0] {
		case "cwd":
			c.Cwd = filepath.Join(repo.Dir, words[1])
		case "launch":
			c.wanted[0] = append(c.wanted[0], markers(line)...)
		case "read":
			c.Reads, c.wanted = append(c.Reads, filepath.Join(repo.Dir, words[1])), append(c.wanted, markers(line))
		}
	}
	memory := "~/.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(repo.Dir, "-") + "/memory"
	places := strings.NewReplacer("{REPO}", repo.Dir, "{HOME}", repo.Home, "{MEMORY}", memory)
	for _, file := range archive.Files {
		repo.Write(places.Replace(file.Name), places.Replace(string(file.Data)))
	}
	repo.Git("add", "-A")
	return c
}

// Predict returns what claudevet says is sent at launch, and then after each read.
func (c *Case) Predict(t *testing.T) [][]check.ContextItem {
	t.Helper()
	for _, entry := range testrepo.Environment(c.Home) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	loaded, err := check.LoadContext(t.Context(), check.ContextOptions{Dir: c.Cwd, Reads: c.Reads, User: true, Text: true})
	if err != nil {
		t.Fatal(err)
	}
	steps := [][]check.ContextItem{loaded.Launch}
	for _, read := range loaded.Reads {
		steps = append(steps, read.Loads)
	}
	return steps
}

var marker = regexp.MustCompile(`MK_\w+`)

func markers(text string) []string { return marker.FindAllString(text, -1) }

// Expect compares the case with the text that was sent at launch, and then after each read.
func (c *Case) Expect(t *testing.T, sent []string) {
	t.Helper()
	if len(sent) != len(c.wanted) {
		t.Fatalf("the session has %d steps, want %d", len(sent), len(c.wanted))
	}
	for i, wanted := range c.wanted {
		when, got := "at launch", markers(sent[i])
		if i > 0 {
			when = "after reading " + strings.TrimPrefix(c.Reads[i-1], c.Dir+"/")
		}
		if missing := without(wanted, got); len(missing) > 0 {
			t.Errorf("%s, not sent: %s", when, missing)
		}
		if extra := without(got, wanted); len(extra) > 0 {
			t.Errorf("%s, also sent: %s", when, extra)
		}
	}
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(some, word) })
}
