package claim

import (
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// World is one tree, with all that may serve as evidence about it. It is safe for concurrent use.
type World struct {
	Project   *load.Project
	Tree      *tree.Tree
	Manifests *toolchain.Manifests
	// Pages are the project's documents, sorted by path.
	Pages []*Page
	// OnlyMemory leaves the claims of other pages unjudged, which spares most projects the reading of their history.
	OnlyMemory bool
	// Base and Change are nil without a base, and in the base's own world. There, Head is the world that it is the base of.
	Base, Head *World
	Change     *tree.Change
	// History reads what was removed before the base, or else the head. It asks git only if a claim needs it.
	History func() *tree.History

	memo
}

// NewWorld returns the head's world, as yet without pages. The base and the change may be nil. Both sides are judged by the same history.
func NewWorld(head, base *tree.Tree, change *tree.Change) *World {
	w := &World{Tree: head, Manifests: &toolchain.Manifests{Tree: head}}
	w.History = sync.OnceValue(w.readHistory)
	if base != nil {
		w.Base, w.Change = NewWorld(base, nil, nil), change
		w.Base.Head, w.History = w, w.Base.History
	}
	return w
}

// With gives a world and its base their documents, and returns it. What depends on the trees alone may be worked out before.
func (w *World) With(head, base *load.Project) *World {
	sources := map[*load.Content]*Source{}
	if w.addPages(head, sources); w.Base != nil {
		w.Base.addPages(base, sources)
	}
	return w
}

func (w *World) addPages(project *load.Project, sources map[*load.Content]*Source) {
	w.Project = project
	for _, doc := range project.Documents {
		if sources[doc.Content] == nil {
			sources[doc.Content] = &Source{Content: doc.Content}
		}
		w.Pages = append(w.Pages, newPage(w, doc, sources[doc.Content]))
	}
}

func (w *World) readHistory() *tree.History {
	var instructions, others []string
	for _, doc := range w.Project.Documents {
		// A linked README is as old as the repository, and its low findings are not worth reading all history.
		if doc.ImportedBy == nil && doc.Type != load.Linked {
			instructions = append(instructions, doc.Path)
		} else {
			others = append(others, doc.Path)
		}
	}
	return w.Tree.History(instructions, others...)
}

// PageAt returns the page of the document at a real path, or nil.
func (w *World) PageAt(path string) *Page {
	if i, found := slices.BinarySearchFunc(w.Pages, path, func(p *Page, path string) int { return strings.Compare(p.Doc.Path, path) }); found {
		return w.Pages[i]
	}
	return nil
}

// Exists reports whether a path leads to anything, through links too.
func (w *World) Exists(p string) bool {
	_, kind := w.Tree.Resolve(p)
	return kind != tree.Missing
}
