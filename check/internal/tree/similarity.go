package tree

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"path"
	"slices"
	"strings"
)

// shape is a file's lines, as hashes with the bytes that each accounts for.
type shape struct {
	lines map[uint64]int
	size  int
}

var lineSeed = maphash.MakeSeed()

// shapeOf is empty for a file that cannot be read, which is then like no other.
func (s *changeSide) shapeOf(e *entry, other *changeSide) *shape {
	if known := s.shapes[e]; known != nil {
		return known
	}
	result := &shape{}
	s.shapes[e] = result
	if e.kind != File {
		return result
	}
	content, err := s.readToCompare(e, other)
	if err != nil {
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

// readToCompare has the files that e is likely to be compared with fetched along, and more of them each time, in case many have moved.
func (s *changeSide) readToCompare(e *entry, other *changeSide) ([]byte, error) {
	if e.onDisk {
		return s.read(e)
	}
	return s.repo.object(e.id, func() (ids []string) {
		width := maxCandidates << min(2*(s.misses+other.misses), 16)
		s.misses++
		for _, side := range []*changeSide{s, other} {
			for _, rival := range slices.Concat(side.byName[path.Base(e.path)].nearest(e.path), side.around(e.path, width)) {
				if rival.kind == File {
					ids = append(ids, rival.id)
				}
			}
		}
		return ids
	})
}

// mostSimilar returns the candidate that shares the most with e, if that is at least the given part of the larger.
func (s *changeSide) mostSimilar(e *entry, other *changeSide, candidates []*entry, least float64) (best *entry) {
	if len(candidates) == 0 {
		return nil
	}
	own := s.shapeOf(e, other)
	if own.size == 0 {
		return nil
	}
	for _, candidate := range candidates {
		theirs, shared := other.shapeOf(candidate, s), 0
		for line, size := range own.lines {
			shared += min(size, theirs.lines[line])
		}
		part := float64(shared) / float64(max(own.size, theirs.size))
		if part > least || part == least && (best == nil || kinship(e.path, candidate.path) > kinship(e.path, best.path)) {
			best, least = candidate, part
		}
	}
	return best
}

// maxCandidates keeps the work for one file constant, however large the change.
const maxCandidates = 60

// around returns at most so many files that sort next to p.
func (s *changeSide) around(p string, most int) []*entry {
	at, _ := s.search(p)
	first := max(0, min(at-most/2, len(s.entries)-most))
	var near []*entry
	for i := first; i < min(first+most, len(s.entries)); i++ {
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
