package code

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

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
			start := from + i
			if from = start + len(name); standsAt(text, name, start) && !yield(start) {
				return
			}
		}
	}
}

func standsAt(text, name string, start int) bool {
	end := start + len(name)
	isThere := start >= 0 && strings.HasPrefix(text[start:], name)
	return isThere && (start == 0 || !vocab.IsWordByte(text[start-1])) && (end == len(text) || !vocab.IsWordByte(text[end]))
}

// Holds reports whether a text has a name as a whole word.
func Holds(text, name string) bool {
	for range Offsets(text, name) {
		return true
	}
	return false
}

// Indexed returns Holds for one text. Once that was asked often, a name is sought only where its rarest word stands.
func Indexed(text string) func(name string) bool {
	// About so many scans cost as much as the index.
	const scans = 200
	var asked atomic.Int64
	index := sync.OnceValue(func() map[string][]int {
		offsets := map[string][]int{}
		for at, word := range Words(text, "") {
			offsets[word] = append(offsets[word], at)
		}
		return offsets
	})
	return func(name string) bool {
		if asked.Add(1) <= scans {
			return Holds(text, name)
		}
		rarest, shift := "", 0
		for at, word := range Words(name, "") {
			if rarest == "" || len(index()[word]) < len(index()[rarest]) {
				rarest, shift = word, at
			}
		}
		if rarest == "" {
			return Holds(text, name)
		}
		return slices.ContainsFunc(index()[rarest], func(at int) bool { return standsAt(text, name, at-shift) })
	}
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
