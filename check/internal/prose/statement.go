// Package prose reads a document as sentences, so that rules can compare what files say apart from how they format it.
package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
)

// Statement is one sentence of a paragraph or list item.
type Statement struct {
	Doc   *load.Document
	Block *markdown.Block
	// Start and End bound the sentence in the source.
	Start, End int
	// Key is the words in lower case, without markup, outer punctuation or an opening "IMPORTANT:".
	Key string
	// Whole is set on a block's only sentence.
	Whole bool
	// Setting is what the headings, lead-in and earlier sentences restrict the statement to, and "" if it holds in general.
	Setting string
}

// Line is the line on which the statement starts.
func (s *Statement) Line() int {
	line, _ := s.Doc.Text.Position(s.Start)
	return line
}

// Text is the statement on one line, with its code spans and without other markup.
func (s *Statement) Text() string {
	return plain(s.Doc.Markdown, s.Block, s.Start, s.End)
}

// IsLeadIn reports whether the statement only introduces what follows it.
func (s *Statement) IsLeadIn() bool { return s.Doc.Text.Source[s.End-1] == ':' }

// Words counts the statement's words. Scripts that are written without spaces have about one to two characters.
func (s *Statement) Words() int {
	unspaced := 0
	for _, r := range s.Key {
		if r >= 0x3040 && r <= 0x9fff {
			unspaced++
		}
	}
	return strings.Count(s.Key, " ") + 1 + unspaced/2
}

// Statements returns a document's sentences in order. Quotations, tables, headings and code hold none.
func Statements(doc *load.Document) []Statement {
	var all []Statement
	settings := newSettings(doc)
	for _, b := range doc.Markdown.Blocks {
		if b.Kind != markdown.Paragraph || b.Quoted {
			continue
		}
		first := len(all)
		all = appendSentences(all, doc, b)
		setting := settings.of(b)
		for i := first; i < len(all); i++ {
			s := &all[i]
			s.Whole, s.Setting = len(all) == first+1, setting
			if !s.IsDirective() {
				setting = settings.of(b) + s.Key + "/"
			}
		}
	}
	return all
}

func appendSentences(all []Statement, doc *load.Document, b *markdown.Block) []Statement {
	source := doc.Text.Source
	var raw strings.Builder
	start, end := -1, b.Start
	finish := func() {
		if key := withoutAlarm(Key(raw.String())); key != "" {
			all = append(all, Statement{Doc: doc, Block: b, Start: start, End: end, Key: key})
		}
		raw.Reset()
		start = -1
	}
	add := func(from, to int) {
		if start < 0 {
			from = to - len(strings.TrimLeft(source[from:to], " "))
		}
		if from == to {
			return
		}
		if start < 0 {
			start = from
		}
		raw.WriteString(source[from:to])
		end = to
	}
	for _, span := range b.Spans {
		text := source[span.Start:span.End]
		if span.Start > end && strings.Contains(source[end:span.Start], "\n") {
			if opensDirective(text) {
				finish()
			}
			raw.WriteByte(' ')
		}
		switch {
		case span.Kind == markdown.Tag:
		case span.Kind == markdown.Text && !span.Label:
			at := span.Start
			for cut := sentenceEnd(source, at, span.End); cut > 0; cut = sentenceEnd(source, at, span.End) {
				add(at, cut)
				finish()
				at = cut
			}
			add(at, span.End)
		case span.Kind == markdown.Link || span.Kind == markdown.Image:
			raw.WriteByte(' ')
			fallthrough
		default:
			add(span.Start, span.End)
		}
	}
	finish()
	return all
}

func opensDirective(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return slices.Contains([]string{"Always", "ALWAYS", "Never", "NEVER", "Do", "DO", "Don't", "Use", "Prefer", "Avoid", "IMPORTANT:"}, first)
}

// Key reduces a text to its words in lower case.
func Key(text string) string {
	var key strings.Builder
	key.Grow(len(text))
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if word = strings.TrimFunc(word, isWrapping); word == "" || word == "-" {
			continue
		}
		if key.Len() > 0 {
			key.WriteByte(' ')
		}
		key.WriteString(strings.ReplaceAll(word, "’", "'"))
	}
	return key.String()
}

// isWrapping is true of punctuation and ornaments. The marks that forbid something carry meaning and stay.
func isWrapping(r rune) bool {
	if r < 0x80 {
		return strings.ContainsRune(".,;:!?\"'()*`", r)
	}
	return !strings.ContainsRune("❌🚫⛔✗✘", r) && unicode.In(r, unicode.P, unicode.So, unicode.Variation_Selector)
}

func withoutAlarm(key string) string {
	if first, rest, ok := strings.Cut(key, " "); ok && slices.Contains([]string{"important", "critical", "note", "remember", "warning", "please"}, first) {
		return rest
	}
	return key
}

// plain returns the part of a block between two offsets on one line, with its code spans and without other markup.
func plain(doc *markdown.Document, b *markdown.Block, start, end int) string {
	var text strings.Builder
	done := start
	first, _ := slices.BinarySearchFunc(b.Spans, start, func(s markdown.Span, offset int) int { return s.End - 1 - offset })
	for _, span := range b.Spans[first:] {
		from, to := max(span.Start, start), min(span.End, end)
		if from >= to {
			break
		}
		if from > done && strings.Contains(doc.Source[done:from], "\n") {
			text.WriteByte(' ')
		}
		switch done = to; span.Kind {
		case markdown.Text:
			text.WriteString(doc.Source[from:to])
		case markdown.Code:
			text.WriteString("`" + doc.Source[from:to] + "`")
		}
	}
	return strings.TrimSpace(text.String())
}

// Of returns a whole block as plain does.
func Of(doc *markdown.Document, b *markdown.Block) string { return plain(doc, b, b.Start, b.End) }
