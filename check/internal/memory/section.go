package memory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
)

// Section is a heading and all below it.
type Section struct {
	// Heading is nil for what comes before the first one.
	Heading *markdown.Block
	// Blocks leave out the heading. Start and End bound whole lines, with it.
	Blocks     []*markdown.Block
	Start, End int
}

// HasSubsections reports whether the section holds a further heading.
func (s Section) HasSubsections() bool {
	return slices.ContainsFunc(s.Blocks, func(b *markdown.Block) bool { return b.Kind == markdown.Heading })
}

// Section returns what a heading heads.
func (f *File) Section(heading *markdown.Block) Section {
	s := Section{Heading: heading, End: len(f.Text.Source)}
	s.Start, _ = prose.Lines(f.Document, heading.Start, heading.End)
	for b := prose.Next(f.Document, heading); b != nil; b = prose.Next(f.Document, b) {
		if b.Kind == markdown.Heading && b.Level <= heading.Level {
			s.End, _ = prose.Lines(f.Document, b.Start, b.End)
			break
		}
		s.Blocks = append(s.Blocks, b)
	}
	return s
}

// Sections divides a file at its outermost headings. A first heading that heads everything is a title, and divides nothing.
// A section of more than so many lines is divided in turn.
func (f *File) Sections(mostLines int) []Section {
	blocks := f.Markdown.Blocks
	if len(blocks) > 0 && blocks[0].Kind == markdown.Heading && blocks[0].Level == 1 && f.Section(blocks[0]).End == len(f.Text.Source) {
		blocks = blocks[1:]
	}
	return f.divide(blocks, mostLines)
}

func (f *File) divide(blocks []*markdown.Block, mostLines int) []Section {
	var sections []Section
	for len(blocks) > 0 {
		var s Section
		if blocks[0].Kind == markdown.Heading {
			s = f.Section(blocks[0])
			blocks = blocks[1:]
		} else {
			n := 1
			for n < len(blocks) && blocks[n].Kind != markdown.Heading {
				n++
			}
			s.Blocks = blocks[:n]
			s.Start, s.End = prose.Lines(f.Document, blocks[0].Start, blocks[n-1].End)
		}
		blocks = blocks[len(s.Blocks):]
		if strings.Count(f.Text.Source[s.Start:s.End], "\n") > mostLines && s.HasSubsections() {
			sections = append(sections, f.divide(s.Blocks, mostLines)...)
		} else {
			sections = append(sections, s)
		}
	}
	return sections
}

// Slot is where a new entry goes in an index.
type Slot struct {
	Offset int
	// BeforeHeading is set where a blank line must follow the entry.
	BeforeHeading bool
}

// asideWords head the sections of an index that list work or the past rather than the topics.
const asideWords = " todo todos to-do to-dos next pending backlog done archive archived resolved superseded deprecated obsolete "

// Slots returns a function that finds the place for a topic's entry in an index: after the last entry, or after the last one of
// its type where the sections go by type. In an index without entries it is before the first aside, or else at the end.
func (f *File) Slots() func(topic *File) Slot {
	var last *markdown.Block
	lastOfKind, kindsUnder := map[string]*markdown.Block{}, map[*markdown.Block][]string{}
	for _, ref := range f.Refs {
		b := ref.Block
		if !b.Item || b.Parent != nil || b.Quoted || !f.LeadsToTopic(b) || f.asideOf(b) != nil {
			continue
		}
		if last = b; ref.To != nil && ref.Leads() {
			lastOfKind[ref.To.sort()] = b
			kindsUnder[b.Heading] = slices.Compact(append(kindsUnder[b.Heading], ref.To.sort()))
		}
	}
	return func(topic *File) Slot {
		if fellow := lastOfKind[topic.sort()]; fellow != nil && len(kindsUnder[fellow.Heading]) == 1 {
			return f.slotAfter(fellow)
		}
		if last != nil {
			return f.slotAfter(last)
		}
		return f.slotBeforeAsides()
	}
}

// sort is a topic's type, by its frontmatter or else its file name.
func (f *File) sort() string {
	kind, _ := f.Kind()
	return cmp.Or(kind, f.Prefix())
}

// slotAfter is the place after a top-level list item and all that is nested in it.
func (f *File) slotAfter(item *markdown.Block) Slot {
	last := item
	for b := prose.Next(f.Document, item); b != nil && b.Parent != nil; b = prose.Next(f.Document, b) {
		last = b
	}
	if last.Kind != markdown.Paragraph {
		// The end of a fence lies outside its block, so the entry goes above the item.
		start, _ := prose.Lines(f.Document, item.Start, item.End)
		return Slot{Offset: start}
	}
	_, end := prose.Lines(f.Document, last.Start, last.End)
	return Slot{Offset: end}
}

func (f *File) slotBeforeAsides() Slot {
	for _, b := range f.Markdown.Blocks {
		if b.Kind == markdown.Heading && f.asideOf(b) == b {
			start, _ := prose.Lines(f.Document, b.Start, b.End)
			return Slot{Offset: start, BeforeHeading: true}
		}
	}
	return Slot{Offset: len(f.Text.Source)}
}

// asideOf returns the heading of the aside that a block is or lies in, or nil. A title names the project, whatever its words.
func (f *File) asideOf(b *markdown.Block) *markdown.Block {
	for ; b != nil; b = b.Heading {
		if b.Kind != markdown.Heading || b.Level == 1 && b == f.Markdown.Blocks[0] {
			continue
		}
		key := prose.Key(f.Markdown.Of(b))
		if key == "to do" || anyOf(strings.Fields(key), asideWords) {
			return b
		}
	}
	return nil
}
