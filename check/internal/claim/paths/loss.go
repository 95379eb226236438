package paths

import (
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// This file weighs a path that was there once.

// loss looks for a place that the reference led to more directly than it now does: at the base, and then in history.
func (m *mention) loss() *claim.Loss {
	m.findLoss.Do(func() {
		if m.now.tier == anchored {
			return
		}
		if m.was = m.locationAtBase(); m.was.tier != nowhere {
			m.lost = m.page.NewLoss(m.was.path, nil)
		} else if m.was = m.locationInHistory(); m.was.tier > m.now.tier {
			m.lost = m.page.LossOf(m.was.path)
		}
	})
	return m.lost
}

func (m *mention) locationAtBase() location {
	p := m.page
	if p.Base == nil {
		return location{}
	}
	doc := p.Doc
	if old := p.AtBase(); old != nil {
		doc = old.Doc
	}
	was := p.find(search{tree: p.Base.Tree, doc: doc}, m.reference)
	// A relative reference also breaks when the file that holds it moves.
	isRelative := m.place == inLink || m.dotted
	if was.tier > m.now.tier && (isRelative || !p.Exists(was.path)) {
		return was
	}
	return location{}
}

// locationInHistory prefers, among namesakes, one that was there when the text first named it.
func (m *mention) locationInHistory() location {
	p, history := m.page, m.page.History()
	among := func(accept func(string) bool) location {
		return p.find(search{tree: history.Gone, doc: p.Doc, accept: func(gone string) bool { return !p.Exists(gone) && accept(gone) }}, m.reference)
	}
	was := among(func(string) bool { return true })
	if was.tier <= m.now.tier || was.matches == 1 && was.tier != anchored {
		return was
	}
	if named := p.WhenWritten(m.pathText()); named != nil {
		if then := among(func(gone string) bool { return history.HeldAfter(named, gone) }); then.tier > m.now.tier {
			return then
		}
	}
	return was
}

// wasExact reports whether the reference could mean only the path that was lost.
func (m *mention) wasExact() bool { return m.was.tier == anchored && m.isSpecific() }

// wasNamedBeforeLoss reports whether the text had the reference while the path was there, if on a line that was edited since.
func (m *mention) wasNamedBeforeLoss() bool {
	switch {
	case m.page.LineIsOlder(m.Spot, m.lost):
		return true
	case m.lost.Step == nil:
		old := m.page.AtBase()
		return old != nil && namesIn(old.Source)[m.name]
	}
	// In a clone without old files, the trees show only that the page is older than the loss.
	if then, _ := m.page.History().VersionAfter(m.lost.Step.Previous(), m.page.Doc.Path); m.page.Base == nil && then.Exists() && m.page.TextOf(then).Source == "" {
		return true
	}
	named := m.page.WhenWritten(m.pathText())
	return named != nil && named.Age > m.lost.Step.Age
}

var namesIn = claim.Once(func(source *claim.Source) map[string]bool {
	names := map[string]bool{}
	for _, r := range referencesIn(source) {
		names[r.name] = true
	}
	return names
})

func (m *mention) lossFault() *claim.Fault {
	if m.loss() == nil || !m.wasNamedBeforeLoss() || m.staysTrueAsEnd() && !m.wasExact() {
		return nil
	}
	// An example of naming still shows how to name a file.
	isNamingExample := m.says().Has(prose.Naming) && m.place != inLink
	isInFolderOfList := m.was.from != "" && m.was.from == m.homeOfList()
	isPinned := m.wasExact() || m.was.tier == anchored && (m.mustBeExact() || isInFolderOfList)
	mayMeanOther := !isPinned && (m.isTrueOfAnother() || m.was.matches > 1 && m.lost.Step != nil || isNamingExample)
	mayMeanOther = mayMeanOther || !isInFolderOfList && m.place != inLink && m.isNameOfASort()
	return m.lost.Fault(m.reportLoss).WeakIf(mayMeanOther || m.staysTrueAsEnd() || m.cameAfterLine())
}

// isNameOfASort reports whether a plain name may stand for any file or folder so called, of which the deleted one was just one.
func (m *mention) isNameOfASort() bool {
	if !m.isBareName() || m.under != "" || m.dotted || m.isDistinctive() || m.lost.MovedTo() != "" {
		return false
	}
	return !m.page.IsProjectGuide() || m.isFile() && len(m.page.Tree.Ending(m.name)) > 0
}

// staysTrueAsEnd reports whether an earlier move left the reference true, though only as the end of the new path.
func (m *mention) staysTrueAsEnd() bool {
	return m.lost.Step != nil && m.now.path != "" && !m.mustBeExact() && m.lost.MovedTo() == m.now.path
}

// isTrueOfAnother reports whether the reference fits something that exists, other than the lost path in its new place.
func (m *mention) isTrueOfAnother() bool {
	return m.now.tier != nowhere && (m.now.path != m.lost.MovedTo() || m.now.matches > 1)
}

// cameAfterLine reports whether the lost path was not yet there when the line was written, which then spoke of something else.
func (m *mention) cameAfterLine() bool {
	if m.lost.Step == nil {
		return false
	}
	written := m.page.LineWritten(m.Spot)
	return written != nil && written.Age > m.lost.Step.Age && !m.page.History().HeldAfter(written, m.lost.Path)
}

func (m *mention) reportLoss() claim.Report {
	moved := m.lost.MovedTo()
	report := claim.Report{MovedTo: moved, Message: m.naming(m.lost.Path) + " " + m.lost.Fate(), Suggestion: claim.Removal, Folder: m.lostFolder()}
	if moved == m.lost.Path {
		report.Message = fmt.Sprintf("`%s` no longer leads to `%s`, since this change moved the file that holds it", m.text(), moved)
	}
	if moved == "" {
		return report
	}
	report.Suggestion, report.Fixes = m.rewrite(m.was.from, moved)
	if m.now.tier != nowhere && m.now.path != moved && m.place != inLink {
		report.Fixes = nil
	}
	report.Unsure = !m.lost.IsSureMove() || !m.meansOnlyLostPath(moved) || m.isHedged() || m.leavesItsPackage(m.was.from, moved)
	return report
}

// lostFolder returns the topmost part of the lost path that is gone.
func (m *mention) lostFolder() string {
	top := m.lost.Path
	for above := tree.Parent(top); above != "" && !m.page.Exists(above); above = tree.Parent(above) {
		top = above
	}
	return top
}

// meansOnlyLostPath asks of a bare name, or the end of a path, that it be the only one that the repository ever had.
func (m *mention) meansOnlyLostPath(moved string) bool {
	if m.place == inLink || m.wasExact() {
		return true
	}
	namesakes := slices.Concat(m.page.Tree.Ending(m.name), m.earlierTree().Ending(m.name))
	hasNamesake := slices.ContainsFunc(namesakes, func(p string) bool { return p != m.lost.Path && p != moved })
	isAnyProjects := usualFolders.Has(m.name) && m.place != inDrawing || !m.page.IsProjectGuide() && !m.page.speaksOfProject()
	return !hasNamesake && !isAnyProjects
}

// earlierTree lists the files among which the lost one was found.
func (m *mention) earlierTree() *tree.Tree {
	if m.lost.Step == nil {
		return m.page.Base.Tree
	}
	return m.page.History().Gone
}

// isHedged reports whether the words around a path might make the old name the right one. A link has to work whatever they say.
func (m *mention) isHedged() bool {
	return m.place != inLink && m.says().Has(claim.Doubts|prose.Naming)
}

// naming names a reference, and the path that it meant if that says more.
func (m *mention) naming(p string) string {
	switch {
	case !m.braced && m.name != p:
		return fmt.Sprintf("`%s` (`%s`)", m.pathText(), p)
	case m.isFolder:
		return "`" + p + "/`"
	}
	return "`" + p + "`"
}
