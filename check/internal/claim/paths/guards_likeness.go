package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

type guard = claim.Guard[*mention]

// againstLoss makes a guard that overrules a recorded removal.
func againstLoss(name, why string, applies func(*mention) bool) guard {
	return guard{Name: name, Why: why, UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*mention]) bool { return c.Loss != nil && applies(c.Claim) }}
}

// usualFolders are found in any project, so a text may name one without meaning this project's.
const usualFolders vocab.Words = " src lib app docs doc test tests spec scripts bin config examples assets components utils pkg cmd internal public hooks types templates references "

// likenessGuards rule out the removed paths that a reference resembles only by chance.
var likenessGuards = []guard{
	againstLoss("outside-bundle", "this file is for use elsewhere, and answers only for what it brings along", func(m *mention) bool {
		return !m.page.AboutRepository && m.place != inLink && !m.bundled && !tree.Within(m.lost.Path, m.page.Doc.Bundle)
	}),
	againstLoss("ignored-path", "git ignores that path, so it may still be on disk", func(m *mention) bool {
		return m.page.Tree.Ignored(m.lost.Path, m.isFolder) && !m.leftTheDisk()
	}),
	againstLoss("in-source-code", "in source code a path starts from a folder that the text does not give", func(m *mention) bool {
		return m.place == inSource && (m.was.tier != anchored || m.dotted)
	}),
	againstLoss("sample-output", "such a block shows what a skill or subagent prints", func(m *mention) bool {
		return (m.place == inSource || m.place == inListing) && m.InCode() && !m.page.IsProjectGuide()
	}),
	againstLoss("under-moved-folder", "a folder above it in the drawing, or the one that a `cd` enters, moved, and mending that mends it", (*mention).isUnderMovedEntry),
	againstLoss("sample-drawing", "any project has such a folder, and little else of the drawing exists", func(m *mention) bool {
		return m.place == inDrawing && !m.page.IsProjectGuide() && usualFolders.Has(m.name) && !m.page.tallyOf(m.Block).isMostlyTrue()
	}),
	againstLoss("route", "a lone name after a slash is more often a route or a command", func(m *mention) bool {
		isFileAtTop := m.was.tier == anchored && m.isFile()
		return m.isBareName() && m.rooted && !isFileAtTop && !m.isListedWithSibling()
	}),
	againstLoss("route", "after a slash, only a whole path is more than a route", func(m *mention) bool {
		return m.rooted && m.place != inLink && !m.looksLikePath() && m.isSpecific() && m.was.tier != anchored
	}),
	againstLoss("ordinary-folder", "a bare folder name may mean another folder of that name", func(m *mention) bool {
		return m.isBareName() && !m.rooted && !vocab.LooksLikeFile(m.name) && !m.meansOwnFolder()
	}),
	againstLoss("foreign-manual", "a skill's reference file is often another project's manual", func(m *mention) bool {
		return m.isLooseFileName() && m.page.Doc.Type == load.SkillFile
	}),
	againstLoss("ambiguous-name", "several files of that name were removed over time", func(m *mention) bool {
		return m.isLooseFileName() && m.was.matches > 1 && m.lost.Step != nil && !m.allWentAtOnce()
	}),
	againstLoss("two-words", "two words with a slash between them fit the end of a path only by chance", func(m *mention) bool {
		isWordPair := m.isSpecific() && !m.looksLikePath() && strings.Count(m.name, "/") < 2
		return isWordPair && m.was.tier != anchored && m.place != inLink && m.place != inDrawing
	}),
}

// leftTheDisk reports whether an ignored path that git held has surely gone. Most such files are only taken out of git.
func (m *mention) leftTheDisk() bool {
	if moved := m.lost.MovedTo(); moved != "" {
		// What becomes `config.example.json` is meant to be copied back.
		return path.Base(moved) == path.Base(m.lost.Path) || vocab.IsSource(moved) && !vocab.HasPlaceholder(path.Base(moved)) && m.isSameThing(moved)
	}
	if m.lost.Step != nil || !vocab.IsSource(m.lost.Path) || tree.IsOutput(m.lost.Path) {
		return false
	}
	// The rule is older than the change, and other files stay in git in spite of it.
	folder := tree.Parent(m.lost.Path)
	return m.page.Base.Tree.Ignored(m.lost.Path, false) && m.page.Tree.Ignored(folder, true) && m.page.Tree.Stat(folder) == tree.Dir
}

// allWentAtOnce reports whether one step removed every file of the name.
func (m *mention) allWentAtOnce() bool {
	history := m.page.History()
	return m.now.tier == nowhere && !slices.ContainsFunc(history.Gone.Ending(m.name), func(p string) bool { return history.Removal(p) != m.lost.Step })
}

func (m *mention) isBareName() bool { return !m.isSpecific() && m.place != inDrawing }

// isLooseFileName is true for a bare file name that nothing ties to the folder in which it was found.
func (m *mention) isLooseFileName() bool {
	return m.isBareName() && !m.rooted && vocab.LooksLikeFile(m.name) && m.was.tier != anchored
}

func (m *mention) meansOwnFolder() bool {
	isOnlyOne := m.now.tier == nowhere
	if m.page.IsProjectGuide() {
		return isOnlyOne || m.leadsItem() || m.entered && m.was.tier == anchored
	}
	return isOnlyOne && !usualFolders.Has(m.name)
}

// isListedWithSibling reports whether the list that holds "/name" has another such item that is a folder beside the lost one.
func (m *mention) isListedWithSibling() bool {
	return slices.ContainsFunc(m.neighbours(), func(other *mention) bool {
		inSameList := other.Block != nil && other.Block.Outer == m.Block.Outer
		return other.rooted && inSameList && m.page.Tree.Stat(tree.Join(tree.Parent(m.lost.Path), other.name)) == tree.Dir
	})
}

func (m *mention) isUnderMovedEntry() bool {
	if m.place != inDrawing && m.under != "" {
		return slices.ContainsFunc(m.neighbours(), func(cd *mention) bool {
			return cd.entered && cd.Block == m.Block && tree.Join(cd.path()) == m.under && cd.loss() != nil && cd.loss().MovedTo() != ""
		})
	}
	for folder := m.under; folder != ""; folder = tree.Parent(folder) {
		if above := m.page.drawn[drawnKey{m.Block, folder}]; above != nil && above.loss() != nil && above.loss().MovedTo() != "" {
			return true
		}
	}
	return false
}
