package tree

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
)

// How far back history is read.
const (
	maxCommits = 20_000
	// Instructions are sometimes written from memory of a layout that has just changed.
	commitsBeforeInstructions = 300
)

// History is what a commit's first parents did to its files. It is read from trees alone.
type History struct {
	// Gone lists every path that was removed at some time, whether or not it came back. Its files cannot be read.
	Gone *Tree
	// These hold the newest step that removed each file, and that added each instruction file.
	removals, births map[string]*Step
	versions
}

// Step is one commit's change.
type Step struct {
	// Commit is "" for what is not committed yet.
	Commit, Parent string
	// Age orders steps: the newest has the lowest.
	Age int
	*Change
}

// History reads back from a tree to shortly before the given instruction files came.
func (t *Tree) History(instructions []string) *History {
	read, _ := t.histories.LoadOrStore(strings.Join(instructions, "\x00"), sync.OnceValue(func() *History { return t.readHistory(instructions) }))
	return read.(func() *History)()
}

func (t *Tree) readHistory(instructions []string) *History {
	reader := historyReader{
		awaited: map[string]bool{},
		History: History{removals: map[string]*Step{}, births: map[string]*Step{}, versions: versions{repo: t.repo, byPath: map[string][]Version{}}},
	}
	for _, p := range instructions {
		reader.awaited[p] = t.Tracked(p)
	}
	t.repo.noteGap("history could not be read in full, so older moves and deletions may be missed", reader.readFrom(t))
	t.repo.expectVersions(&reader.versions, maps.Keys(reader.awaited))
	gone := make([]entry, 0, len(reader.removals))
	for p := range reader.removals {
		gone = append(gone, entry{path: p, kind: File})
	}
	reader.Gone = &Tree{listing: &listing{repo: t.repo, entries: sortedByPath(gone)}}
	return &reader.History
}

// Removal returns the newest step that removed a file, or a folder's last files, and nil if none did.
func (h *History) Removal(p string) *Step {
	if step := h.removals[p]; step != nil {
		return step
	}
	var newest *Step
	for _, e := range h.Gone.below(p) {
		if step := h.removals[e.path]; newest == nil || step.Age < newest.Age {
			newest = step
		}
	}
	return newest
}

// Birth returns the newest step that added an instruction file, and nil if that lies before what was read.
func (h *History) Birth(p string) *Step { return h.births[p] }

// Before returns a file as it was before the step, and fs.ErrNotExist if there was none.
func (s *Step) Before(p string) ([]byte, error) {
	content, err := s.removed.repo.fileAt(s.Parent, p)
	s.removed.repo.noteOldBlob(err)
	return content, err
}

type historyReader struct {
	History
	// awaited is true for the instruction files whose birth is still to come.
	awaited map[string]bool
	// pending counts those, and last is the age of the latest birth.
	pending, last int
}

func (h *historyReader) readFrom(t *Tree) error {
	// A clone of one commit is common in CI, and has nothing to tell.
	if head := h.repo.head; !h.repo.HasGit || h.repo.Shallow && len(head) == 1 && cmp.Or(t.commit, head[0]) == head[0] {
		return nil
	}
	for _, waiting := range h.awaited {
		if waiting {
			h.pending++
		}
	}
	// Both calls stream, so that neither walks further back than is read.
	list, err := h.repo.stream(nil, "rev-list", "--first-parent", "--ignore-missing", fmt.Sprint("--max-count=", maxCommits), cmp.Or(t.commit, "HEAD"), "--")
	if err != nil {
		return err
	}
	newest, second := list.next('\n'), list.next('\n')
	committed := func() (*Tree, error) { return t, nil }
	if t.commit == "" && newest != "" && !h.repo.Shallow {
		committed = Start(func() (*Tree, error) { return h.repo.At(newest) })
	}
	if second == "" {
		return cmp.Or(list.end(), h.readUncommitted(t, committed))
	}
	pairs, feed, err := os.Pipe()
	if err != nil {
		return cmp.Or(err, list.end())
	}
	listed := make(chan error)
	go func() {
		var err error
		for commit, parent := newest, second; parent != "" && err == nil; commit, parent = parent, list.next('\n') {
			_, err = fmt.Fprintln(feed, commit, parent)
		}
		_ = feed.Close()
		listed <- list.end()
	}()
	diffs, err := h.repo.stream(pairs, "diff-tree", "--stdin", "--always", "--format=%H %P", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
	_ = pairs.Close()
	if err == nil {
		err = h.readUncommitted(t, committed)
		h.readSteps(diffs)
		err = cmp.Or(err, diffs.end())
	}
	return cmp.Or(err, <-listed)
}

// readUncommitted records the files that were moved or deleted since the last commit.
func (h *historyReader) readUncommitted(t *Tree, lastCommit func() (*Tree, error)) error {
	committed, err := lastCommit()
	if err == nil && committed != t {
		step := &Step{Parent: committed.commit, Age: -1, Change: Compare(committed, t)}
		h.record(step)
		h.Start = &Step{Commit: committed.commit}
		for _, e := range step.removed.entries {
			h.supersede(e, step)
		}
		for _, e := range step.added.entries {
			h.supersede(entry{path: e.path}, step)
		}
	}
	return err
}

func (h *historyReader) readSteps(diffs *stream) {
	var removed, added []entry
	onlyEdits := newChange(h.repo, nil, nil)
	for step := (&Step{Age: -1}); ; {
		header := diffs.next(0)
		fields := strings.Fields(header)
		switch {
		case len(fields) == 5:
			old := entry{path: diffs.next(0), id: fields[2], kind: kindOfGitMode(fields[0][1:])}
			switch fields[4] {
			case "D":
				removed = append(removed, old)
			case "A":
				added = append(added, entry{path: old.path, id: fields[3], kind: kindOfGitMode(fields[1])})
				old.kind = Missing
			}
			h.supersede(old, step)
			continue
		case len(removed)+len(added) > 0:
			step.Change = newChange(h.repo, sortedByPath(removed), sortedByPath(added))
			h.record(step)
			removed, added = nil, nil
		}
		if len(fields) != 2 || h.pending == 0 && step.Age > h.last+commitsBeforeInstructions {
			return
		}
		step = &Step{Commit: fields[0], Parent: fields[1], Age: step.Age + 1, Change: onlyEdits}
		h.Start = step.Previous()
	}
}

func (h *historyReader) record(step *Step) {
	for _, e := range step.added.entries {
		if waiting, known := h.awaited[e.path]; known && h.births[e.path] == nil {
			h.births[e.path], h.awaited[e.path], h.last = step, false, step.Age
			if waiting {
				h.pending--
			}
		}
	}
	isForerunner := h.repo.options.Layout.Forerunner
	for _, e := range step.removed.entries {
		h.removals[e.path] = cmp.Or(h.removals[e.path], step)
		if _, known := h.awaited[e.path]; !known && isForerunner != nil && isForerunner(e.path) {
			h.awaited[e.path] = true
			h.pending++
		}
	}
}

func sortedByPath(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	return entries
}
