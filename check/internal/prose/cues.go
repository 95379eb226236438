package prose

import (
	"strings"
	"sync"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Cues is a group of phrases with one meaning. It holds them by their first byte, and those that match anywhere under 0.
type Cues func() map[byte][]string

// cues reads phrases that stand between bars. A phrase matches whole words, and one that ends in "*" the start of a word.
// Phrases in scripts without spaces match anywhere.
func cues(phrases string) Cues {
	// In UTF-8, symbols and the scripts of East Asia start at this byte.
	const firstUnspaced = 0xe2
	return sync.OnceValue(func() map[byte][]string {
		index := map[byte][]string{}
		for phrase := range strings.SplitSeq(phrases, "|") {
			switch stem, isStem := strings.CutSuffix(phrase, "*"); {
			case phrase[0] >= firstUnspaced:
				index[0] = append(index[0], stem)
			case isStem:
				index[phrase[0]] = append(index[phrase[0]], stem)
			default:
				index[phrase[0]] = append(index[phrase[0]], phrase+" ")
			}
		}
		return index
	})
}

// In reports whether a text holds one of the phrases.
func (c Cues) In(text Plain) bool {
	index := c()
	for i := 1; i < len(text); i++ {
		if text[i-1] == ' ' && vocab.StartsWith(string(text[i:]), index[text[i]]...) {
			return true
		}
	}
	return !vocab.IsASCII(string(text)) && vocab.HoldsAny(string(text), index[0]...)
}

// Plain is words in lower case, with a single space before and after each.
type Plain string

// PlainWords returns a text's words, without code and paths.
func PlainWords(text string) Plain {
	text = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(text), "e.g", "eg"), "’", "'")
	var plain strings.Builder
	plain.Grow(len(text) + 2)
	plain.WriteByte(' ')
	for field := range strings.FieldsSeq(text) {
		if !strings.ContainsFunc(field, func(r rune) bool { return r < 'a' || r > 'z' }) {
			plain.WriteString(field)
			plain.WriteByte(' ')
			continue
		}
		inner := strings.Trim(field, "*_()[],.:;!?\"")
		if strings.ContainsAny(inner, "`/._") && strings.IndexFunc(inner, vocab.IsUnspaced) < 0 {
			continue
		}
		for word := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r != '\'' && unicode.IsPunct(r) || r == '`' || r == '|' }) {
			plain.WriteString(word)
			plain.WriteByte(' ')
		}
	}
	return Plain(plain.String())
}

// Count is the number of words.
func (p Plain) Count() int { return strings.Count(string(p), " ") - 1 }

// EndsWith reports whether the last words are the given ones.
func (p Plain) EndsWith(words string) bool { return strings.HasSuffix(string(p), " "+words+" ") }

// Last returns the last n words.
func (p Plain) Last(n int) Plain {
	for i := len(p) - 2; i > 0; i-- {
		if p[i] == ' ' {
			if n--; n == 0 {
				return p[i:]
			}
		}
	}
	return p
}

// First returns the first n words.
func (p Plain) First(n int) Plain {
	for i := 1; i < len(p); i++ {
		if p[i] == ' ' {
			if n--; n == 0 {
				return p[:i+1]
			}
		}
	}
	return p
}
