package memory

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
)

// InForce returns a file's sentences, without those that are marked as out of date or only describe a link to a topic.
func (f *File) InForce() []prose.Statement {
	if f.Mark != "" {
		return nil
	}
	statements := slices.DeleteFunc(prose.Statements(f.Document), func(s prose.Statement) bool {
		return f.LeadsToTopic(s.Block) || f.isMarked(s.Block)
	})
	for i := range statements {
		dropLabel(&statements[i])
	}
	return statements
}

// dropLabel leaves out the "How to apply:" with which Claude Code leads the rule in a feedback memory.
func dropLabel(s *prose.Statement) {
	rest, labelled := strings.CutPrefix(s.Key, "how to apply ")
	if _, after, found := strings.Cut(s.Doc.Text.Source[s.Start:s.End], ":"); labelled && found {
		s.Key, s.Start = rest, s.End-len(strings.TrimLeft(after, "*_ \n"))
		// The reason that often stands just above it is no condition.
		if reason := strings.Index("/"+s.Setting, "/why "); reason >= 0 {
			s.Setting = s.Setting[:reason]
		}
	}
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
