// Package code finds names in source and configuration files of any language, and tells what each line does with them.
// It goes by how lines look, since a parser for each language would cost more than it adds.
package code

import (
	"bytes"
	"iter"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Finder looks for many names in one pass. A name starts with a letter, digit or underscore, and may hold dashes, dots and slashes.
type Finder struct {
	byFirstWord map[string][]string
	// shapes rules out nearly every word before the map is asked.
	shapes [1 << 14]bool
}

var isWordByte = func() (table [256]bool) {
	for b := range table {
		table[b] = vocab.IsWordByte(byte(b))
	}
	return table
}()

func shapeOf(first, last byte, length int) int {
	return int(first&31)<<9 | int(last&31)<<4 | length&15
}

// NewFinder prepares to find names.
func NewFinder(names iter.Seq[string]) *Finder {
	f := &Finder{byFirstWord: map[string][]string{}}
	for name := range names {
		word := name
		if end := strings.IndexAny(name, "-./"); end >= 0 {
			word = name[:end]
		}
		if word != "" {
			f.byFirstWord[word], f.shapes[shapeOf(word[0], word[len(word)-1], len(word))] = append(f.byFirstWord[word], name), true
		}
	}
	return f
}

// In yields each whole occurrence of a name, with its offset.
func (f *Finder) In(content []byte) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for end := 0; end < len(content); end++ {
			start := end
			for end < len(content) && isWordByte[content[end]] {
				end++
			}
			if end == start || !f.shapes[shapeOf(content[start], content[end-1], end-start)] {
				continue
			}
			for _, name := range f.byFirstWord[string(content[start:end])] {
				if isWholeAt(content, start, name) && !yield(name, start) {
					return
				}
			}
		}
	}
}

func isWholeAt(content []byte, start int, name string) bool {
	end := start + len(name)
	return bytes.HasPrefix(content[start:], []byte(name)) && (end == len(content) || !isWordByte[content[end]])
}

// Offsets yields where one name stands in a text as a whole word.
func Offsets(text, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; name != ""; {
			i := strings.Index(text[from:], name)
			if i < 0 {
				return
			}
			start, end := from+i, from+i+len(name)
			isWhole := (start == 0 || !isWordByte[text[start-1]]) && (end == len(text) || !isWordByte[text[end]])
			if from = end; isWhole && !yield(start) {
				return
			}
		}
	}
}

// Holds reports whether a text has a name as a whole word.
func Holds(text, name string) bool {
	for range Offsets(text, name) {
		return true
	}
	return false
}

// Identifiers yields the offset and text of each run of letters, digits and underscores.
func Identifiers(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && isWordByte[text[end]] {
				end++
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
		}
	}
}

// IsCompound reports whether a name has several words, as "loadUser", "HTTPClient" and "MAX_SIZE" do, and so is no ordinary word.
func IsCompound(name string) bool {
	const shortest = 6
	if len(name) < shortest || vocab.IsDigit(name[0]) {
		return false
	}
	for i := 1; i < len(name)-1; i++ {
		afterAcronym := i > 1 && vocab.IsUpper(name[i-1]) && vocab.IsLower(name[i+1]) && i+2 < len(name)
		startsWord := vocab.IsUpper(name[i]) && (vocab.IsLower(name[i-1]) || vocab.IsDigit(name[i-1]) || afterAcronym)
		if startsWord || name[i] == '_' && name[i-1] != '_' && name[i+1] != '_' {
			return true
		}
	}
	return false
}

// IsShouted reports whether a name is in capitals, as constants and environment variables are.
func IsShouted(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return 'a' <= r && r <= 'z' })
}
