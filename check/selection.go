package check

import (
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// locateFiles turns the options' Files into paths of the tree.
func (s *session) locateFiles() error {
	for _, name := range s.Options.Files {
		file := s.Head.Tree.Rel(realPath(name))
		if tree.IsAbs(file) && !s.Options.looksOutside() {
			return fmt.Errorf("%s lies outside %s; check one repository at a time", name, s.Repo.Root)
		}
		s.named = append(s.named, file)
	}
	return nil
}

// Selects reports whether a file belongs to the folder, or is among the files, that are checked.
func (s *session) Selects(doc *load.Document) bool {
	if s.named != nil {
		return slices.ContainsFunc(s.named, func(named string) bool { return isAt(doc, named) })
	}
	inside := func(p string) bool { return tree.IsAbs(p) || tree.Within(p, s.Repo.Prefix) }
	return inside(doc.Path) || slices.ContainsFunc(doc.Aliases, inside) || doc.Type == load.Imported && inside(doc.Home)
}

// isAt reports whether a file, or a link to it, is at a path or below it.
func isAt(doc *load.Document, place string) bool {
	inside := func(p string) bool { return tree.Within(p, place) }
	return inside(doc.Path) || slices.ContainsFunc(doc.Aliases, inside)
}

// Selected returns the files of a side that are checked.
func (s *session) Selected(of *side) []*load.Document {
	return slices.DeleteFunc(slices.Clone(of.Project.Documents), func(doc *load.Document) bool { return !s.Selects(doc) })
}

// namedInVain lists the files that were asked for but that no agent reads. It is no error, since lint-staged passes whatever changed.
func (s *session) namedInVain() (skipped []finding.Skipped) {
	for _, named := range s.named {
		isChecked := slices.ContainsFunc(s.Head.Project.Documents, func(doc *load.Document) bool { return isAt(doc, named) })
		if !isChecked && !slices.ContainsFunc(s.Head.Project.LeftOut, func(left load.LeftOut) bool { return tree.Within(left.Path, named) }) {
			skipped = append(skipped, finding.Skipped{File: named, Reason: "neither an instruction file nor a linked document; `include` can add it"})
		}
	}
	return skipped
}
