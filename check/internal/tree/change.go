package tree

import (
	"path"
	"slices"
	"sync"
)

// Change is the files that went and came between two trees. Moves are worked out only when asked for.
type Change struct {
	mu             sync.Mutex
	removed, added changeSide
	// diff is set by Compare.
	diff func() []FileDiff
}

// changeSide is the files that only one side of a change has.
type changeSide struct {
	listing
	byID, byName map[string]*group
	shapes       map[*entry]*shape
	partners     map[*entry]*entry
	// guessed holds the files that were paired by their paths alone.
	guessed map[*entry]bool
	// misses counts the times that files had to be fetched to compare them.
	misses int
}

// Compare returns the change from base to head.
func Compare(base, head *Tree) *Change {
	only := func(a, b *Tree) []entry {
		var entries []entry
		rest := b.entries
		for _, e := range a.entries {
			for len(rest) > 0 && rest[0].path < e.path {
				rest = rest[1:]
			}
			// A file that became a link to its new place has moved too.
			if len(rest) == 0 || rest[0].path != e.path || rest[0].kind != e.kind {
				entries = append(entries, e)
			}
		}
		return entries
	}
	c := newChange(head.repo, only(base, head), only(head, base))
	c.diff = sync.OnceValue(func() []FileDiff { return c.diffFiles(base, head) })
	return c
}

func newChange(repo *Repo, removed, added []entry) *Change {
	c := &Change{}
	c.removed.repo, c.removed.entries = repo, removed
	c.added.repo, c.added.entries = repo, added
	return c
}

// Removed reports whether the change took away a file, or files below a folder.
func (c *Change) Removed(p string) bool { return p != "" && c.removed.listed(p) != Missing }

// RemovedAny reports whether the change took away a file of some sort.
func (c *Change) RemovedAny(isOfSort func(file string) bool) bool {
	return slices.ContainsFunc(c.removed.entries, func(e entry) bool { return isOfSort(e.path) })
}

// MovedUnchanged reports whether a removed file's very content was added elsewhere.
func (c *Change) MovedUnchanged(old string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.added.index()
	e := c.removed.find(old)
	return e != nil && e.id != "" && c.added.byID[e.id] != nil
}

// partner returns the file on the other side that e became or came from, if each is the other's best match.
func (s *changeSide) partner(e *entry, other *changeSide) *entry {
	if best := s.bestMatch(e, other); best != nil && other.bestMatch(best, s) == e {
		return best
	}
	return nil
}

func (s *changeSide) bestMatch(e *entry, other *changeSide) *entry {
	s.index()
	other.index()
	best, known := s.partners[e]
	if known {
		return best
	}
	name := path.Base(e.path)
	if e.id != "" {
		twins := other.byID[e.id].nearest(e.path)
		if isEmptyBlob(e.id) {
			twins = slices.DeleteFunc(slices.Clone(twins), func(twin *entry) bool { return path.Base(twin.path) != name })
		}
		best = closest(e.path, twins)
	}
	if best == nil {
		best = s.bestByContent(e, other)
	}
	s.partners[e] = best
	return best
}

func (s *changeSide) bestByContent(e *entry, other *changeSide) *entry {
	namesakes := other.byName[path.Base(e.path)].nearest(e.path)
	// Sharing a name is evidence too, so less of the content need be left.
	if best := s.mostSimilar(e, other, namesakes, 0.3); best != nil {
		return best
	}
	if best := s.mostSimilar(e, other, other.around(e.path, maxCandidates), 0.5); best != nil {
		return best
	}
	s.guessed[e] = true
	return closest(e.path, slices.DeleteFunc(slices.Clone(namesakes), func(namesake *entry) bool {
		return !isOneFolderDeeper(namesake.path, e.path) && !isOneFolderDeeper(e.path, namesake.path)
	}))
}

func (s *changeSide) index() {
	if s.byID != nil {
		return
	}
	s.guessed = map[*entry]bool{}
	s.byID, s.byName, s.shapes, s.partners = map[string]*group{}, map[string]*group{}, map[*entry]*shape{}, map[*entry]*entry{}
	for i := range s.entries {
		e := &s.entries[i]
		s.byID[e.id], s.byName[path.Base(e.path)] = s.byID[e.id].with(e), s.byName[path.Base(e.path)].with(e)
	}
}

// Modified returns, in order, the paths that head adds, removes or changes against base.
func Modified(base, head *Tree) []string {
	var paths []string
	for before, after := base.entries, head.entries; len(before)+len(after) > 0; {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].path < after[0].path:
			paths, before = append(paths, before[0].path), before[1:]
		case len(before) == 0 || after[0].path < before[0].path:
			paths, after = append(paths, after[0].path), after[1:]
		default:
			if before[0].id != after[0].id || after[0].edited {
				paths = append(paths, after[0].path)
			}
			before, after = before[1:], after[1:]
		}
	}
	return paths
}
