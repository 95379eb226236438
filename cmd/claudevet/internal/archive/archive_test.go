package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func change(from, to, before, after string) edit.Change {
	return edit.Change{From: from, To: to, Before: []byte(before), After: []byte(after)}
}

// sample has every kind of change. The first group moves text from an index to a topic.
func sample() [][]edit.Change {
	return [][]edit.Change{
		{change("MEMORY.md", "MEMORY.md", "\ufeff# Index\r\nthe inline fact\r\n", "\ufeff# Index\r\n"), change("", "topics/new/fact.md", "", "the inline fact\n")},
		{change("old.md", "", "caf\xe9", "")},
		{change("agent/a.md", "agents/a.md", "tool: x\n", "tools: x\n")},
		{change("skill.md", "SKILL.md", "skill\n", "skill\n")},
	}
}

var lastYear = time.Date(2025, 1, 2, 3, 4, 5, 0, time.UTC)

// layOut writes the files that the changes start from, and opens their archive.
func layOut(t *testing.T, groups [][]edit.Change) *Archive {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	a, err := Open(t.TempDir())
	must(t, err)
	for i, group := range groups {
		for _, c := range group {
			if place := a.place(c.From); place != "" {
				must(t, os.MkdirAll(filepath.Dir(place), 0o755), os.WriteFile(place, c.Before, 0o600),
					os.Chmod(place, []fs.FileMode{0o640, 0o777}[i%2]), os.Chtimes(place, lastYear, lastYear))
			}
		}
	}
	return a
}

func (a *Archive) write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(a.place(path)), 0o755), os.WriteFile(a.place(path), []byte(content), 0o644))
}

func (a *Archive) read(path string) string {
	content, err := os.ReadFile(a.place(path))
	if err != nil {
		return "(none)"
	}
	return string(content)
}

func (a *Archive) apply(t *testing.T, groups [][]edit.Change) *Outcome {
	t.Helper()
	outcome, err := a.Apply(t.Context(), groups)
	must(t, err)
	return outcome
}

func (a *Archive) undo(t *testing.T) *Outcome {
	t.Helper()
	outcome, err := a.Undo(t.Context(), 0)
	must(t, err)
	return outcome
}

