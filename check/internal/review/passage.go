package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/internal/display"
)

const (
	// passageReach is how many lines of a long paragraph or code block go along on each side of a line in question.
	passageReach = 6
	// longestLine is in characters, and keeps a request within bounds however its files are wrapped.
	longestLine = 4000
	// Limits on the passages of one request, in bytes: what is in question is split at the first, and filled up to the second.
	passageLimit, fillLimit = 24_000, 12_000
)

// mark says why a line of a passage is in question. It is shown after the line's number.
type mark byte

const (
	forContext mark = ' '
	atRisk     mark = '?'
	written    mark = '+'
)

// askedLine is a line of a document in a request about a change.
type askedLine struct {
	doc  *load.Document
	line int
	mark mark
}

func (l askedLine) size() int { return min(len(l.doc.Text.Line(l.line)), longestLine) + len("1234?| ") }

func byLine(a, b askedLine) int {
	return cmp.Or(rank(a.doc)-rank(b.doc), cmp.Compare(a.doc.Path, b.doc.Path), a.line-b.line)
}

// lineSet gathers the lines of requests. A line keeps its first mark.
type lineSet struct {
	lines []askedLine
	has   map[finding.Place]bool
	size  int
}

func (set *lineSet) missing(doc *load.Document, s span, m mark) (lines []askedLine, size int) {
	for _, line := range linesOf(s) {
		if asked := (askedLine{doc, line, m}); !set.has[finding.Place{File: doc.Path, Line: line}] {
			lines, size = append(lines, asked), size+asked.size()
		}
	}
	return lines, size
}

func (set *lineSet) add(doc *load.Document, s span, m mark) {
	lines, size := set.missing(doc, s, m)
	for _, asked := range lines {
		set.has[finding.Place{File: doc.Path, Line: asked.line}] = true
	}
	set.lines, set.size = append(set.lines, lines...), set.size+size
}

// fill adds context if there is room for all of it.
func (set *lineSet) fill(doc *load.Document, s span) {
	if _, size := set.missing(doc, s, forContext); set.size+size <= fillLimit {
		set.add(doc, s, forContext)
	}
}

// linesInQuestion returns, request by request, what a change wrote or put in doubt in some files, with the text around it.
func (s *Subject) linesInQuestion(docs []*load.Document) [][]askedLine {
	set := &lineSet{has: map[finding.Place]bool{}}
	doubt := func(file string, line int) {
		if doc := load.Find(docs, file); doc != nil {
			set.add(doc, span{line, line}, atRisk)
		}
	}
	for _, doc := range docs {
		// A linked document is mostly for people, and each edit of a README is not to cost a request.
		if s.isReadWhole(doc) || doc.Type == load.Linked {
			continue
		}
		for line := 1; line <= doc.Text.LineCount(); line++ {
			if s.Change.wrote(doc, span{line, line}) {
				set.add(doc, span{line, line}, written)
			}
		}
	}
	for _, f := range s.Doubts {
		if f.Status == finding.New && f.Severity == finding.Low {
			doubt(f.File, f.Line)
		}
	}
	for _, line := range s.Change.atRisk {
		doubt(line.File, line.Line)
	}
	inQuestion := slices.Clone(set.lines)
	for _, asked := range inQuestion {
		set.add(asked.doc, paragraphAround(asked.doc, asked.line), forContext)
	}
	// Stale lines come together, and many share no word with the change that made them so.
	inQuestion = slices.DeleteFunc(inQuestion, func(asked askedLine) bool { return asked.mark == written || asked.doc.Type == load.Linked })
	for _, asked := range inQuestion {
		set.fill(asked.doc, sectionAround(asked.doc, asked.line))
	}
	for _, asked := range inQuestion {
		set.fill(asked.doc, span{1, asked.doc.Text.LineCount()})
	}
	slices.SortFunc(set.lines, byLine)
	return split(set.lines)
}

