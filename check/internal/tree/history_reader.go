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

// historyReader makes a History of git's log: first the commits that every check reads, then as many as the instruction files need.
type historyReader struct {
	History
	tree *Tree
	// log is nil if there is no history, and started waits for the first commits.
	log     *stream
	started func() (*Step, error)
	// onlyEdits is the change of each step that neither adds nor removes a file.
	onlyEdits *Change
	// unsearched are the steps that add or remove files, and have not been searched for the instruction files yet.
	unsearched []*Step
	// awaited is true for the instruction files whose birth is still to come.
	awaited map[string]bool
	// pending counts those, and last is the age of the latest birth.
	pending, last int
}

func (t *Tree) startHistory() *historyReader {
	r := t.repo
	h := &historyReader{tree: t, onlyEdits: newChange(r, nil, nil), awaited: map[string]bool{}}
	h.removals, h.repo, h.byPath = map[string]*Step{}, r, map[string][]Version{}
	newest := t.commit
	if newest == "" && len(r.head) > 0 {
		newest = r.head[0]
	}
	var err error
	// A clone of one commit is common in CI, and has nothing to tell.
	if isOnlyCommit := r.Shallow && len(r.head) == 1 && newest == r.head[0]; newest != "" && !isOnlyCommit {
		h.log, err = r.mainlineLog(nil, "--format=%H %P", fmt.Sprint("--max-count=", maxCommits), newest, "--")
	}
	h.started = Start(func() (*Step, error) {
		if h.log == nil {
			return nil, err
		}
		err := h.readUncommitted()
		return h.readSteps(&Step{Age: -1}, func(age int) bool { return age >= commitsBeforeInstructions }), err
	})
	return h
}

func (h *historyReader) finish(instructions []string) *History {
	next, err := h.started()
	for _, p := range instructions {
		if h.awaited[p] = h.tree.Tracked(p); h.awaited[p] {
			h.pending++
		}
	}
	if next != nil {
		h.readSteps(next, h.isPastInstructions)
	}
	if h.log != nil {
		err = cmp.Or(err, h.log.end())
	}
	h.repo.noteGap("history could not be read in full, so older moves and deletions may be missed", err)
	h.searchForBirths()
	h.dated = slices.Collect(maps.Keys(h.awaited))
	gone := make([]entry, 0, len(h.removals))
	for p := range h.removals {
		gone = append(gone, entry{path: p, kind: File})
	}
	h.Gone = &Tree{listing: &listing{repo: h.repo, entries: sortedByPath(gone)}}
	return &h.History
}

// abandon ends a reader whose history no claim needed.
func (h *historyReader) abandon() {
	if h.log != nil {
		_ = h.log.cmd.Process.Kill()
		_, _ = h.started()
		_ = h.log.end()
	}
}

// readUncommitted records the files that were moved or deleted since the last commit.
func (h *historyReader) readUncommitted() error {
	if h.tree.commit != "" || h.repo.Shallow {
		return nil
	}
	committed, err := h.tree.lastCommit()
	if err != nil {
		return err
	}
	step := &Step{Parent: committed.commit, Age: -1, Change: Compare(committed, h.tree)}
	h.record(step)
	h.Start = &Step{Commit: committed.commit}
	for _, e := range step.removed.entries {
		h.supersede(e, step)
	}
	for _, e := range step.added.entries {
		h.supersede(entry{path: e.path}, step)
	}
	return nil
}

// readSteps reads a step's files and the steps before it, until one is old enough. It returns the step that would be next, or nil.
func (h *historyReader) readSteps(step *Step, isOldEnough func(age int) bool) *Step {
	for {
		if step.Commit != "" {
			h.Start = step.Previous()
		}
		commits := strings.Fields(h.readFiles(step))
		if isRootOrEnd := len(commits) < 2; isRootOrEnd {
			return nil
		}
		next := &Step{Commit: commits[0], Parent: commits[1], Age: step.Age + 1, Change: h.onlyEdits}
		if isOldEnough(step.Age) {
			return next
		}
		step = next
	}
}

// readFiles records what a step did, and returns the header of the next.
func (h *historyReader) readFiles(step *Step) (header string) {
	var removed, added []entry
	for {
		header = strings.TrimSpace(h.log.next())
		old, now, isFile := parseRawChange(header)
		if !isFile {
			break
		}
		old.path = h.log.next()
		switch now.path = old.path; {
		case now.kind == Missing:
			removed = append(removed, old)
		case old.kind == Missing:
			added = append(added, now)
		}
		h.supersede(old, step)
	}
	if len(removed)+len(added) > 0 {
		step.Change = newChange(h.repo, sortedByPath(removed), sortedByPath(added))
		h.record(step)
	}
	return header
}

func (h *historyReader) record(step *Step) {
	h.unsearched = append(h.unsearched, step)
	for _, e := range step.removed.entries {
		h.removals[e.path] = cmp.Or(h.removals[e.path], step)
	}
}

func (h *historyReader) isPastInstructions(age int) bool {
	h.searchForBirths()
	return h.pending == 0 && age > h.last+commitsBeforeInstructions
}

func (h *historyReader) searchForBirths() {
	isForerunner := h.repo.options.Layout.Forerunner
	for _, step := range h.unsearched {
		for _, e := range step.added.entries {
			if h.awaited[e.path] {
				h.awaited[e.path], h.last = false, step.Age
				h.pending--
			}
		}
		for _, e := range step.removed.entries {
			if _, known := h.awaited[e.path]; !known && isForerunner != nil && isForerunner(e.path) {
				h.awaited[e.path] = true
				h.pending++
			}
		}
	}
	h.unsearched = nil
}
