package paths

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Ties counts what a page says of the project itself, as against the skills and tools that are installed in it. History plays no part.
type Ties struct {
	// Found are the project's paths that it names. Missing are the paths that it names plainly and that are nowhere.
	Found, Missing int
}

// IsAboutProject asks for two paths, since a text for any project may hit on one by chance.
func (t Ties) IsAboutProject() bool { return t.Found >= 2 }

// TiesOf counts a page's ties.
var TiesOf = claim.Once(func(on *claim.Page) (t Ties) {
	seen := map[string]bool{}
	for _, m := range pageOf(on).mentions {
		if seen[m.path()] || !m.isSpecific() {
			continue
		}
		seen[m.path()] = true
		switch {
		case m.now.tier != nowhere:
			if m.isOfProject(m.now.path) {
				t.Found++
			}
		case !isPlainPlace(m.reference) || !m.looksLikePath():
		case m.isOfProject(m.locationAtBase().path), m.isDeepInProject():
			t.Found++
		default:
			t.Missing++
		}
	}
	return t
})

// TiesOverTime also counts the project's paths that a page names and that history shows to have gone.
var TiesOverTime = claim.Once(func(on *claim.Page) Ties {
	t, lost := TiesOf(on), map[string]bool{}
	for _, m := range pageOf(on).mentions {
		if m.isSpecific() && m.loss() != nil && m.wasExact() && m.isOfProject(m.lost.Path) {
			lost[m.lost.Path] = true
		}
	}
	t.Found += len(lost)
	return t
})

// isOfProject is false for a path in a tool's hidden folder or the page's own skill, and for one that any project has.
func (m *mention) isOfProject(p string) bool {
	doc := m.page.Doc
	top, below, _ := strings.Cut(strings.TrimPrefix(p, doc.Home+"/"), "/")
	switch {
	case p == "", doc.Bundle != "" && tree.Within(p, doc.Bundle):
		return false
	case strings.HasPrefix(top, ".") && top != ".github", strings.HasPrefix(top, "_"):
		return false
	}
	isUsual := below == "" && !m.isFile() || usualFolders.Has(below) || below == "workflows"
	return !isUsual && strings.Contains(m.path(), "/")
}

// isDeepInProject reports whether two of a missing path's folders exist, which is no chance.
func (m *mention) isDeepInProject() bool {
	g := m.deepestFolder()
	return g.depth >= 2 && m.isOfProject(g.folder)
}

// isBorrowed reports whether a skill, command or subagent that names nothing of this project misses a file that is not its own.
// An installer leaves out the rest of the repository that such a text was written for.
func (m *mention) isBorrowed(g gap) bool {
	doc := m.page.Doc
	isOwnFile := m.bundled || doc.Bundle != "" && tree.Within(g.full, doc.Bundle)
	isCopyable := !m.page.IsProjectGuide() && !doc.IsMemory() && m.page.AboutRepository
	return isCopyable && !isOwnFile && TiesOf(m.page.Page).Found == 0
}

// speaksOfProject reports whether the page names a path of the project, or several that are there.
func (p *page) speaksOfProject() bool {
	return TiesOf(p.Page).Found > 0 || p.tallyOf(nil).isMostlyTrue()
}

// tally is how many paths exist, and how many do not.
type tally struct{ found, missing int }

func (t tally) isMostlyTrue() bool { return t.found >= 3 && t.found >= 2*t.missing }

// tallyOf counts the entries of a drawing, a list or a table, and for nil the document's paths of more than one name.
func (p *page) tallyOf(block *markdown.Block) tally { return p.tallies()[block] }

func (p *page) count() map[*markdown.Block]tally {
	tallies, seen := map[*markdown.Block]tally{}, map[string]bool{}
	for _, m := range p.mentions {
		if m.place == inSpan && m.leadsItem() {
			tallies[m.Block.Outer] = tallies[m.Block.Outer].with(m, true)
		}
		switch {
		case m.place == inDrawing:
			tallies[m.Block], seen[m.name] = tallies[m.Block].with(m, true), true
		case isPlainPlace(m.reference) && m.looksLikePath() && strings.Contains(m.name, "/") && !seen[m.name]:
			tallies[nil], seen[m.name] = tallies[nil].with(m, !p.IsProjectGuide()), true
		}
	}
	return tallies
}

// with counts a mention. Unless strict, a missing path counts only if it plainly speaks of this tree.
func (t tally) with(m *mention, strict bool) tally {
	bundle := m.page.Doc.Bundle
	switch {
	case m.now.tier != nowhere:
		// A skill's own files exist wherever it was copied to.
		if bundle == "" || !tree.Within(m.now.path, bundle) {
			t.found++
		}
	case vocab.HasPlaceholder(m.path()) || m.isIgnored():
	case strict || m.deepestFolder().depth > 0 && !tree.IsOutput(m.name) && m.says().Own == 0:
		t.missing++
	}
	return t
}

// AreMostlyTrue reports whether a page names several paths of this tree, and few that it lacks.
func AreMostlyTrue(on *claim.Page) bool { return pageOf(on).tallyOf(nil).isMostlyTrue() }

// IsAboutThisTree reports whether a page is about this repository, rather than copied from another or written for any.
// The more folders of a missing path exist, the less else it takes.
func IsAboutThisTree(on *claim.Page, folders int) bool {
	t := pageOf(on).tallyOf(nil)
	aThirdExists := t.found*2 >= t.missing
	switch {
	case on.IsProjectGuide():
		return t.missing <= 3 || aThirdExists || folders >= 2
	case folders >= 3:
		return true
	case folders == 2:
		return t.found >= 2 && aThirdExists
	}
	return t.found >= 2 && t.found > t.missing
}

// HasLocalLinks is false for a page that was copied out of another project's manual, links and all.
func HasLocalLinks(on *claim.Page) bool {
	return on.Doc.Type != load.SkillFile && on.Doc.Type != load.Included || mostLinksLead(on)
}

var mostLinksLead = claim.Once(func(on *claim.Page) bool {
	lead := 0
	for _, m := range pageOf(on).mentions {
		if m.place == inLink && m.now.tier != nowhere {
			lead++
		} else if m.place == inLink {
			lead--
		}
	}
	return lead > 0
})
