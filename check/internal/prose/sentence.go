package prose

import (
	"iter"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// reach bounds the text that is read on each side of a mention, so that a huge paragraph costs no more than a usual one.
const reach = 300

const abbreviations vocab.Words = " vs etc eg ex "

// stopAt returns the length of the mark that ends a sentence at an offset, or 0.
func stopAt(text string, i int) int {
	switch text[i] {
	case '.', '!', '?':
		rest := strings.TrimLeft(text[i+1:min(i+5, len(text))], "*_")
		if (rest == "" || rest[0] == ' ' || rest[0] == '\n') && !endsInAbbreviation(text[:i]) {
			return 1
		}
	case "。"[0]:
		if strings.HasPrefix(text[i:], "。") {
			return len("。")
		}
	}
	return 0
}

func endsInAbbreviation(text string) bool {
	start := len(text)
	for start > 0 && vocab.IsLetter(text[start-1]) {
		start--
	}
	if start > 0 && text[start-1] == '.' {
		return len(text)-start == 1 // as in "e.g."
	}
	return abbreviations.Has(strings.ToLower(text[start:]))
}

// sentenceEnd returns the offset after the first full stop between two offsets, or 0.
func sentenceEnd(source string, from, to int) int {
	for i := from; i < to; i++ {
		if length := stopAt(source, i); length > 0 {
			return i + length
		}
	}
	return 0
}

// Sentences yields the offsets at which each sentence between two offsets starts and ends.
func Sentences(source string, from, to int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from < to {
			end := sentenceEnd(source, from, to)
			if end == 0 {
				end = to
			}
			if start := end - len(strings.TrimLeft(source[from:end], " \n")); start < end && !yield(start, end) {
				return
			}
			from = end
		}
	}
}

// labelledLine starts a sentence of its own, as in "**Tests:** ...", whatever the line above ends in.
const labelledLine = "\n**"

// SentenceAround returns the rest of the sentence on each side of a stretch of text.
func SentenceAround(text string, start, end int) (before, after string) {
	from, to := max(0, start-reach), min(len(text), end+reach)
	for i := start - 1; i >= from; i-- {
		if length := stopAt(text, i); length > 0 || strings.HasPrefix(text[i:start], labelledLine) {
			from = min(i+max(length, 1), start)
		}
	}
	for i := end; i < to; i++ {
		if stopAt(text, i) > 0 || strings.HasPrefix(text[i:], labelledLine) {
			to = i
		}
	}
	return text[from:start], text[end:to]
}

// Around returns the rest of a mention's sentence, table row or line of code on each side of it. The block is nil in frontmatter.
func Around(source string, block *markdown.Block, start, end int) (before, after string) {
	from, to := max(0, start-reach), min(len(source), end+reach)
	if block != nil {
		from, to = max(from, min(block.Start, start)), min(to, max(block.End, end))
	}
	if block != nil && block.Kind == markdown.Paragraph {
		return SentenceAround(source[from:to], start-from, end-from)
	}
	before = source[from:start]
	after, _, _ = strings.Cut(source[end:to], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], after
}

func lastSentence(text string) string {
	text = strings.TrimRight(text, " .\n")
	last, _ := SentenceAround(text, len(text), len(text))
	return last
}
