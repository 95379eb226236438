package vocab

import (
	"iter"
	"strings"
	"unicode"
)

// IsUnspaced reports whether a character is of Chinese, Japanese or Korean, whose words may touch a name without a space.
func IsUnspaced(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

// LetterRuns yields the offset and text of each run of ASCII letters, with the ".js" of a product's name.
func LetterRuns(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && IsLetter(text[i]) {
				i++
			}
			if i > start && strings.HasPrefix(text[i:], ".js") {
				i += len(".js")
			}
			if i > start && !yield(start, text[start:i]) {
				return
			}
		}
	}
}
