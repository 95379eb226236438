package paths

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file weighs a path by its absence alone. Nearly all such are no claims at all, so every doubt keeps it quiet.

// absenceFault returns the evidence against a path that leads nowhere, or else why there is none.
// Only a link that is dead, or a whole path in another case, is a parsed fact.
func (m *mention) absenceFault() (fault *claim.Fault, doubt string) {
	if other, from := m.inOtherCase(); other != "" {
		fault = &claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return m.reportCase(other, from) }}
		return fault.WeakIf(!m.isSpecific()), ""
	}
	g := m.deepestFolder()
	doubt = m.doubtAbout(g)
	if doubt != "" && !m.isWrittenFromMemory() {
		return nil, doubt
	}
	fault = &claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return m.reportGap(g) }}
	return fault.WeakIf(m.place != inLink || doubt != ""), doubt
}

// isWrittenFromMemory is true for a whole path that had gone when it was written.
// History must not make a finding new, or a shallow clone would give another verdict.
func (m *mention) isWrittenFromMemory() bool {
	if m.loss() == nil || !m.wasExact() || !isPlainPlace(m.reference) || !m.page.AboutRepository || m.wasNamedBeforeLoss() {
		return false
	}
	return m.lost.Step == nil || m.page.Base == nil || m.page.LineIsOlder(m.Spot, nil)
}

// inOtherCase finds the path that exists only in another case, and so only on some disks, and the folder that the name starts in.
func (m *mention) inOtherCase() (other, from string) {
	// A bare word in another case is most often a product's name.
	isNamedFile := vocab.LooksLikeFile(m.name) && (m.place == inLink || m.place == inSpan && m.page.IsProjectGuide())
	if m.place == inSource || !strings.Contains(m.path(), "/") && !isNamedFile {
		return "", ""
	}
	for _, base := range bases(m.page.Doc, m.reference) {
		if other := m.page.Tree.OtherCase(tree.Join(base, m.path())); other != "" {
			return other, tree.Join(base, m.under)
		}
	}
	return "", ""
}

func (m *mention) reportCase(other, from string) claim.Report {
	report := claim.Report{MovedTo: other, Message: fmt.Sprintf("`%s` differs in case from `%s`, so it is not found on Linux", m.text(), other)}
	report.Suggestion, report.Fixes = m.rewrite(from, other)
	report.Unsure = !m.isSpecific() || m.isHedged()
	return report
}

func (m *mention) reportGap(g gap) claim.Report {
	report := claim.Report{Suggestion: "correct the path, or remove the reference"}
	fromRoot := withoutDots(m.name)
	switch {
	case m.place == inLink && m.dotted && strings.Contains(fromRoot, "/") && m.page.Exists(fromRoot):
		report.Message = fmt.Sprintf("`%s` leads to `%s`, which does not exist; the link climbs the wrong number of folders to reach `%s`", m.text(), g.full, fromRoot)
		report.Suggestion, report.Fixes = m.rewrite(tree.Parent(m.page.Doc.Path), fromRoot)
	case m.loss() != nil && (m.lost.Path == g.full || m.wasExact()):
		// The line is newer than the loss, so history only adds to the message.
		report = m.reportLoss()
		report.Unsure = true
	case g.folder == "" || !strings.Contains(m.path(), "/") && m.place != inLink:
		report.Message = m.naming(m.name) + " does not exist"
	default:
		missing, _, _ := strings.Cut(g.rest(), "/")
		report.Message = fmt.Sprintf("%s does not exist: `%s/` holds no `%s`", m.naming(g.full), g.folder, missing)
	}
	if near := m.nearMatch(g); near != "" && report.MovedTo == "" && report.Fixes == nil {
		report.Suggestion = fmt.Sprintf("if `%s` is meant, write that; else remove the reference", near)
	}
	if m.isBorrowed(g) {
		report.Installed = "without a reference to any file of this project"
	}
	return report
}

// gap is how much of a missing path exists.
type gap struct {
	// folder is the part of full that exists, and depth how many of the written names it holds. Full is "" if no base will do.
	folder, full string
	depth        int
}

// rest is the part of the path that is missing.
func (g gap) rest() string { return strings.TrimPrefix(g.full[len(g.folder):], "/") }

// onlyLastName reports whether all the folders exist.
func (g gap) onlyLastName() bool { return tree.Parent(g.full) == g.folder }

// deepestFolder finds the base from which most of the path exists.
func (m *mention) deepestFolder() gap {
	best := gap{depth: -1}
	for _, base := range bases(m.page.Doc, m.reference) {
		p := tree.Join(base, m.path())
		if p == ".." || strings.HasPrefix(p, "../") {
			continue
		}
		existing, n := tree.Parent(p), strings.Count(withoutDots(tree.Join(m.path())), "/")
		for ; existing != "" && existing != "/" && !m.page.Exists(existing); n-- {
			existing = tree.Parent(existing)
		}
		if _, kind := m.page.Tree.Resolve(existing); kind == tree.Dir && max(n, 0) > best.depth {
			best = gap{existing, p, max(n, 0)}
		}
	}
	return best
}

// isPlainPlace is false where much else looks like a path.
func isPlainPlace(r *reference) bool {
	return r.place != inListing && r.place != inSource && (r.place != inProse || r.looksLikePath())
}

// unless returns a doubt, or "" if a condition lifts it.
func unless(lifted bool, doubt string) string {
	if lifted {
		return ""
	}
	return doubt
}

