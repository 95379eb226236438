package symbols

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// clues say where the missing names were likely defined, since only a few old files can be read.
// Each is filed with the ages of the steps that wrote the names.
type clues struct {
	written ages
	// words are the parts of the names, and beside and around the paths that the text names near them.
	words, beside, around map[string]ages
}

// ages are sorted.
type ages []int

func (a ages) with(age int) ages {
	if i, known := slices.BinarySearch(a, age); !known {
		return slices.Insert(a, i, age)
	}
	return a
}

// lifetime is the ages of the steps that made a version and replaced it. The first is the greater.
type lifetime struct{ made, until int }

// oldestIn returns the oldest step that saw a version, if any did.
func (a ages) oldestIn(life lifetime) (age int, found bool) {
	older, _ := slices.BinarySearch(a, life.made+1)
	if older == 0 || a[older-1] <= life.until {
		return 0, false
	}
	return a[older-1], true
}

func (a ages) anyIn(life lifetime) bool {
	_, found := a.oldestIn(life)
	return found
}

func newClues() *clues {
	return &clues{words: map[string]ages{}, beside: map[string]ages{}, around: map[string]ages{}}
}

func (c *clues) add(m mention, written *tree.Step) {
	// In bytes: about a paragraph, and about a section.
	const beside, around = 400, 3000
	c.written = c.written.with(written.Age)
	for _, word := range vocab.SplitName(m.Claim.text) {
		c.words[word] = c.words[word].with(written.Age)
	}
	named := paths.FoundOn(m.Page)
	first, _ := slices.BinarySearchFunc(named, m.Claim.Start-around, func(p paths.Found, offset int) int { return p.Start - offset })
	for _, p := range named[first:] {
		distance := max(p.Start-m.Claim.Start, m.Claim.Start-p.Start)
		if distance > around {
			break
		}
		if c.around[p.Path] = c.around[p.Path].with(written.Age); distance < beside {
			c.beside[p.Path] = c.beside[p.Path].with(written.Age)
		}
	}
}

type candidate struct {
	tree.Version
	points int
}

// likeliest returns versions of code that were current when a name was written, the most promising first.
func (c *clues) likeliest(w *claim.World, limit int) []tree.Version {
	var candidates []candidate
	for file, versions := range w.History().ChangedPaths() {
		var score func(lifetime) int
		for i, version := range versions {
			life := lifetime{made: math.MaxInt32, until: version.Until.Age}
			if i+1 < len(versions) {
				life.made = versions[i+1].Until.Age
			}
			if !version.Exists() || !c.written.anyIn(life) {
				continue
			}
			if score == nil {
				if code.IsTest(file) || !code.IsOwn(file) {
					break
				}
				score = c.scorer(w, file)
			}
			candidates = append(candidates, candidate{version, score(life)})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		if order := cmp.Or(b.points-a.points, a.Until.Age-b.Until.Age); order != 0 {
			return order
		}
		return strings.Compare(a.Path, b.Path)
	})
	versions := make([]tree.Version, min(len(candidates), limit))
	for i := range versions {
		versions[i] = candidates[i].Version
	}
	return versions
}

// scorer returns the points of a file's versions. Each clue counts by how much more often such a file held a removed name in public repositories.
func (c *clues) scorer(w *claim.World, file string) func(lifetime) int {
	ofFile := pointsIf(vocab.IsSource(file), 1) + pointsIf(w.Tree.Stat(file) == tree.Missing, 1) -
		pointsIf(strings.HasPrefix(file, "."), 2) - pointsIf(code.IsSample(file), 2)
	words := vocab.SplitName(stemOf(file))
	return func(life lifetime) int {
		shared := 0
		for _, word := range words {
			shared += pointsIf(c.words[word].anyIn(life), 1)
		}
		forName := pointsIf(shared > 0, 1) + pointsIf(shared == len(words), 1)
		forPaths := pointsIf(c.beside[file].anyIn(life), 2) + pointsIf(c.around[file].anyIn(life), 1) + pointsIf(c.around[tree.Parent(file)].anyIn(life), 1)
		// People write about what they have just worked on.
		written, _ := c.written.oldestIn(life)
		commitsBetween := life.made - written
		return ofFile + forName + forPaths + pointsIf(commitsBetween <= 4, 1) + pointsIf(commitsBetween <= 32, 1)
	}
}

func pointsIf(holds bool, points int) int {
	if holds {
		return points
	}
	return 0
}
