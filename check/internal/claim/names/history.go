package names

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// These bound the old files that are read to a part of the time that history itself takes.
const (
	fewestOldFiles, mostOldFiles = 200, 600
	commitsPerOldFile            = 5
	bytesPerOldFile              = 10 << 10
)

// clues say which old files likely held the missing names. Each is filed with the ages of the steps that wrote such a name.
type clues struct {
	written ages
	// words are the parts of the names, and paths what the text names near them.
	words, paths map[string]ages
}

// ages are sorted.
type ages []int

func (a ages) with(age int) ages {
	if i, known := slices.BinarySearch(a, age); !known {
		return slices.Insert(a, i, age)
	}
	return a
}

// oldestIn returns the oldest step that saw a version, given the ages of the steps that made and replaced it.
func (a ages) oldestIn(made, until int) (age int, found bool) {
	older, _ := slices.BinarySearch(a, made+1)
	if older == 0 || a[older-1] <= until {
		return 0, false
	}
	return a[older-1], true
}

// readHistory looks for the names that neither side has in the files as they were when the names were written.
func (s *survey) readHistory(mentions []symbolOn) {
	since, c := map[*trace]int{}, clues{words: map[string]ages{}, paths: map[string]ages{}}
	for _, m := range mentions {
		t := s.traces[m.Claim.sought]
		if t.keptIn != "" || t.wasAtBase {
			continue
		}
		if step := m.WhenWritten(m.Text()); step != nil {
			since[t] = max(since[t], step.Age)
			c.add(m, step.Age)
		}
	}
	if len(since) == 0 {
		return
	}
	finder := s.finder(func(t *trace) bool { _, isDated := since[t]; return isDated })
	limit := min(max(fewestOldFiles, s.History().Start.Age/commitsPerOldFile), mostOldFiles)
	versions, spent := s.likeliest(c, limit), 0
	s.History().ReadEach(versions, func(i int, content []byte) bool {
		file, until := versions[i].Path, versions[i].Until
		finder.Search(file, content, func(t *trace, o code.Occurrence) bool {
			if until.Age < since[t] && t.isAt(o) {
				t.earlier.note(sign{file, t.shape.owns(t.text, o), until})
			}
			return false
		})
		if t := s.componentIn(file); t != nil && until.Age < since[t] {
			t.earlier.note(sign{file, code.Declared, until})
		}
		spent += len(content)
		return spent < limit*bytesPerOldFile
	})
}

func (c *clues) add(m symbolOn, age int) {
	c.written = c.written.with(age)
	for _, word := range vocab.SplitName(m.Claim.text) {
		c.words[word] = c.words[word].with(age)
	}
	// In bytes, about a section.
	const near = 1500
	for _, p := range foundBetween(paths.FoundOn(m.Page), m.Claim.Start-near, m.Claim.End+near) {
		c.paths[p.Path] = c.paths[p.Path].with(age)
	}
}

func foundBetween(all []paths.Found, from, to int) []paths.Found {
	at := func(offset int) int {
		i, _ := slices.BinarySearchFunc(all, offset, func(p paths.Found, offset int) int { return p.Start - offset })
		return i
	}
	return all[at(from):max(at(from), at(to))]
}

// likeliest returns versions of code that were current when a name was written, the most promising first.
func (s *survey) likeliest(c clues, limit int) []tree.Version {
	type candidate struct {
		tree.Version
		points int
	}
	var candidates []candidate
	for file, versions := range s.History().ChangedPaths() {
		for i, version := range versions {
			made := math.MaxInt32
			if i+1 < len(versions) {
				made = versions[i+1].Until.Age
			}
			written, wasCurrent := c.written.oldestIn(made, version.Until.Age)
			if !version.Exists() || !wasCurrent {
				continue
			}
			if strings.HasPrefix(file, ".") || !tree.IsOwnCode(file) || tree.IsTest(file) || tree.IsSample(file) {
				break
			}
			// People write about what they have just worked on.
			points := count(made-written <= 4, made-written <= 32, vocab.IsSource(file), s.Tree.Stat(file) == tree.Missing)
			candidates = append(candidates, candidate{version, points + c.points(file, made, version.Until.Age)})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.points-a.points, a.Until.Age-b.Until.Age, strings.Compare(a.Path, b.Path))
	})
	versions := make([]tree.Version, min(len(candidates), limit))
	for i := range versions {
		versions[i] = candidates[i].Version
	}
	return versions
}

// points counts each clue by how much more often such a file held a removed name in public repositories.
func (c *clues) points(file string, made, until int) int {
	fits := func(a ages) bool {
		_, found := a.oldestIn(made, until)
		return found
	}
	parts, shared := vocab.SplitName(stemOf(file)), 0
	for _, word := range parts {
		shared += count(fits(c.words[word]))
	}
	return count(shared > 0, shared == len(parts), fits(c.paths[tree.Parent(file)])) + 3*count(fits(c.paths[file]))
}

func count(conditions ...bool) (holding int) {
	for _, holds := range conditions {
		if holds {
			holding++
		}
	}
	return holding
}
