// Package targets lists the files that a document is about.
package targets

import (
	"slices"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/commands"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// Of returns, sorted, the existing paths that a document names and the manifests that define its commands.
func Of(doc *load.Document, t *tree.Tree) []string {
	page := claim.Sources{}.NewWorld(&load.Project{Tree: t, Documents: []*load.Document{doc}}, nil, nil).Pages[0]
	files := commands.ManifestsOn(page)
	for _, found := range paths.FoundOn(page) {
		if found.Namesakes == 0 {
			files = append(files, found.Path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
