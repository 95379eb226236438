package tree

import (
	"bytes"
	"cmp"
	"errors"
	"hash/maphash"
	"slices"
	"strings"
)

// shape is a file's lines, as hashes with the bytes that each accounts for.
type shape struct {
	lines map[uint64]int
	size  int
	// pending is set where the file is still to be fetched.
	pending bool
}

var lineSeed = maphash.MakeSeed()

// shapeOf is empty for a file that cannot be read, which is then like no other.
func (s *changeSide) shapeOf(e *entry) *shape {
	if known := s.shapes[e]; known != nil {
		return known
	}
	result := &shape{}
	s.shapes[e] = result
	if e.kind != File {
		return result
	}
	content, err := s.read(e)
	if err != nil {
		result.pending = errors.Is(err, errPending)
		s.repo.noteOldBlob(err)
		return result
	}
	result.lines = make(map[uint64]int, bytes.Count(content, []byte("\n")))
	for line := range bytes.Lines(content) {
		line = bytes.TrimSpace(line)
		result.lines[maphash.Bytes(lineSeed, line)] += len(line)
		result.size += len(line)
	}
	return result
}

// mostSimilar returns the candidate that shares the most with e, if that is at least the given part of the larger.
// It has no answer while one of the files is pending.
func (s *changeSide) mostSimilar(e *entry, other *changeSide, candidates []*entry, least float64) (best *entry, pending bool) {
	if len(candidates) == 0 {
		return nil, false
	}
	own := s.shapeOf(e)
	if own.size == 0 && !own.pending {
		return nil, false
	}
	pending = own.pending
	for _, candidate := range candidates {
		theirs, shared := other.shapeOf(candidate), 0
		if pending = pending || theirs.pending; pending {
			continue
		}
		for line, size := range own.lines {
			shared += min(size, theirs.lines[line])
		}
		part := float64(shared) / float64(max(own.size, theirs.size))
		if part > least || part == least && (best == nil || kinship(e.path, candidate.path) > kinship(e.path, best.path)) {
			best, least = candidate, part
		}
	}
	if pending {
		return nil, true
	}
	return best, false
}

// askFor reads files only so that any which the clone lacks come with the next round.
func (s *changeSide) askFor(entries []*entry) {
	for _, e := range entries {
		s.shapeOf(e)
	}
}

// maxCandidates keeps the work for one file constant, however large the change.
const maxCandidates = 60

// around returns the files that sort next to p.
func (s *changeSide) around(p string) []*entry {
	at, _ := s.search(p)
	first := max(0, min(at-maxCandidates/2, len(s.entries)-maxCandidates))
	var near []*entry
	for i := first; i < min(first+maxCandidates, len(s.entries)); i++ {
		near = append(near, &s.entries[i])
	}
	return near
}

// closest picks among identical files by path, and none on a tie.
func closest(p string, twins []*entry) *entry {
	var best *entry
	most := -1
	for _, twin := range twins {
		switch k := kinship(p, twin.path); {
		case k > most:
			best, most = twin, k
		case k == most:
			best = nil
		}
	}
	return best
}

// kinship ranks paths by how much of their ends they share, then of their starts.
func kinship(a, b string) int {
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return end<<16 + start
}

// group is the files that share a name or a content.
type group struct {
	// byStart is sorted by path, and byEnd, on first use, by path read backwards.
	byStart, byEnd []*entry
}

func (g *group) with(e *entry) *group {
	if g == nil {
		g = &group{}
	}
	g.byStart = append(g.byStart, e)
	return g
}

// nearest returns the files whose paths start or end most like p.
func (g *group) nearest(p string) []*entry {
	if g == nil {
		return nil
	}
	if len(g.byStart) <= maxCandidates {
		return g.byStart
	}
	if g.byEnd == nil {
		g.byEnd = slices.SortedFunc(slices.Values(g.byStart), func(a, b *entry) int { return compareBackwards(a.path, b.path) })
	}
	window := func(sorted []*entry, compare func(a, b string) int) []*entry {
		at, _ := slices.BinarySearchFunc(sorted, p, func(e *entry, p string) int { return compare(e.path, p) })
		return sorted[max(0, at-maxCandidates/4):min(len(sorted), at+maxCandidates/4)]
	}
	near := slices.Clone(window(g.byStart, strings.Compare))
	for _, e := range window(g.byEnd, compareBackwards) {
		if !slices.Contains(near, e) {
			near = append(near, e)
		}
	}
	return near
}

func compareBackwards(a, b string) int {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if order := cmp.Compare(a[len(a)-i], b[len(b)-i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}
