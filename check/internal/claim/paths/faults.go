package paths

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

func (m *mention) reportLoss() claim.Report {
	moved := m.lost.MovedTo()
	report := claim.Report{MovedTo: moved, Message: m.naming(m.lost.Path) + " " + m.lost.Fate(), Suggestion: claim.Removal, Folder: m.lostFolder()}
	if moved == m.lost.Path {
		report.Message = fmt.Sprintf("`%s` no longer leads to `%s`, since this change moved the file that holds it", m.text(), moved)
	}
	if moved != "" {
		report.Suggestion, report.Fixes = m.rewrite(m.was.from, moved)
		report.Unsure = !m.isSureMove(moved) || m.leavesItsPackage(m.was.from, moved)
	}
	report.Low = m.staysTrueAsEnd() || m.says().Has(prose.Naming) && !m.wasExact() && m.place != inLink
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

// isEmptiedPattern reports whether the change took away a pattern's last matches.
func (m *mention) isEmptiedPattern() bool {
	p, folder := m.page, m.now.path
	// Plans and notes come and go.
	if m.glob == "" || vocab.IsProse(m.glob) || strings.Count(m.glob, "{") > 2 {
		return false
	}
	if p.Base == nil || m.now.tier != anchored || !p.Change.Removed(folder) {
		return false
	}
	matchesIn := func(t *tree.Tree) bool {
		for file := range t.Files(folder) {
			if doublestar.MatchUnvalidated(strings.TrimSuffix(m.glob, "/")+"{,/**}", file[len(folder)+1:]) {
				return true
			}
		}
		return false
	}
	return !matchesIn(p.Tree) && matchesIn(p.Base.Tree) && m.isStatedPlainly() && p.SaidAtBase(m.text())
}

func (m *mention) reportEmptiedPattern() claim.Report {
	return claim.Report{
		Subject:    m.Subject + "/" + m.glob,
		Message:    fmt.Sprintf("`%s` matches nothing after this change", m.text()),
		Suggestion: "write a pattern that matches the files as they now are, or remove it",
	}
}

func (m *mention) reportGap(g gap) claim.Report {
	report := claim.Report{Suggestion: "correct the path, or remove the reference"}
	if m.isBorrowed(g) {
		report.Installed = "without a reference to any file of this project"
	}
	fromRoot := withoutDots(m.name)
	climbsWrongly := m.place == inLink && m.dotted && strings.Contains(fromRoot, "/") && m.page.Exists(fromRoot)
	switch {
	case climbsWrongly:
		report.Message = fmt.Sprintf("`%s` leads to `%s`, which does not exist; the link climbs the wrong number of folders to reach `%s`", m.text(), g.full, fromRoot)
		report.Suggestion, report.Fixes = m.rewrite(tree.Parent(m.page.Doc.Path), fromRoot)
	case m.loss() != nil && m.lost.Path == g.full:
		// The line is newer than the loss, so history only adds to the message.
		lost := m.reportLoss()
		report.Message, report.Suggestion, report.MovedTo, report.Fixes, report.Unsure = lost.Message, lost.Suggestion, lost.MovedTo, lost.Fixes, true
	case g.folder == "" || !strings.Contains(m.path(), "/") && m.place != inLink:
		report.Message = m.naming(m.name) + " does not exist"
	default:
		missing, _, _ := strings.Cut(g.rest(), "/")
		report.Message = fmt.Sprintf("%s does not exist: `%s/` holds no `%s`", m.naming(g.full), g.folder, missing)
	}
	return report
}
