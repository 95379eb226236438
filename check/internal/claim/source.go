package claim

import (
	"iter"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Source is a text, whatever tree it lies in. Both sides of a change share that of an unchanged file.
type Source struct {
	*load.Content
	memo
}

// Form is how a piece of text is set, which says how surely it claims something.
type Form uint8

// The forms.
const (
	Prose Form = iota
	// Span is a code span that is no command line.
	Span
	// Link is a link's destination.
	Link
	// Command is a command line, in a span or a block.
	Command
	// Listing is text in frontmatter, between XML tags, or in a block of no language.
	Listing
	// Code is a block of a programming or markup language.
	Code
	// ListedPath is a line of a block that holds nothing but paths.
	ListedPath
	// Entry is a name in a drawing of a directory tree, and Remark the rest of its line.
	Entry
	Remark
)

// Piece is a stretch of a source that is set in one form.
type Piece struct {
	Form       Form
	Start, End int
	// Block is nil in frontmatter.
	Block *markdown.Block
	// Under is the folder that a drawing puts an Entry in.
	Under string
	// Uses is what a Command needs from the repository.
	Uses *toolchain.Uses
}

// Pieces yields the text that Claude is sent, in order: all of it, or what is set in some forms.
// Kinds extract their claims from it, so that it is parsed once.
func (s *Source) Pieces(forms ...Form) iter.Seq2[*Piece, string] {
	return func(yield func(*Piece, string) bool) {
		pieces := piecesOf(s)
		for i := range pieces {
			if p := &pieces[i]; (forms == nil || slices.Contains(forms, p.Form)) && !yield(p, s.Text.Source[p.Start:p.End]) {
				return
			}
		}
	}
}

var piecesOf = Once(func(source *Source) []Piece {
	s := &scanner{source: shell.PlainSpaces(source.Text.Source)}
	spans := 0
	for _, block := range source.Markdown.Blocks {
		spans += len(block.Spans)
	}
	s.pieces = make([]Piece, 0, spans+len(source.Front.Fields))
	s.frontmatter(source.Content)
	for _, s.block = range source.Markdown.Blocks {
		switch {
		case s.block.IsCode():
			s.codeBlock()
		case s.block.Kind == markdown.HTML:
			s.html()
		default:
			s.inline()
		}
	}
	return s.pieces
})

type scanner struct {
	source string
	block  *markdown.Block
	shell  shell.Reader
	pieces []Piece
}

func (s *scanner) add(form Form, start, end int) {
	if start < end {
		s.pieces = append(s.pieces, Piece{Form: form, Start: start, End: end, Block: s.block})
	}
}

// FieldRange returns the offsets of the i-th field of a frontmatter, with its key.
func FieldRange(content *load.Content, i int) (start, end int) {
	fields := content.Front.Fields
	start, end = content.Text.LineStart(fields[i].Line), content.Front.End
	if i+1 < len(fields) {
		end = content.Text.LineStart(fields[i+1].Line)
	}
	return start, max(start, end)
}

const describingFields vocab.Words = " description when_to_use allowed-tools "

func (s *scanner) frontmatter(content *load.Content) {
	for i, field := range content.Front.Fields {
		if describingFields.Has(field.Key) {
			start, end := FieldRange(content, i)
			// A description's examples tell of an imagined user's files.
			text, _, _ := strings.Cut(s.source[start:end], "<example>")
			text, _, _ = strings.Cut(text, "Example")
			s.add(Listing, start, start+len(text))
		}
	}
}

func (s *scanner) inline() {
	for _, span := range s.block.Spans {
		switch {
		case span.Kind == markdown.Link || span.Kind == markdown.Image:
			s.add(Link, span.Start, span.End)
		case span.Label: // the destination is the claim
		case span.Kind == markdown.Code:
			s.codeSpan(span.Start, span.End)
		case span.Kind == markdown.Text:
			s.add(Prose, span.Start, span.End)
		}
	}
}

func (s *scanner) codeSpan(start, end int) {
	if first, _, spaced := strings.Cut(s.source[start:end], " "); spaced && startsCommand(first) {
		s.shell.Reset()
		s.command(start, end)
	} else {
		s.add(Span, start, end)
	}
}

// html reads the text between XML-style tags, which is prose to Claude. Comments are not sent.
func (s *scanner) html() {
	if strings.HasPrefix(strings.TrimSpace(s.source[s.block.Start:s.block.End]), "<!--") {
		return
	}
	for _, line := range s.block.Spans {
		at := line.Start
		for i, part := range strings.Split(s.source[line.Start:line.End], "`") {
			if i%2 == 1 {
				s.codeSpan(at, at+len(part))
			} else {
				s.add(Listing, at, at+len(part))
			}
			at += len(part) + 1
		}
	}
}
