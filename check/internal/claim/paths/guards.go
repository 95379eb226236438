package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// usualFolders are found in any project, so a text may name one without meaning this project's.
const usualFolders vocab.Words = " src lib app docs doc test tests spec scripts bin config examples assets components utils pkg cmd internal public hooks types templates references "

// guarded gives a fault, if there is one, the first guard that applies to it. Later ones are not tried, since they may read old files.
func (m *mention) guarded(fault *claim.Fault) *claim.Fault {
	if fault == nil {
		return nil
	}
	guard := m.guardOfAbsence
	if fault.Loss != nil {
		guard = m.guardOfLoss
	}
	name, why := guard()
	return fault.Unless(name != "", name, why)
}

// guardOfLoss says that the reference resembles a removed path only by chance, or that the text does not count on it.
func (m *mention) guardOfLoss() (name, why string) {
	switch {
	case m.page.Tree.Ignored(m.lost.Path, m.isFolder) && !m.leftTheDisk():
		return "ignored-path", "git ignores that path, so it may still be on disk"
	case m.place == inLink: // it has to work whatever the words around it say
		return "", ""
	case !m.page.AboutRepository && !m.bundled && !tree.Within(m.lost.Path, m.page.Doc.Bundle):
		return "outside-bundle", "this file is for use elsewhere, and answers only for what it brings along"
	case m.startsInAnyFolder():
		return "in-code", "it stands in a sample of code or output, where a path starts from any folder"
	case m.isUnderMovedEntry():
		return "under-moved-folder", "a folder above it in the drawing, or the one that a `cd` enters, moved, and mending that mends it"
	case m.isTopOfWholeTree():
		return "own-name", "the top of a drawing is the repository itself"
	case m.fitsByChance():
		return "not-a-path", "it is more likely a route, a command or two words, and fits the end of a path by chance"
	case m.mayBeAnyProjects():
		return "any-project", "any project may have something of that name"
	case m.isSaidGone():
		return "said-gone", "the text itself says that it is gone"
	case m.says().Own.Has(prose.Quoted):
		return "quoted", "it is a part of someone's imagined words"
	case m.lost.MovedTo() != "" && m.alsoNames(m.lost.MovedTo(), func(b *markdown.Block) bool { return b == m.Block && !b.IsCode() }):
		return "names-both", "the text sets the old place against the new"
	case m.says().Has(prose.Example) && (!m.wasExact() || m.isInSample()), m.isShownInFence():
		return "example", "the text gives it as an example"
	case m.surelyMoved():
		return "", ""
	case m.written, m.template != "", m.says().Own.Has(prose.ToBeMade), m.isWorkProduct():
		return "to-be-made", "the instructions have it made or written"
	case m.says().Own.Has(prose.Banned), prose.IsUnderBareBan(m.page.Doc.Markdown, m.Block):
		return "banned", "the text forbids it"
	case !m.wasExact() && (m.isIgnored() || m.says().Own.Has(prose.Outside)):
		return "elsewhere", "it may mean an ignored file, or one outside this repository"
	}
	return "", ""
}

// guardOfAbsence says that the text holds back from saying that a path exists.
func (m *mention) guardOfAbsence() (name, why string) {
	isOwnPage := m.page.IsProjectGuide() || m.page.Doc.Type == load.Skill
	isInGuideProse := m.page.IsProjectGuide() && !m.leadsItem() && !m.InCode()
	switch says := m.says(); {
	case m.now.tier == nowhere && m.isIgnored() && !m.isLeftOutByIgnore():
		return "ignored-path", "git ignores that path, so it may be on disk"
	case m.template != "", vocab.HasPlaceholder(m.path()):
		return "placeholder", "it holds a made-up name"
	case m.place == inLink && (says.Own.Has(prose.Quoted) || says.Has(prose.Example|prose.Naming) && !isOwnPage):
		return "sample-link", "the link is part of an example or a quotation"
	case m.place == inLink:
		return "", ""
	case m.isBesideRightSpelling():
		return "counter-example", "the text sets it against the right spelling"
	case says.Own != 0:
		return "hedged", "its sentence makes it an example, a ban, an option, something to be made, or something gone or elsewhere"
	case says.Around.Has(claim.Doubts | prose.Naming), says.Around.Has(prose.ToBeMade) && !isInGuideProse:
		return "hedged-above", "the heading or lead-in above it speaks of examples, bans, or what is to be made, gone or elsewhere"
	case m.written, m.now.tier == nowhere && (m.isMadeSomewhere() || m.isShownInFence()):
		return "to-be-made", "the instructions have it made or written"
	}
	return "", ""
}

func (m *mention) startsInAnyFolder() bool {
	isSample := m.place == inSource || m.place == inListing && m.InCode()
	return isSample && !m.page.IsProjectGuide() || m.place == inSource && (m.was.tier != anchored || m.dotted)
}

func (m *mention) isInSample() bool {
	return m.InCode() && !m.page.IsProjectGuide() && m.place != asProgram && m.place != asArgument
}

func (m *mention) fitsByChance() bool {
	isWordPair := strings.Count(m.name, "/") == 1 && !m.looksLikePath() && m.place != inDrawing
	isRoute := m.rooted && (m.isBareName() || !m.looksLikePath())
	isLoneWord := m.rooted && m.isBareName() && !m.isFile()
	return ((isWordPair || isRoute) && m.was.tier != anchored || isLoneWord) && !m.isListedWithSibling()
}

// surelyMoved reports whether what the reference stood for lives on elsewhere, so that a hedge does not excuse the old name.
func (m *mention) surelyMoved() bool {
	isInventoryItem := m.lost.Path == tree.Join(m.page.Doc.Home, m.name) && m.leadsItem()
	return (m.wasExact() || isInventoryItem) && m.lost.MovedTo() != ""
}

