package paths

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/tree"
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
