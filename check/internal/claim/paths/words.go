package paths

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// wordsIn yields the offset and text of each word that has a dot or a slash.
func wordsIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		// Most text has no mark before its last word, so the search starts at the word with the first.
		firstMark := strings.IndexAny(text, "./")
		if firstMark < 0 {
			return
		}
		from := strings.LastIndexByte(text[:firstMark], ' ') + 1
		start, depth, marked := from, 0, false
		for i, r := range text[from:] {
			switch i += from; {
			case r < utf8.RuneSelf && vocab.IsWordByte(byte(r)), r == ',' && depth > 0:
			case r == '.' || r == '/':
				marked = true
			case r == '{':
				depth++
			case r == '}':
				depth--
			// Route groups are folders with names in parentheses.
			case r == '(' && i > 0 && text[i-1] == '/', r == ')' && strings.Contains(text[start:i], "/("):
			case endsWord(r):
				if marked && !yield(start, text[start:i]) {
					return
				}
				start, depth, marked = i+utf8.RuneLen(r), 0, false
			}
		}
		if marked && start < len(text) {
			yield(start, text[start:])
		}
	}
}

func endsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.ContainsRune("\"'`(),;|=", r)
	}
	return r != '…' && r != utf8.RuneError && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

// trimWord drops the punctuation around a path, and the Chinese, Japanese or Korean words that touch it.
func trimWord(word string) (offset int, trimmed string) {
	first, _, _ := strings.Cut(word, "/")
	if i := strings.LastIndexFunc(first, vocab.IsUnspaced); i >= 0 {
		// After such a word, ".md" is the end of its own name and ".claude/" the start of a path.
		_, size := utf8.DecodeRuneInString(first[i:])
		if rest := first[i+size:]; len(rest) > 1 && (rest[0] != '.' || len(first) < len(word)) {
			offset = i + size
		}
	}
	trimmed = strings.TrimLeft(word[offset:], ":!")
	offset = len(word) - len(trimmed)
	for i, r := range trimmed {
		if i > 0 && vocab.IsUnspaced(r) && (vocab.LooksLikeFile(trimmed[:i]) || !strings.ContainsAny(strings.TrimRight(trimmed[i:], "."), "./")) {
			trimmed = trimmed[:i]
			break
		}
	}
	if strings.HasSuffix(trimmed, "/...") {
		return offset, trimmed
	}
	return offset, strings.TrimRight(trimmed, ".:!?")
}
