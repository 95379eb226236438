package prose

import (
	"strings"
	"sync"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Cues is a group of phrases with one meaning.
type Cues struct {
	// example is a piece of a sentence that holds one of them. A test reads it.
	example string
	// phrases stand between bars. A phrase matches whole words, and one that ends in "*" the start of a word.
	// Phrases in scripts without spaces match anywhere.
	phrases string
	index   func() *phraseIndex
}

type phraseIndex struct {
	byFirstByte [256][]string
	unspaced    []string
}

var allCues []*Cues

func newCues(example, phrases string) *Cues {
	c := &Cues{example: example, phrases: phrases}
	c.index = sync.OnceValue(c.indexPhrases)
	allCues = append(allCues, c)
	return c
}

func (c *Cues) indexPhrases() *phraseIndex {
	// In UTF-8, symbols and the scripts of East Asia start at this byte.
	const firstUnspaced = 0xe2
	x := &phraseIndex{}
	for phrase := range strings.SplitSeq(c.phrases, "|") {
		switch stem, isStem := strings.CutSuffix(phrase, "*"); {
		case phrase[0] >= firstUnspaced:
			x.unspaced = append(x.unspaced, stem)
		case isStem:
			x.byFirstByte[phrase[0]] = append(x.byFirstByte[phrase[0]], stem)
		default:
			x.byFirstByte[phrase[0]] = append(x.byFirstByte[phrase[0]], phrase+" ")
		}
	}
	return x
}

// In reports whether a text holds one of the phrases.
func (c *Cues) In(text Plain) bool {
	x, isASCII := c.index(), true
	for i := 1; i < len(text); i++ {
		if isASCII = isASCII && text[i] <= unicode.MaxASCII; text[i-1] != ' ' {
			continue
		}
		for _, phrase := range x.byFirstByte[text[i]] {
			if strings.HasPrefix(string(text[i:]), phrase) {
				return true
			}
		}
	}
	for i := 0; !isASCII && i < len(x.unspaced); i++ {
		if strings.Contains(string(text), x.unspaced[i]) {
			return true
		}
	}
	return false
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
