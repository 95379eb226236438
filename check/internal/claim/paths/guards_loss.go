package paths

import (
	"path"
	"slices"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// againstLossInText makes a guard that goes by the words around a path. A link has to work whatever they say.
func againstLossInText(name, why string, applies func(*mention) bool) guard {
	return againstLoss(name, why, func(m *mention) bool { return m.place != inLink && applies(m) })
}

// lossGuards say that the text does not count on the path that was removed.
var lossGuards = []guard{
	againstLoss("written-later", "the line was written after that, and may never have meant it", (*mention).isWrittenLater),
	againstLossInText("said-gone", "the text itself says that it is gone", (*mention).isSaidGone),
	againstLossInText("quoted", "it is a part of someone's imagined words", func(m *mention) bool { return m.says().Own.Has(prose.Quoted) }),
	againstLossInText("names-both", "the text sets the old place against the new", func(m *mention) bool {
		return m.lost.MovedTo() != "" && m.alsoNames(m.lost.MovedTo(), func(b *markdown.Block) bool { return b == m.Block && !b.IsCode() })
	}),
	againstLossInText("still-leads-there", "it still leads there as the end of a path, and may always have been meant so", func(m *mention) bool {
		return m.staysTrueAsEnd() && (!m.wasExact() || !m.page.SaidBefore(m.lost, m.pathText()))
	}),
	againstLossInText("example", "the text gives it as an example", func(m *mention) bool {
		isInSample := m.InCode() && !m.page.IsProjectGuide() && m.place != asProgram && m.place != asArgument
		return m.says().Has(prose.Example) && (!m.wasExact() || isInSample)
	}),
	againstLossInText("to-be-made", "the text has it made or written", func(m *mention) bool {
		return (m.written || m.template != "" || m.says().Own.Has(prose.ToBeMade)) && !m.surelyMoved()
	}),
	againstLossInText("banned", "the text forbids it", func(m *mention) bool {
		isUnderBan := m.says().Around.Has(prose.Banned) && prose.IsUnderBareBan(m.page.Doc.Markdown, m.Block)
		return (m.says().Own.Has(prose.Banned) || isUnderBan) && !m.surelyMoved()
	}),
	againstLossInText("elsewhere", "it may mean an ignored file, or one outside this repository", func(m *mention) bool {
		return !m.wasExact() && (m.isIgnored() || m.says().Own.Has(prose.Outside)) && !m.surelyMoved()
	}),
	againstLossInText("optional", "the text leaves open whether it exists", func(m *mention) bool {
		return !m.wasExact() && m.says().Own.Has(prose.Maybe) && !vocab.IsSource(m.name) && m.lost.MovedTo() == ""
	}),
	againstLossInText("comes-and-goes", "the instructions have such files made, so work removes them too", func(m *mention) bool {
		hasNewPlace := m.was.tier == anchored && m.lost.MovedTo() != ""
		isWorkProduct := vocab.IsProse(m.name) || vocab.IsData(m.name) || m.isFolder && m.heldOnlyProse()
		return isWorkProduct && !hasNewPlace && m.isMadeSomewhere() && !m.surelyMoved()
	}),
}

// wasExact reports whether the reference could mean only the path that was lost.
func (m *mention) wasExact() bool { return m.was.tier == anchored && m.isSpecific() }

// surelyMoved reports whether what the reference stood for lives on elsewhere, so that a hedge does not excuse the old name.
func (m *mention) surelyMoved() bool {
	isInventoryItem := m.lost.Path == tree.Join(m.page.Doc.Home, m.name) && m.leadsItem()
	return (m.wasExact() || isInventoryItem) && m.lost.MovedTo() != ""
}

func (m *mention) isWrittenLater() bool {
	if m.page.SaidBefore(m.lost, m.pathText()) || m.page.MayBeOlder(m.lost) {
		return false
	}
	// People do write a whole path from memory after it has gone.
	isWholePath := m.wasExact() && m.now.tier == nowhere && isPlainPlace(m.reference)
	return !isWholePath || !m.isStatedPlainly()
}

func (m *mention) isSaidGone() bool {
	switch says := m.says(); {
	case says.Own.Has(prose.Dropped):
		return true
	case !says.Has(prose.Gone) && !m.tellsOfPast():
		return false
	case m.page.SaidBefore(m.lost, m.page.LineAt(m.Spot)):
		// A line that is older than the loss cannot be a note of it, though it may have been put under a heading that is.
		return says.Around.Has(prose.Gone) && m.lost.MovedTo() == "" && !m.isUnderOlderHeading()
	default:
		return says.Own.Has(prose.Gone) || m.tellsOfPast() || m.lost.MovedTo() == ""
	}
}

func (m *mention) tellsOfPast() bool {
	before, after := m.page.Sentence(m.Spot)
	return prose.TellsOfPast(before + " " + after)
}

// isUnderOlderHeading reports whether the heading and the lead-in above a mention were there before the loss too.
func (m *mention) isUnderOlderHeading() bool {
	return m.Block != nil && !slices.ContainsFunc([]*markdown.Block{m.Block.Heading, m.Block.Lead, m.Block.Parent}, func(b *markdown.Block) bool {
		return b != nil && !m.page.SaidBefore(m.lost, m.page.Doc.Markdown.Of(b))
	})
}

func (m *mention) heldOnlyProse() bool {
	for file := range m.earlierTree().Files(m.lost.Path) {
		if !vocab.IsProse(file) && path.Base(file)[0] != '.' {
			return false
		}
	}
	return true
}
