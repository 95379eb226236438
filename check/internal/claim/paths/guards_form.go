package paths

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

const (
	headerExtensions vocab.Words = " h hh hpp hxx "
	// dependencyFolders hold copies of other projects.
	dependencyFolders vocab.Words = " vendor vendored third_party third-party thirdparty 3rdparty external extern deps node_modules "
)

// formGuards rule out what has the form of a path and is something else.
var formGuards = []guard{
	{Name: "ignore-pattern", Why: "it stands among patterns of files to ignore", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*mention]) bool {
		return c.Claim.isAmongIgnorePatterns()
	}},
	{Name: "counter-example", Why: "the text sets it against the right spelling", UpTo: claim.Unlisted, Applies: func(c claim.Case[*mention]) bool {
		return c.Claim.isBesideRightSpelling()
	}},
	{Name: "foreign-header", Why: "a header's path starts in any folder on the include path", UpTo: claim.Plausible, Applies: func(c claim.Case[*mention]) bool {
		return c.Claim.mayBeForeignHeader()
	}},
	againstLoss("dependency", "that was a copy of a dependency, whose files may now come from elsewhere", func(m *mention) bool {
		return m.was.tier != anchored && dependencyFolders.NamePartOf(m.was.from)
	}),
	againstLoss("own-name", "the top of a drawing is the repository itself", (*mention).isTopOfWholeTree),
	againstLoss("sample-drawing", "the drawing has another project's name at its top, and little of it exists", func(m *mention) bool {
		if m.place != inDrawing || m.page.IsProjectGuide() {
			return false
		}
		top, _, _ := strings.Cut(m.under, "/")
		isBelowOtherTop := top != "" && !slices.Contains(strings.Split(m.lost.Path, "/"), top)
		t := m.page.tallyOf(m.Block)
		return isBelowOtherTop && t.found < t.missing
	}),
	againstLoss("kind-of-file", "it means any file of that name", (*mention).meansAnyOfItsName),
	againstLoss("generic-name", "any project may have a file of that name, and this text names no other file of this one", func(m *mention) bool {
		isDistinctive := len(vocab.SplitName(m.name)) > 1
		return m.isLooseFileName() && !m.page.IsProjectGuide() && !m.page.Doc.IsMemory() && !isDistinctive && !m.page.speaksOfProject()
	}),
}

// isAmongIgnorePatterns goes by the company that a folder keeps: patterns such as `*.log`, and what builds make.
func (m *mention) isAmongIgnorePatterns() bool {
	if m.place != inSpan || !m.isFolder || m.leadsItem() && !tree.IsOutput(m.name) {
		return false
	}
	hasPattern, hasOutput := false, false
	for _, span := range m.Block.Spans {
		if text := m.page.Doc.Markdown.In(span); span.Kind == markdown.Code && span.Start > m.Start-longestPath && span.Start < m.End+longestPath {
			extension, isPattern := strings.CutPrefix(text, "*.")
			hasPattern = hasPattern || isPattern && !vocab.IsSource(text) && !vocab.IsProse(text) && !strings.Contains(extension, ".")
			hasOutput = hasOutput || tree.IsOutput(text)
		}
	}
	return hasPattern && hasOutput
}

// isBesideRightSpelling reports whether the same sentence or row also has the name in the case that exists.
func (m *mention) isBesideRightSpelling() bool {
	before, after := m.page.Sentence(m.Spot)
	return m.place != inLink && slices.ContainsFunc(m.neighbours(), func(other *mention) bool {
		isBeside := m.Start-len(before) <= other.Start && other.End <= m.End+len(after)
		return isBeside && other.place != inLink && other.name != m.name && tree.Fold(other.name) == tree.Fold(m.name)
	})
}

// mayBeForeignHeader is true for a header whose folder holds none of the project's own.
func (m *mention) mayBeForeignHeader() bool {
	if !headerExtensions.Has(vocab.Extension(m.name)) || m.place == inLink {
		return false
	}
	g := m.deepestFolder()
	before, _ := m.page.Sentence(m.Spot)
	return strings.Contains(before, "#include") || g.depth < 2 && (!g.onlyLastName() || !m.hasSiblingOfItsType(g.folder))
}

// isTopOfWholeTree reports whether what is drawn under an entry is found without it.
func (m *mention) isTopOfWholeTree() bool {
	return m.place == inDrawing && m.under == "" && slices.ContainsFunc(m.neighbours(), func(child *mention) bool {
		return child.Block == m.Block && child.under == m.name && child.now.path == tree.Join(m.page.Doc.Home, child.name)
	})
}

// meansAnyOfItsName is true for "each `index.ts`", and for "a `SKILL.md`" where there are others or the text may be about any project.
func (m *mention) meansAnyOfItsName() bool {
	if !m.isBareName() || m.Block == nil {
		return false
	}
	before, _ := m.page.Sentence(m.Spot)
	last := prose.PlainWords(before).Last(2)
	hasNamesakes := m.now.tier != nowhere
	return prose.EveryCues.In(last) && (hasNamesakes || m.lost.Step != nil) ||
		prose.ArticleCues.In(last.Last(1)) && (hasNamesakes || !m.page.IsProjectGuide())
}

// speaksOfProject reports whether the page names a path of the project, or a file that is there and whose name is the project's own.
func (p *page) speaksOfProject() bool {
	return TiesOf(p.Page).Found > 0 || p.tallyOf(nil).isMostlyTrue()
}
