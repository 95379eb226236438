package code

import (
	"iter"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Offsets yields where one name stands in a text as a whole word.
func Offsets(text, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; name != ""; {
			i := strings.Index(text[from:], name)
			if i < 0 {
				return
			}
			start, end := from+i, from+i+len(name)
			isWhole := (start == 0 || !vocab.IsWordByte(text[start-1])) && (end == len(text) || !vocab.IsWordByte(text[end]))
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

// Words yields the offset and text of each run of letters, digits and underscores. A byte among the joiners continues a run that goes on after it.
func Words(text, joiners string) iter.Seq2[int, string] {
	joins := func(at int) bool {
		return at+1 < len(text) && vocab.IsWordByte(text[at+1]) && strings.IndexByte(joiners, text[at]) >= 0
	}
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && (vocab.IsWordByte(text[end]) || end > start && joins(end)) {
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
