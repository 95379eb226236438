package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Claude Code reads CommonMark without tables, so rows are cut out of paragraphs afterwards.
var commonMark = sync.OnceValue(goldmark.DefaultParser)

// Parse reads source from the offset body on, which skips frontmatter. All offsets count from the start of source.
func Parse(source string, body int) *Document {
	raw := []byte(source)
	for i := range body {
		if raw[i] != '\n' {
			raw[i] = ' '
		}
	}
	root := commonMark().Parse(text.NewReader(raw))
	f := flattener{doc: &Document{Source: source}, raw: raw}
	f.container(root, place{top: true})
	return f.doc
}

type flattener struct {
	doc     *Document
	raw     []byte
	heading *Block
	outer   *Block
}

// place is what a container hands down to the blocks in it.
type place struct {
	top, item, quoted bool
	parent, lead      *Block
}

func (f *flattener) container(node ast.Node, at place) {
	var previous *Block
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if at.top {
			f.outer = nil
		}
		inner := place{quoted: at.quoted, parent: at.parent, lead: at.lead}
		if previous != nil && previous.Kind == Paragraph {
			inner.lead = previous
		}
		switch child.(type) {
		case *ast.Blockquote:
			inner.quoted = true
			f.container(child, inner)
			previous = nil
		case *ast.List:
			inner.item = true
			for item := child.FirstChild(); item != nil; item = item.NextSibling() {
				f.container(item, inner)
			}
			previous = nil
		default:
			if kind := child.Kind(); kind == ast.KindParagraph || kind == ast.KindTextBlock || kind == ast.KindHeading {
				inner.lead = at.lead
			}
			inner.item = at.item
			previous = f.leaf(child, inner, previous)
			if at.item && previous != nil {
				at.item, at.parent = false, previous
			}
		}
	}
}

// leaf adds the blocks of a node without block children, and returns the last.
func (f *flattener) leaf(node ast.Node, at place, previous *Block) *Block {
	lines := node.Lines().Sliced(0, node.Lines().Len())
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		lines = append(lines[:len(lines):len(lines)], html.ClosureLine)
	}
	if len(lines) == 0 {
		return nil
	}
	b := &Block{Start: lines[0].Start, End: f.lineEnd(lines[len(lines)-1]), Item: at.item, Quoted: at.quoted, Parent: at.parent, Lead: at.lead}
	switch n := node.(type) {
	case *ast.Heading:
		b.Kind, b.Level, b.Spans = Heading, n.Level, f.inline(nil, n, false)
		for f.heading != nil && f.heading.Level >= n.Level {
			f.heading = f.heading.Heading
		}
		f.add(b)
		f.heading = b
		return b
	case *ast.FencedCodeBlock:
		b.Kind, b.Lang, b.Spans = Fence, strings.ToLower(string(n.Language(f.raw))), f.lineSpans(lines, Code)
	case *ast.CodeBlock:
		b.Kind, b.Spans = Indented, f.lineSpans(lines, Code)
	case *ast.HTMLBlock:
		b.Kind, b.Spans = HTML, f.lineSpans(lines, Tag)
	case *ast.LinkReferenceDefinition:
		b.Kind, b.Spans = Definition, f.destination(nil, Link, n.Destination, b.Start)
	default:
		b.Spans = f.inline(nil, node, false)
		for i := 1; i < len(lines); i++ {
			if isDelimiterRow(lines[i].Value(f.raw)) {
				return f.table(b, lines, i-1, previous)
			}
		}
	}
	return f.add(b)
}

func (f *flattener) add(b *Block) *Block {
	if f.outer == nil {
		f.outer = b
	}
	b.Heading, b.Outer = f.heading, f.outer
	f.doc.Blocks = append(f.doc.Blocks, b)
	return b
}

// table splits a paragraph whose lines from header on form a table.
func (f *flattener) table(paragraph *Block, lines []text.Segment, header int, lead *Block) *Block {
	rest := paragraph.Spans
	cut := func(kind BlockKind, start, end int) *Block {
		b := *paragraph
		n := 0
		for n < len(rest) && rest[n].Start < end {
			n++
		}
		b.Kind, b.Start, b.End, b.Spans, rest = kind, start, end, rest[:n:n], rest[n:]
		paragraph.Item = false
		return &b
	}
	if header > 0 {
		lead = f.add(cut(Paragraph, paragraph.Start, f.lineEnd(lines[header-1])))
	}
	var first, row *Block
	for i := header; i < len(lines); i++ {
		next := cut(Row, lines[i].Start, f.lineEnd(lines[i]))
		if i == header+1 {
			continue
		}
		row = f.add(next)
		if lead != nil && lead.Kind == Paragraph {
			row.Lead = lead
		}
		if row.Header = first; first == nil {
			first = row
		}
	}
	return row
}

func isDelimiterRow(line []byte) bool {
	return len(bytes.Trim(line, "|-: \t\n")) == 0 && bytes.IndexByte(line, '|') >= 0 && bytes.IndexByte(line, '-') >= 0
}

func (f *flattener) lineEnd(line text.Segment) int {
	if line.Stop > line.Start && f.raw[line.Stop-1] == '\n' {
		return line.Stop - 1
	}
	return line.Stop
}

func (f *flattener) lineSpans(lines []text.Segment, kind SpanKind) []Span {
	spans := make([]Span, len(lines))
	for i, line := range lines {
		spans[i] = Span{Kind: kind, Start: line.Start, End: f.lineEnd(line)}
	}
	return spans
}

func (f *flattener) inline(spans []Span, node ast.Node, label bool) []Span {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch n := child.(type) {
		case *ast.Text:
			span := Span{Kind: Text, Label: label, Start: n.Segment.Start, End: f.lineEnd(n.Segment)}
			if node.Kind() == ast.KindCodeSpan {
				span.Kind = Code
			}
			if last := len(spans) - 1; last >= 0 && spans[last].Kind == Text && span.Kind == Text && spans[last].End == span.Start {
				spans[last].End = span.End
			} else if span.End > span.Start {
				spans = append(spans, span)
			}
		case *ast.RawHTML:
			spans = append(spans, f.lineSpans(n.Segments.Sliced(0, n.Segments.Len()), Tag)...)
		case *ast.Link:
			if spans = f.inline(spans, n, true); n.Reference == nil {
				spans = f.destination(spans, Link, n.Destination, n.Pos())
			}
		case *ast.Image:
			if spans = f.inline(spans, n, true); n.Reference == nil {
				spans = f.destination(spans, Image, n.Destination, n.Pos())
			}
		default:
			spans = f.inline(spans, child, label)
		}
	}
	return spans
}

// destination finds a link's destination after its label, since the parser keeps no position for it.
func (f *flattener) destination(spans []Span, kind SpanKind, destination []byte, from int) []Span {
	if len(spans) > 0 {
		from = max(from, spans[len(spans)-1].End)
	}
	from = max(from, 0)
	from += max(bytes.IndexByte(f.raw[from:], ']'), 0)
	at := bytes.Index(f.raw[from:], destination)
	if at < 0 || len(destination) == 0 {
		return spans
	}
	return append(spans, Span{Kind: kind, Start: from + at, End: from + at + len(destination)})
}
