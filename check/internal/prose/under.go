package prose

import (
	"slices"

	"github.com/claudevet/claudevet/check/internal/markdown"
)

// IsUnder reports whether one of some phrases heads a block: in its table's first row, its parent item, its lead-in or its two nearest headings.
func IsUnder(doc *markdown.Document, block *markdown.Block, cues Cues) bool {
	if block == nil {
		return false
	}
	above := []*markdown.Block{block.Header, block.Parent, block.Lead, block.Heading}
	if block.Heading != nil {
		above = append(above, block.Heading.Heading)
	}
	return slices.ContainsFunc(above, func(b *markdown.Block) bool { return cues.In(PlainWords(lastSentence(doc.Of(b)))) })
}

// IsInRecord reports whether a block lies in a section that tells of past changes, and so is meant to name what has gone since.
func IsInRecord(doc *markdown.Document, block *markdown.Block) bool {
	for ; block != nil; block = block.Heading {
		if block.Kind == markdown.Heading && recordCues.In(PlainWords(doc.Of(block))) {
			return true
		}
	}
	return false
}

// IsUnderBareBan reports whether a list is headed by little more than "Never", which makes each item a ban.
func IsUnderBareBan(doc *markdown.Document, block *markdown.Block) bool {
	return block != nil && slices.ContainsFunc([]*markdown.Block{block.Heading, block.Lead, block.Parent}, func(b *markdown.Block) bool {
		text := PlainWords(lastSentence(doc.Of(b)))
		return text.Count() <= 4 && banCues.In(text)
	})
}
