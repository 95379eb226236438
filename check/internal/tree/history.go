package tree

import (
	"slices"
	"strings"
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

// ExpectHistory starts on the tree's history, which takes longer than anything else in a check, before its instruction files are known.
func (t *Tree) ExpectHistory() { t.repo.expected.Store(t.listing, t.startHistory()) }

// History reads back from a tree to shortly before the given instruction files came.
func (t *Tree) History(instructions []string) *History {
	return t.histories.Get(strings.Join(instructions, "\x00"), func() *History {
		if started, isExpected := t.repo.expected.LoadAndDelete(t.listing); isExpected {
			return started.(*historyReader).finish(instructions)
		}
		return t.startHistory().finish(instructions)
	})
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

func sortedByPath(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	return entries
}
