package tree

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Move is where a file or folder went. The zero value is nowhere.
type Move struct {
	To string
	// IsSure is false where the likeness may be chance, or only a part of a folder went there.
	IsSure bool
}

// MoveOf returns what became of a removed file or folder.
func (c *Change) MoveOf(old string) Move { return c.follow(old, &c.removed, &c.added) }

// MovedTo returns the new path of a file or folder, or "".
func (c *Change) MovedTo(old string) string { return c.MoveOf(old).To }

// MovedFrom returns the old path of a file or folder, or "".
func (c *Change) MovedFrom(current string) string { return c.follow(current, &c.added, &c.removed).To }

func (c *Change) follow(p string, from, to *changeSide) Move {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := from.find(p); e != nil {
		return from.fileMove(e, to)
	}
	return from.folderMove(p, to)
}

func (s *changeSide) fileMove(e *entry, other *changeSide) Move {
	partner := s.partner(e, other)
	if partner == nil {
		return Move{}
	}
	from, to := Parent(e.path), Parent(partner.path)
	switch {
	case path.Base(from) == path.Base(to), path.Base(e.path) != path.Base(partner.path):
	case isEmptyBlob(e.id):
		if s.folderMove(from, other).To != to {
			return Move{}
		}
	// One folder went and an unrelated one came, and both have the same boilerplate.
	case s.isMostlyUnpaired(from, other) && other.isMostlyUnpaired(to, s):
		if vocab.IsSource(e.path) || vocab.IsProse(e.path) {
			return Move{To: partner.path}
		}
		return Move{}
	}
	return Move{To: partner.path, IsSure: !s.guessed[e]}
}

// folderMove names the folder to which most of a folder's files went. Half will do where it keeps its name.
func (s *changeSide) folderMove(dir string, other *changeSide) Move {
	files := s.sampleOf(dir)
	votes, best, guesses := map[string]int{}, "", 0
	for _, e := range files {
		partner := s.partner(e, other)
		if partner == nil {
			continue
		}
		if s.guessed[e] {
			guesses++
		}
		if target, ok := strings.CutSuffix(Parent(partner.path), Parent(e.path)[len(dir):]); ok && target != "" {
			if votes[target]++; votes[target] > votes[best] {
				best = target
			}
		}
	}
	if best == "" || votes[best]*2 < len(files) {
		return Move{}
	}
	if isSlight := votes[best]*2 == len(files) || isEmptyBlob(files[0].id); isSlight && path.Base(best) != path.Base(dir) {
		return Move{}
	}
	return Move{To: best, IsSure: len(votes) == 1 && (votes[best]-guesses)*4 >= len(files)*3}
}

// sampleOf returns an even sample of a folder's files. It has empty ones only if there are no others.
func (s *changeSide) sampleOf(dir string) (sample []*entry) {
	const size = 24
	files := s.below(dir)
	for i := 0; i < len(files); i += max(1, len(files)/size) {
		sample = append(sample, &files[i])
	}
	if filled := slices.DeleteFunc(slices.Clone(sample), func(e *entry) bool { return isEmptyBlob(e.id) }); len(filled) > 0 {
		return filled
	}
	return sample
}

func (s *changeSide) isMostlyUnpaired(dir string, other *changeSide) bool {
	files, paired := s.sampleOf(dir), 0
	for _, e := range files {
		if s.partner(e, other) != nil {
			paired++
		}
	}
	return dir != "" && paired*2 <= len(files)
}

// isOneFolderDeeper reports whether a path is another with one folder put in above its last, as `orders/[id]/edit/page.tsx` is.
func isOneFolderDeeper(deep, p string) bool {
	names := strings.Split(deep, "/")
	for i := 1; i < len(names)-2; i++ {
		if strings.Join(slices.Concat(names[:i], names[i+1:]), "/") == p {
			return true
		}
	}
	return false
}

// emptyBlobs are the ids of no content and of a lone line end, by SHA-1 and by SHA-256.
const emptyBlobs vocab.Words = " e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 8b137891791fe96927ad78e64b0aad7bded08bdc" +
	" 473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813 4c0d52d180c61d01ce1a91dec5ee58f0cbe65fd59433aea803ab927965493fd7 "

func isEmptyBlob(id string) bool { return emptyBlobs.Has(id) }
