//go:build e2e

package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/internal/testrepo"
)

const threeMoves = `
-- base/CLAUDE.md --
- Sessions are in ` + "`src/a.ts`" + `.
- Routes are in ` + "`src/b.ts`" + `.
- Queries are in ` + "`src/c.ts`" + `.
-- base/src/a.ts --
export const sessions = 1
-- base/src/b.ts --
export const routes = 2
-- base/src/c.ts --
export const queries = 3
-- src (deleted) --
-- lib/a.ts --
export const sessions = 1
-- lib/b.ts --
export const routes = 2
-- lib/c.ts --
export const queries = 3
`

// startFix keeps the window open after the command, to show its exit status.
func startFix(t *testing.T, line string) *screen {
	t.Helper()
	return open(t, testrepo.New(t, threeMoves), "trap : INT; "+line+"; echo status $?; cat")
}

// wantFixed compares which of the three paths are rewritten.
func (s *screen) wantFixed(want string) {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.repo.Dir, "CLAUDE.md"))
	got := ""
	for _, name := range []string{"a", "b", "c"} {
		if strings.Contains(string(content), "lib/"+name+".ts") {
			got += name
		}
	}
	if err != nil || got != want {
		s.t.Errorf("want %q fixed in\n%s%v", want, content, err)
	}
}

func TestAnswers(t *testing.T) {
	for name, c := range map[string]struct {
		answers       [][]string
		fixed, ending string
	}{
		"yes and no":   {[][]string{{"y", "Enter"}, {"n", "Enter"}, {"yes", "Enter"}}, "ac", "Score 97, with 1 finding left.\nstatus 0"},
		"all":          {[][]string{{"n", "Enter"}, {"a", "Enter"}}, "bc", "status 0"},
		"quit":         {[][]string{{"y", "Enter"}, {"q", "Enter"}}, "a", "status 0"},
		"quit at once": {[][]string{{"q", "Enter"}}, "", "No file was changed."},
		"Ctrl-D":       {[][]string{{"y", "Enter"}, {"C-d"}}, "a", "status 0"},
		"Ctrl-C":       {[][]string{{"y", "Enter"}, {"C-c"}}, "", "no file was changed\nstatus 2"},
	} {
		t.Run(name, func(t *testing.T) {
			s := startFix(t, "claudevet fix")
			for i, keys := range c.answers {
				s.await("(" + string(rune('1'+i)) + "/3) Take this fix?")
				s.wantFixed("")
				s.press(keys...)
			}
			s.await(c.ending)
			s.wantFixed(c.fixed)
		})
	}
}

func TestTheQuestionShowsAColouredDiffAndHelp(t *testing.T) {
	s := startFix(t, "claudevet fix")
	s.await("(1/3)")
	s.await("-- Sessions are in `src/a.ts`.\n+- Sessions are in `lib/a.ts`.\n")
	if shown := s.tmux("capture-pane", "-p", "-e"); !strings.Contains(shown, "32m+- Sessions") {
		t.Errorf("the new line is not green: %q", strings.TrimSpace(shown))
	}
	s.press("Enter")
	s.await("Ctrl-C stops and writes nothing.\n(1/3)")
}

func TestAFileSavedDuringTheQuestionIsSkipped(t *testing.T) {
	s := startFix(t, "claudevet fix")
	s.await("(1/3)")
	s.repo.Write("CLAUDE.md", "Written meanwhile.\n")
	before := testrepo.Snapshot(s.repo.Dir)
	s.press("a", "Enter")
	s.await("skipped CLAUDE.md: it changed since it was read")
	s.await("status 2")
	if after := testrepo.Snapshot(s.repo.Dir); after != before {
		t.Errorf("the files became\n%s", after)
	}
}

func TestNoQuestionIsAskedThroughAPipe(t *testing.T) {
	for _, line := range []string{"yes | claudevet fix", "claudevet fix >/dev/null"} {
		s := startFix(t, line)
		s.await("pass --yes")
		s.await("status 2")
		s.wantFixed("")
	}
}