func split(lines []askedLine) (requests [][]askedLine) {
	start, size := 0, 0
	for i, asked := range lines {
		if size += asked.size(); size > passageLimit || i == len(lines)-1 {
			requests, start, size = append(requests, lines[start:i+1]), i+1, 0
		}
	}
	return requests
}

func spanOf(doc *load.Document, block *markdown.Block) (s span) {
	s.first, _ = doc.Text.Position(block.Start)
	s.last, _ = doc.Text.Position(max(block.Start, block.End-1))
	return s
}

// blockAt returns the last block that starts on or above a line, or nil.
func blockAt(doc *load.Document, line int) *markdown.Block {
	blocks := doc.Markdown.Blocks
	after, _ := slices.BinarySearchFunc(blocks, doc.Text.LineStart(line+1), func(b *markdown.Block, offset int) int { return b.Start - offset })
	if after == 0 {
		return nil
	}
	return blocks[after-1]
}

// paragraphAround takes along a neighbouring line on each side, so that what is written in one go is read in one go.
func paragraphAround(doc *load.Document, line int) span {
	around := span{line - 1, line + 1}
	if block := blockAt(doc, line); block != nil {
		whole := spanOf(doc, block)
		around = span{min(around.first, max(whole.first, line-passageReach)), max(around.last, min(whole.last, line+passageReach))}
	}
	return span{max(around.first, 1), min(around.last, doc.Text.LineCount())}
}

func sectionAround(doc *load.Document, line int) span {
	section := span{1, doc.Text.LineCount()}
	for _, block := range doc.Markdown.Blocks {
		if block.Kind != markdown.Heading {
			continue
		}
		start := spanOf(doc, block).first
		if start > line {
			return span{section.first, start - 1}
		}
		section.first = start
	}
	return section
}

// passages writes each run of lines under what it is read under.
func (r *request) passages(heading string, lines []askedLine) {
	for len(lines) > 0 {
		first, count := lines[0], 1
		for count < len(lines) && lines[count].doc == first.doc && lines[count].line == first.line+count {
			count++
		}
		about := fmt.Sprintf(" path=%q", nameInCopy(first.doc.Path))
		if under := r.surroundings(first.doc, firstOfNote(lines[:count])); under != "" {
			about += fmt.Sprintf(" under=%q", under)
		}
		r.section(heading, "passage", about+traits(first.doc), r.numbered(lines[:count]))
		heading, lines = "", lines[count:]
	}
}

// firstOfNote returns the first line in question, or else the middle one. The context above it may be another section's.
func firstOfNote(lines []askedLine) int {
	if i := slices.IndexFunc(lines, func(l askedLine) bool { return l.mark != forContext }); i >= 0 {
		return lines[i].line
	}
	return lines[len(lines)/2].line
}

func (s *Subject) numbered(lines []askedLine) string {
	var out strings.Builder
	for _, l := range lines {
		fmt.Fprintf(&out, "%d%s|%s\n", l.line, strings.TrimSpace(string(l.mark)), display.Clip(s.show(l.doc.Path).Line(l.line), longestLine))
	}
	return out.String()
}

func unmarked(doc *load.Document, s span) []askedLine {
	lines, _ := (&lineSet{}).missing(doc, span{max(s.first, 1), min(s.last, doc.Text.LineCount())}, forContext)
	return lines
}

// surroundings gives what stands above a line, outermost first: its headings, and what introduces its list or table.
func (s *Subject) surroundings(doc *load.Document, line int) string {
	block := blockAt(doc, line)
	if block == nil {
		return ""
	}
	above := []*markdown.Block{block.Header, block.Parent, block.Lead}
	if block.Kind == markdown.Heading && spanOf(doc, block).first < line {
		above = append(above, block)
	}
	for heading := block.Heading; heading != nil; heading = heading.Heading {
		above = append(above, heading)
	}
	var texts []string
	for _, b := range slices.Backward(above) {
		if b != nil {
			texts = append(texts, display.Clip(squeeze(s.show(doc.Path).Source[b.Start:b.End]), titleLimit))
		}
	}
	return strings.Join(slices.Compact(texts), " > ")
}
