package memory

import (
	"slices"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
)

// InForce returns a file's sentences, without those that are marked as out of date or only describe a link to a topic.
func (f *File) InForce() []prose.Statement {
	if f.Mark != "" {
		return nil
	}
	return slices.DeleteFunc(prose.Statements(f.Document), func(s prose.Statement) bool {
		return f.LeadsToTopic(s.Block) || f.isMarked(s.Block)
	})
}

// LeadsToTopic reports whether a block is an entry that opens with a link.
func (f *File) LeadsToTopic(b *markdown.Block) bool {
	refs := f.RefsIn(b.Start, b.End)
	return len(refs) > 0 && refs[0].Leads() && (refs[0].To != nil || refs[0].Form == Link)
}

// isMarked reports whether a block, or a heading above it, calls itself out of date.
func (f *File) isMarked(b *markdown.Block) bool {
	for ; b != nil; b = b.Heading {
		if MarkIn(f.Markdown.Of(b)) != "" {
			return true
		}
	}
	return false
}