// doubtAbout says why the path's absence alone is no evidence, or returns "" if it is firmly anchored in a folder that exists.
func (m *mention) doubtAbout(g gap) string {
	doc := m.page.Doc
	inOwnBundle := doc.Bundle != "" && !doc.IsMemory() && tree.Within(g.folder, doc.Bundle) && g.depth > 0
	switch {
	case !isPlainPlace(m.reference):
		return "it stands in code or a listing, where much else looks like a path"
	case m.rooted && m.place != inLink:
		return "it starts with a slash, as a route or a path on another machine does"
	case g.full == "":
		return "it leads out of the repository"
	case tree.IsOutput(g.rest()), strings.Contains(g.full, "/agent-memory") && !doc.IsMemory():
		return "it lies in a folder that builds and tools make"
	case m.place == inLink:
		return m.doubtAboutLink(g)
	case m.isOwnScript(g) && g.depth > 0, m.isScriptOfUserSkill(), m.page.IsProjectGuide() && m.page.AboutRepository && m.nearMatch(g) != "":
		return ""
	case m.bundled:
		return unless(doc.Bundle != "" && m.isFile(), "it is no file of a skill's own")
	case inOwnBundle:
		return unless(m.isFile() && g.onlyLastName() && doc.Type == load.Skill, "it may be a folder of the project that the skill is used in")
	case !m.page.AboutRepository, strings.HasPrefix(m.name, "../") && g.depth < 2:
		return "it may lie in another repository"
	case m.isFile() && m.End > m.pathEnd && !m.page.IsProjectGuide() && !doc.IsMemory():
		return "a skill or subagent gives line numbers in its samples of output"
	case m.place == inDrawing:
		return unless(g.depth > 0 && g.onlyLastName() && m.page.tallyOf(m.Block).isMostlyTrue(), "too little of the drawing around it exists")
	case g.depth == 0:
		return m.doubtWithoutFolder(g)
	}
	return m.doubtInFolder(g)
}

func (m *mention) doubtAboutLink(g gap) string {
	switch {
	case !m.isFile() && (!m.isFolder || g.depth == 0):
		return "without an extension it may be a page of a site"
	case m.rooted && (g.depth == 0 || !vocab.IsProse(m.name)):
		return "from the top it may be an asset of a site"
	}
	return unless(g.onlyLastName() && g.depth > 0 || HasLocalLinks(m.page.Page), "most links of this file are dead, as in a page copied from another manual")
}

func (m *mention) doubtWithoutFolder(g gap) string {
	if m.place == inSpan && !strings.Contains(m.name, "/") {
		// A bare name is as firm as the inventory that it stands in.
		isListed := m.page.IsProjectGuide() && m.leadsItem() && (vocab.IsSource(m.name) || m.isFolder)
		return unless(isListed && m.page.tallyOf(m.Block.Outer).isMostlyTrue(), "a bare name may be any project's")
	}
	// A script is run by its whole path, so its name alone is firm if it is no name that anyone might choose.
	isOwnScript := m.place == asProgram && m.under == "" && vocab.IsSource(m.name) && m.isDistinctive()
	return unless(isOwnScript && g.onlyLastName() && m.page.IsProjectGuide() && IsAboutThisTree(m.page.Page, 1), "not even its first folder exists")
}

func (m *mention) doubtInFolder(g gap) string {
	mayBeCode := g.depth < 2 || m.place == asArgument || vocab.IsUpper(path.Base(m.name)[0])
	switch {
	case !m.looksLikePath() && mayBeCode:
		return "without an extension or a trailing slash it may be a module, a branch or a route"
	case g.depth < 2 && tree.IsOutput(g.folder):
		return "it lies in a folder that builds and tools fill"
	case vocab.IsData(m.name) && (!g.onlyLastName() || !m.hasSiblingOfItsType(g.folder)):
		return "a program may write such a file"
	case !g.onlyLastName() && g.depth < 2 && !AreMostlyTrue(m.page.Page):
		return "only its first folder exists"
	}
	return unless(IsAboutThisTree(m.page.Page, g.depth), "so many paths of this file are missing that it may be about another repository")
}

func (m *mention) hasSiblingOfItsType(folder string) bool {
	return slices.ContainsFunc(m.page.Tree.List(folder), func(name string) bool {
		return name[0] != '.' && vocab.Extension(name) == vocab.Extension(m.name)
	})
}

// isOwnScript reports whether a skill runs a script by a path into its own folder.
func (m *mention) isOwnScript(g gap) bool {
	doc := m.page.Doc
	return doc.Type == load.Skill && m.place == asProgram && vocab.IsSource(m.name) && tree.Within(g.full, doc.Bundle) && m.under == ""
}

// isLeftOutByIgnore reports whether the rule that would ignore a skill's script covers the skill too, which git holds all the same.
// The script was then never committed, and no clone has it.
func (m *mention) isLeftOutByIgnore() bool {
	t, skill := m.page.Tree, m.page.Doc.Path
	return m.isOwnScript(m.deepestFolder()) && t.Tracked(skill) && t.Ignored(skill, false)
}

// isScriptOfUserSkill reports whether one of the user's own skills names a script where skills keep theirs.
func (m *mention) isScriptOfUserSkill() bool {
	return m.page.Doc.User && m.page.Doc.Type == load.Skill && vocab.IsSource(m.name) && path.Dir(m.path()) == "scripts"
}
