package tree

import (
	"bytes"
	"errors"
	"hash/maphash"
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