func wantSame(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func reasons(outcome *Outcome) string {
	var text strings.Builder
	for _, skip := range outcome.Skipped {
		fmt.Fprintf(&text, "%s: %s\n", skip.Path, skip.Reason)
	}
	return text.String()
}

func TestApplyAndUndo(t *testing.T) {
	a := layOut(t, sample())
	before := testrepo.Snapshot(a.root)
	for _, c := range a.apply(t, sample()).Changes {
		if c.To != "" {
			wantSame(t, a.read(c.To), string(c.After))
		}
	}
	wantSame(t, a.read("old.md")+a.read("agent/a.md"), "(none)(none)")
	wantSame(t, reasons(a.undo(t)), "")
	wantSame(t, testrepo.Snapshot(a.root), before)
	for _, path := range []string{"MEMORY.md", "old.md", "agent/a.md"} {
		if info, err := os.Stat(a.place(path)); err != nil || !info.ModTime().Equal(lastYear) {
			t.Errorf("%s did not get its time back: %v", path, err)
		}
	}
	if _, err := a.Undo(t.Context(), 0); !errors.Is(err, errNothingToUndo) {
		t.Errorf("a second undo: %v", err)
	}
}

func TestUndoGoesBackRunByRun(t *testing.T) {
	const runs = 11 // more than one digit
	a := layOut(t, [][]edit.Change{{change("f.md", "f.md", "0", "")}})
	for i := range runs {
		a.apply(t, [][]edit.Change{{change("f.md", "f.md", fmt.Sprint(i), fmt.Sprint(i+1))}})
	}
	for i := runs - 1; i >= 0; i-- {
		a.undo(t)
		wantSame(t, a.read("f.md"), fmt.Sprint(i))
	}
}

func TestApplySkipsAGroupThatChangedSinceItWasRead(t *testing.T) {
	a := layOut(t, sample())
	a.write(t, "MEMORY.md", "edited\n")
	a.write(t, "agents/a.md", "in the way\n")
	must(t, os.Remove(a.place("skill.md")))
	wantSame(t, reasons(a.apply(t, sample())), `MEMORY.md: it changed since it was read
topics/new/fact.md: it changes together with MEMORY.md
agent/a.md: agents/a.md exists now
skill.md: it is not on the disk
`)
	wantSame(t, a.read("MEMORY.md")+a.read("agents/a.md")+a.read("topics/new/fact.md")+a.read("old.md"), "edited\nin the way\n(none)(none)")
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	a := layOut(t, sample())
	before := testrepo.Snapshot(a.root)
	a.apply(t, sample())
	a.write(t, "MEMORY.md", "edited\n")
	a.write(t, "old.md", "another\n")
	a.write(t, "agent/a.md", "a third\n")
	outcome := a.undo(t)
	wantSame(t, reasons(outcome), `MEMORY.md: it was edited after the fix
topics/new/fact.md: it changes together with MEMORY.md
old.md: it was edited after the fix
agent/a.md: another file has its name now
`)
	wantSame(t, a.read("MEMORY.md")+a.read("topics/new/fact.md")+a.read("old.md")+a.read("agent/a.md"), "edited\nthe inline fact\nanother\na third\n")
	wantSame(t, a.read(outcome.Skipped[2].Original), "caf\xe9")

	a.write(t, "MEMORY.md", string(sample()[0][0].After))
	must(t, os.Remove(a.place("old.md")), os.Remove(a.place("agent/a.md")))
	wantSame(t, reasons(a.undo(t)), "")
	wantSame(t, testrepo.Snapshot(a.root), before)
}

func TestUndoSplitsNoHardLink(t *testing.T) {
	groups := [][]edit.Change{{change("CLAUDE.md", "CLAUDE.md", "old", "new")}}
	a := layOut(t, groups)
	a.apply(t, groups)
	must(t, os.Link(a.place("CLAUDE.md"), a.place("AGENTS.md")))
	wantSame(t, reasons(a.undo(t)), "CLAUDE.md: it is a hard link now, which replacing the file would split\n")
	wantSame(t, a.read("CLAUDE.md"), "new")
}

func TestUndoAfterAKillAtEachStep(t *testing.T) {
	for steps := 0; steps <= 5; steps++ {
		a := layOut(t, sample())
		before := testrepo.Snapshot(a.root)
		unlock, err := a.lock(t.Context())
		must(t, err)
		unlock()
		run, outcome := a.plan(sample())
		interrupted := &transaction{}
		must(t, a.prepare(run, outcome.Changes, interrupted))
		interrupted.order()
		for _, op := range interrupted.operations[:steps] {
			must(t, op.commit())
		}
		if !strings.Contains(a.read("MEMORY.md")+a.read("topics/new/fact.md"), "the inline fact") {
			t.Errorf("after %d steps the fact is in neither file", steps)
		}
		wantSame(t, reasons(a.undo(t)), "")
		wantSame(t, testrepo.Snapshot(a.root), before)
	}
}

func TestUndoPassesOverARunThatWasKilledBeforeItsManifest(t *testing.T) {
	a := layOut(t, sample())
	before := testrepo.Snapshot(a.root)
	a.apply(t, sample())
	a.write(t, filepath.Join(a.runDir(2), "1-MEMORY.md.orig"), "half")
	a.undo(t)
	wantSame(t, testrepo.Snapshot(a.root), before)
}

func TestOnlyOneOfTwoRunsWrites(t *testing.T) {
	a := layOut(t, sample())
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := a.Apply(t.Context(), sample()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if runs, err := a.Runs(); err != nil || len(runs) != 1 {
		t.Errorf("got %d runs, %v", len(runs), err)
	}
}

func TestUndoRefusesWhatItCannotTrust(t *testing.T) {
	for manifest, want := range map[string]string{
		`{"groups": 7, "version": 2}`:      "format version 2 needs a newer claudevet",
		`{"version": 1, "gro`:              "manifest.json is damaged",
		`{}`:                               "manifest.json is damaged",
		`{"version": 1, "groups": [null]}`: "manifest.json is damaged",
		`{"version": 1, "groups": [{"files": [{"from": "a"}]}]}`: "manifest.json is damaged",
	} {
		a := layOut(t, sample())
		a.write(t, filepath.Join(a.apply(t, sample()).Run.Dir, manifestName), manifest)
		fixed := testrepo.Snapshot(a.root)
		if _, err := a.Undo(t.Context(), 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", manifest, err, want)
		}
		wantSame(t, testrepo.Snapshot(a.root), fixed)
	}
	a := layOut(t, sample())
	a.write(t, filepath.Join(a.apply(t, sample()).Run.Dir, "3-old.md.orig"), "cut sh")
	wantSame(t, reasons(a.undo(t)), "old.md: its archived copy is damaged\n")
}

// TestFormat1StillOpens undoes a stored archive. Users keep such archives, so the sample must never be written anew.
func TestFormat1StillOpens(t *testing.T) {
	a := layOut(t, nil)
	must(t, os.CopyFS(a.runDir(1), os.DirFS("testdata/format1")))
	for path, content := range map[string]string{"MEMORY.md": "\ufeff# Index\r\n", "topics/new/fact.md": "the inline fact\n", "agents/a.md": "tools: x\n", "SKILL.md": "skill\n"} {
		a.write(t, path, content)
	}
	wantSame(t, reasons(a.undo(t)), "")
	wantSame(t, a.read("MEMORY.md")+a.read("old.md")+a.read("agent/a.md")+a.read("skill.md"), "\ufeff# Index\r\nthe inline fact\r\ncaf\xe9tool: x\nskill\n")
	if exists(a.place("topics")) || exists(a.place("agents")) {
		t.Error("the folders that the run made are still there")
	}
}

func TestTheArchiveOfARepositoryStaysInItsPlace(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	a, err := Open("/src/app")
	must(t, err)
	wantSame(t, a.dir, filepath.Join(state, "claudevet", "archive", "c0167fc91cc666ff"))
}

func FuzzManifest(f *testing.F) {
	stored, err := os.ReadFile("testdata/format1/" + manifestName)
	must(f, err)
	f.Add(stored)
	f.Fuzz(func(t *testing.T, raw []byte) {
		var run Run
		if run.parse(raw) != nil {
			return
		}
		for _, group := range run.Groups {
			for _, file := range group.Files {
				if file.Path() == "" || file.From != "" && !filepath.IsLocal(file.Original) {
					t.Fatalf("accepted %+v", file)
				}
			}
		}
	})
}
