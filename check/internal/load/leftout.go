package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

const inVendoredFolder, inFixtureFolder = "in a vendored folder", "in a fixture folder"

// isVendored is for a file that loads all the same, by a link or an import. Its references are to another repository.
func isVendored(resolved string) bool {
	return !tree.IsAbs(resolved) && tree.IsVendored(tree.Parent(resolved))
}

// reasonToLeaveOut says why the file at a real path is not checked, or returns "".
func (p *Project) reasonToLeaveOut(e *entry, resolved string) string {
	// A skill or a folder of rules may be called "fixtures"; only the folders around it count.
	around := e.home
	switch e.typ {
	case SkillFile:
		around = tree.Join(around, strings.TrimPrefix(tree.Parent(resolved), e.bundle))
	case Included:
		around = ""
	}
	if e.flaw == Foreign {
		around = tree.Join(around, tree.Parent(e.bundle))
	}
	return p.reasonAround(around, e.path, resolved)
}

func (p *Project) reasonAround(around, found, resolved string) string {
	switch {
	case p.options.Everything:
	case p.options.Exclude.Match(found) || p.options.Exclude.Match(resolved):
		return "excluded by the configuration"
	case tree.IsAbs(resolved) || p.options.Include.Match(found) || p.options.Include.Match(resolved):
	case tree.IsVendored(around):
		return inVendoredFolder
	case tree.IsFixture(around):
		return inFixtureFolder
	}
	return ""
}

// withholds reports whether a file stays unread. Reports show what is read, and a CI job keeps its token in such files.
func (p *Project) withholds(resolved string) bool {
	return secret.IsFile(resolved) && !p.options.Everything
}

// Checks reports whether a file that bears on what loads is also among the Documents.
func (p *Project) Checks(doc *Document) bool { return doc.leftOut == "" }

func (p *Project) dropLeftOut() {
	p.Documents = slices.DeleteFunc(p.Documents, func(doc *Document) bool {
		if doc.leftOut != "" {
			p.LeftOut = append(p.LeftOut, LeftOut{Path: doc.Path, Reason: doc.leftOut})
		}
		return doc.leftOut != ""
	})
	p.LeftOut = slices.DeleteFunc(p.LeftOut, func(left LeftOut) bool { return p.byPath[left.Path] != nil && p.byPath[left.Path].leftOut == "" })
	slices.SortStableFunc(p.LeftOut, func(a, b LeftOut) int { return cmp.Compare(a.Path, b.Path) })
	p.LeftOut = slices.CompactFunc(p.LeftOut, func(a, b LeftOut) bool { return a.Path == b.Path })
}