// leftTheDisk reports whether an ignored path that git held has surely gone. Most such files are only taken out of git.
func (m *mention) leftTheDisk() bool {
	if moved := m.lost.MovedTo(); moved != "" {
		// What becomes `config.example.json` is meant to be copied back.
		return path.Base(moved) == path.Base(m.lost.Path) || vocab.IsSource(moved) && !vocab.HasPlaceholder(path.Base(moved)) && m.lost.IsSureMove()
	}
	// The rule is older than the change, and other code stays in git in spite of it.
	folder := tree.Parent(m.lost.Path)
	isCode := vocab.IsSource(m.lost.Path) && !tree.IsOutput(m.lost.Path)
	return isCode && m.lost.Step == nil && m.page.Base.Tree.Ignored(folder, true) && m.page.Tree.Stat(folder) == tree.Dir
}

// isWorkProduct reports whether the lost path was, or held only, the notes and data that work makes and removes.
func (m *mention) isWorkProduct() bool {
	if vocab.IsSource(m.name) || !m.looksLikePath() || m.lost.MovedTo() != "" {
		return false
	}
	for file := range m.earlierTree().Files(m.lost.Path) {
		if vocab.IsSource(file) {
			return false
		}
	}
	return m.isMadeSomewhere()
}

// mayBeAnyProjects is true where nothing but a common name ties the text to the lost path.
func (m *mention) mayBeAnyProjects() bool {
	isOwnText := m.page.IsProjectGuide()
	switch {
	case m.place == inDrawing:
		top, _, _ := strings.Cut(m.path(), "/")
		isUnderOtherName := !slices.Contains(strings.Split(m.lost.Path, "/"), top)
		return !isOwnText && (isUnderOtherName || usualFolders.Has(m.name)) && !m.page.tallyOf(m.Block).isMostlyTrue()
	case !m.isBareName() || m.rooted:
		return false
	case m.isFile():
		isCommon := m.was.tier != anchored && !m.isDistinctive()
		return isCommon && !isOwnText && !m.page.Doc.IsMemory() && (m.page.Doc.Type == load.SkillFile || !m.page.speaksOfProject())
	case isOwnText:
		return m.now.tier != nowhere && !m.leadsItem() && !m.entered
	}
	return m.now.tier != nowhere || usualFolders.Has(m.name)
}

func (m *mention) isSaidGone() bool {
	says := m.says()
	if says.Own.Has(prose.Dropped) {
		return true
	}
	isUnderNote := says.Around.Has(prose.Gone) && m.lost.MovedTo() == ""
	if !m.page.LineIsOlder(m.Spot, m.lost) {
		before, after := m.page.Sentence(m.Spot)
		return isUnderNote || says.Own.Has(prose.Gone) || prose.TellsOfPast(before+" "+after)
	}
	// A line that is older than the loss cannot be a note of it, though it may have been put under a heading that is.
	return isUnderNote && slices.ContainsFunc([]*markdown.Block{m.Block.Heading, m.Block.Lead, m.Block.Parent}, func(b *markdown.Block) bool {
		return b != nil && !m.page.LineIsOlder(&claim.Spot{Start: b.Start}, m.lost)
	})
}

// fenceLabels holds the first lines of a text's fences, where an example is given a file's name.
var fenceLabels = claim.Once(func(source *claim.Source) map[string]bool {
	names := map[string]bool{}
	for _, block := range source.Markdown.Blocks {
		if line, _ := source.Text.Position(block.Start); block.Kind == markdown.Fence && line > 1 {
			for name := range strings.FieldsFuncSeq(source.Text.Line(line-1), func(r rune) bool { return strings.ContainsRune("`~ #:=\"'", r) }) {
				names[path.Clean(name)] = true
			}
		}
	}
	return names
})

// isShownInFence reports whether the page holds the file itself, as an example.
func (m *mention) isShownInFence() bool {
	return m.isFile() && !strings.Contains(m.name, "/") && fenceLabels(m.page.Source)[m.name]
}

// isBesideRightSpelling reports whether the same block also has the name in the case that exists.
func (m *mention) isBesideRightSpelling() bool {
	return slices.ContainsFunc(m.neighbours(), func(other *mention) bool {
		return other.Block == m.Block && other.now.tier != nowhere && other.name != m.name && strings.EqualFold(other.name, m.name)
	})
}

// isListedWithSibling reports whether the list that holds "/name" has another such item that is a folder beside the lost one, and no skill.
func (m *mention) isListedWithSibling() bool {
	return m.isBareName() && m.leadsItem() && slices.ContainsFunc(m.neighbours(), func(other *mention) bool {
		beside := tree.Join(tree.Parent(m.lost.Path), other.name)
		inSameList := other.Block != nil && other.Block.Outer == m.Block.Outer
		return other.rooted && inSameList && m.page.Tree.Stat(beside) == tree.Dir && !m.page.Exists(beside+"/SKILL.md")
	})
}

// isTopOfWholeTree reports whether what is drawn under an entry is found without it.
func (m *mention) isTopOfWholeTree() bool {
	return m.place == inDrawing && m.under == "" && slices.ContainsFunc(m.neighbours(), func(child *mention) bool {
		return child.Block == m.Block && child.under == m.name && child.now.path == tree.Join(m.page.Doc.Home, child.name)
	})
}

func (m *mention) isUnderMovedEntry() bool {
	for folder := m.under; folder != ""; folder = tree.Parent(folder) {
		if above := m.page.entries[entry{m.Block, folder}]; above != nil && above.loss() != nil && above.loss().MovedTo() != "" {
			return true
		}
	}
	return false
}
