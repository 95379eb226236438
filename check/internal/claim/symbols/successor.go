package symbols

import (
	"iter"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var diffsByOldPath = claim.Once(func(w *claim.World) map[string]*tree.FileDiff {
	diffs, byPath := w.Change.Diff(), map[string]*tree.FileDiff{}
	for i := range diffs {
		byPath[diffs[i].OldPath] = &diffs[i]
	}
	return byPath
})

// definitionsIn yields the lines of a text that define the name.
func (n name) definitionsIn(file, text string) iter.Seq[*code.Occurrence] {
	return func(yield func(*code.Occurrence) bool) {
		for _, spelling := range n.sort.spellings(n.text) {
			for o := range code.Occurrences(file, text, spelling) {
				if n.sort.defines(o) > code.Use && !yield(o) {
					return
				}
			}
		}
	}
}

func (n name) isDefinedIn(file string) func(text string) bool {
	return func(text string) bool {
		for range n.definitionsIn(file, text) {
			return true
		}
		return false
	}
}

// successor returns the one new identifier that stands where the name stood, on a line that is otherwise the same. Or it returns "".
func (n name) successor(file, before, after string) string {
	// Beyond this a file is generated, and reading it again for each name would cost its square.
	const largest = 100 << 10
	if n.sort != identifiers && n.sort != calls || len(before) > largest {
		return ""
	}
	for old := range n.definitionsIn(file, before) {
		var found []string
		for line := range strings.Lines(after) {
			rest, sameStart := strings.CutPrefix(strings.TrimRight(line, "\r\n "), old.Before)
			if candidate, sameEnd := strings.CutSuffix(rest, old.After); sameStart && sameEnd && isIdentifier(candidate) && !code.Holds(before, candidate) {
				found = append(found, candidate)
			}
		}
		// A line as bare as "def x():" fits any new function, so the names must be alike too.
		const tellingLine = 30
		if len(found) == 1 && (len(strings.TrimSpace(old.Before+old.After)) >= tellingLine || shareWord(n.text, found[0])) {
			return found[0]
		}
	}
	return ""
}

func isIdentifier(text string) bool {
	for _, word := range code.Identifiers(text) {
		return word == text
	}
	return false
}

func shareWord(a, b string) bool {
	words := vocab.SplitName(b)
	return slices.ContainsFunc(vocab.SplitName(a), func(word string) bool { return len(word) > 3 && slices.Contains(words, word) })
}
