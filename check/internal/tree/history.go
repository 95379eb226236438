package tree

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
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
	// removals holds the newest step that removed each file.
	removals map[string]*Step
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

// History reads back from a tree to shortly before the given instruction files came. The other documents are dated only within that.
func (t *Tree) History(instructions []string, others ...string) *History {
	return t.histories.Get(strings.Join(instructions, "\x00"), func() *History { return t.readHistory(instructions, others) })
}

func (t *Tree) readHistory(instructions, others []string) *History {
	reader := historyReader{
		awaited: map[string]bool{},
		History: History{removals: map[string]*Step{}, versions: versions{repo: t.repo, byPath: map[string][]Version{}}},
	}
	for _, p := range instructions {
		reader.awaited[p] = t.Tracked(p)
	}
	t.repo.noteGap("history could not be read in full, so older moves and deletions may be missed", reader.readFrom(t))
	reader.dated = slices.AppendSeq(others, maps.Keys(reader.awaited))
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

// HeldAfter reports whether a file or folder that was removed was there right after a step.
func (h *History) HeldAfter(step *Step, p string) bool {
	held := func(file string) bool {
		version, changed := h.VersionAfter(step, file)
		return changed && version.Exists()
	}
	return held(p) || slices.ContainsFunc(h.Gone.below(p), func(e entry) bool { return held(e.path) })
}

type historyReader struct {
	History
	// awaited is true for the instruction files whose birth is still to come.
	awaited map[string]bool
	// pending counts those, and last is the age of the latest birth.
	pending, last int
}

// ExpectHistory has git start on a commit's history, or on HEAD's for "". That takes longer than anything else in a check.
func (r *Repo) ExpectHistory(commit string) {
	if log, _ := r.startLog(commit); log != nil { // an error comes again if the history is read
		r.expected.Store(commit, log)
	}
}

// startLog returns nil if there is no history.
func (r *Repo) startLog(commit string) (*stream, error) {
	if log, isExpected := r.expected.LoadAndDelete(commit); isExpected {
		return log.(*stream), nil
	}
	if commit == "" && len(r.head) > 0 {
		commit = r.head[0]
	}
	// A clone of one commit is common in CI, and has nothing to tell.
	if isOnlyCommit := r.Shallow && len(r.head) == 1 && commit == r.head[0]; commit == "" || isOnlyCommit {
		return nil, nil
	}
	return r.mainlineLog(nil, "--format=%H %P", fmt.Sprint("--max-count=", maxCommits), commit, "--")
}

func (h *historyReader) readFrom(t *Tree) error {
	log, err := h.repo.startLog(t.commit)
	if log == nil {
		return err
	}
	for _, waiting := range h.awaited {
		if waiting {
			h.pending++
		}
	}
	if t.commit == "" && !h.repo.Shallow {
		err = h.readUncommitted(t)
	}
	h.readSteps(log)
	return cmp.Or(err, log.end())
}

// readUncommitted records the files that were moved or deleted since the last commit.
func (h *historyReader) readUncommitted(t *Tree) error {
	committed, err := t.lastCommit()
	if err == nil {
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

func (h *historyReader) readSteps(log *stream) {
	var removed, added []entry
	onlyEdits := newChange(h.repo, nil, nil)
	for step := (&Step{Age: -1}); ; {
		header := strings.TrimSpace(log.next())
		if old, now, isFile := parseRawChange(header); isFile {
			old.path = log.next()
			switch now.path = old.path; {
			case now.kind == Missing:
				removed = append(removed, old)
			case old.kind == Missing:
				added = append(added, now)
			}
			h.supersede(old, step)
			continue
		}
		if len(removed)+len(added) > 0 {
			step.Change = newChange(h.repo, sortedByPath(removed), sortedByPath(added))
			h.record(step)
			removed, added = nil, nil
		}
		commits := strings.Fields(header)
		if len(commits) < 2 || h.pending == 0 && step.Age > h.last+commitsBeforeInstructions {
			return
		}
		step = &Step{Commit: commits[0], Parent: commits[1], Age: step.Age + 1, Change: onlyEdits}
		h.Start = step.Previous()
	}
}

func (h *historyReader) record(step *Step) {
	for _, e := range step.added.entries {
		if h.awaited[e.path] {
			h.awaited[e.path], h.last = false, step.Age
			h.pending--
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
