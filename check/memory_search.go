package check

import (
	"regexp"
	"slices"
	"strings"
)

// MemoryMatch is a line of memory that holds a text, or some of its words.
type MemoryMatch struct {
	// Project and Path are those of the StoredMemory, and File is the name of the StoredFile.
	Project string `json:"project"`
	Path    string `json:"path,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// Column and EndColumn are the 1-based byte positions in Text of its first match, the end exclusive.
	Column    int    `json:"column"`
	EndColumn int    `json:"end_column"`
	Text      string `json:"text"`
	// Exact is set where the line holds the words as a phrase.
	Exact bool `json:"exact"`
}

// SearchMemories finds the files that hold all the words of a text, in any order and any case. It returns the lines that hold
// the phrase, and after them the lines that show the words in each other file.
func SearchMemories(stored []StoredMemory, text string) []MemoryMatch {
	quoted := strings.Fields(regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd")))
	// Unlike lowering both texts, a pattern keeps the positions right in every script.
	inAnyCase := func(pattern string) *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) }
	phrase, anyWord := inAnyCase(strings.Join(quoted, `[\s\pZ]+`)), inAnyCase(strings.Join(quoted, "|"))
	var words []*regexp.Regexp
	for _, word := range quoted {
		words = append(words, inAnyCase(word))
	}
	exact, scattered := []MemoryMatch{}, []MemoryMatch{}
	for _, m := range stored {
		for _, file := range m.Files {
			if len(lacking(words, file.Content)) > 0 {
				continue
			}
			lines := strings.Split(file.Content, "\n")
			match := func(i int, pattern *regexp.Regexp) MemoryMatch {
				at := pattern.FindStringIndex(lines[i])
				return MemoryMatch{m.Project, m.Path, file.Name, i + 1, at[0] + 1, at[1] + 1, lines[i], pattern == phrase}
			}
			before := len(exact)
			for i, line := range lines {
				if phrase.MatchString(line) {
					exact = append(exact, match(i, phrase))
				}
			}
			if len(exact) == before {
				for _, i := range linesShowing(words, lines) {
					scattered = append(scattered, match(i, anyWord))
				}
			}
		}
	}
	return append(exact, scattered...)
}

func lacking(words []*regexp.Regexp, text string) []*regexp.Regexp {
	return slices.DeleteFunc(slices.Clone(words), func(word *regexp.Regexp) bool { return word.MatchString(text) })
}

// linesShowing picks a few lines that between them hold every word, since a common word alone would bring half the file.
func linesShowing(words []*regexp.Regexp, lines []string) []int {
	var picked []int
	for range len(words) {
		best, left := -1, words
		for i, line := range lines {
			if missing := lacking(words, line); len(missing) < len(left) {
				best, left = i, missing
			}
		}
		if best >= 0 {
			picked, words = append(picked, best), left
		}
	}
	slices.Sort(picked)
	return picked
}
