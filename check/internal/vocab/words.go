// Package vocab knows what words and file names look like. It reads no repository.
package vocab

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Words is a list of words with a space before and after each, which costs nothing to set up.
type Words string

// Has reports whether a word is in the list.
func (w Words) Has(word string) bool {
	if word == "" {
		return false
	}
	for list, from := string(w), 1; from < len(list); {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		i += from
		if end := i + len(word); list[i-1] == ' ' && end < len(list) && list[end] == ' ' {
			return !strings.Contains(word, " ")
		}
		from = i + 1
	}
	return false
}

// Index is Has for a list that is long or often asked.
type Index func(word string) bool

// Indexed builds its map on the first call.
func (w Words) Indexed() Index {
	index := sync.OnceValue(func() map[string]bool {
		words := make(map[string]bool, strings.Count(string(w), " "))
		for word := range strings.FieldsSeq(string(w)) {
			words[word] = true
		}
		return words
	})
	return func(word string) bool { return index()[word] }
}

// NamePartOf reports whether one of the words is the name of a path's file or of a folder on its way.
func (has Index) NamePartOf(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if has(name) {
			return true
		}
	}
	return false
}

// SplitName returns the words of a name such as "loadUser" or "db:seed-all", in lower case.
func SplitName(name string) []string {
	var spaced strings.Builder
	for i := range len(name) {
		if i > 0 && IsUpper(name[i]) && IsLower(name[i-1]) {
			spaced.WriteByte('_')
		}
		spaced.WriteByte(name[i])
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return r == '_' || r == '-' || r == ':' })
}

// IsUpper reports whether a byte is an ASCII capital.
func IsUpper(b byte) bool { return 'A' <= b && b <= 'Z' }

// IsLower reports whether a byte is a small ASCII letter.
func IsLower(b byte) bool { return 'a' <= b && b <= 'z' }

// IsDigit reports whether a byte is an ASCII digit.
func IsDigit(b byte) bool { return '0' <= b && b <= '9' }

// IsLetter reports whether a byte is an ASCII letter.
func IsLetter(b byte) bool { return IsUpper(b) || IsLower(b) }

// IsWordByte reports whether a byte can be part of an identifier.
func IsWordByte(b byte) bool { return IsLetter(b) || IsDigit(b) || b == '_' }

// IsUnspaced reports whether a character is of Chinese, Japanese or Korean, whose words may touch a name without a space.
func IsUnspaced(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

// IsASCII reports whether a text has only ASCII characters.
func IsASCII(text string) bool {
	return strings.IndexFunc(text, func(r rune) bool { return r > 127 }) < 0
}

// HoldsAny reports whether one of some parts occurs in a text.
func HoldsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// StartsWith reports whether a text has one of some starts.
func StartsWith(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

// EndsWith reports whether a text has one of some ends.
func EndsWith(text string, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(text, end) })
}
