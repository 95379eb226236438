package rules

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// agentsPointer is a passage of loaded instructions that names an AGENTS.md.
type agentsPointer struct {
	from *load.Document
	// paths are the names as written. passage is in lower case, with the heading and the lead above it.
	paths   []string
	passage string
}

var agentsPath = lazy.Regexp(`[\pL\pN_./*<>{}-]*AGENTS\.md`)

func agentsPointers(docs []*load.Document) (pointers []agentsPointer) {
	for _, doc := range docs {
		if !doc.IsStanding() || !strings.Contains(doc.Text.Source, "AGENTS.md") {
			continue
		}
		for _, block := range doc.Markdown.Blocks {
			if text := doc.Markdown.Of(block); strings.Contains(text, "AGENTS.md") && !strings.HasPrefix(text, "<!--") {
				passage := doc.Markdown.Of(block.Heading) + "\n" + doc.Markdown.Of(block.Lead) + "\n" + text
				pointers = append(pointers, agentsPointer{doc, agentsPath().FindAllString(text, -1), strings.ToLower(passage)})
			}
		}
	}
	return pointers
}

// isReadOnDemand reports whether loaded instructions send Claude to an AGENTS.md for when it is needed.
func isReadOnDemand(agents *load.Document, pointers []agentsPointer) bool {
	return slices.ContainsFunc(pointers, func(pointer agentsPointer) bool {
		// A file beside CLAUDE.md applies whenever that does, so a plain pointer there is meant to load it.
		if pointer.from.Home == agents.Home {
			return pointer.names(agents) && vocab.HoldsAny(pointer.passage, "on demand", "on-demand", "when needed", "as needed", "only when", "only if", "when you need", "if you need")
		}
		if agents.HiddenBy.Home == agents.Home || !tree.Within(agents.Home, pointer.from.Home) {
			return false
		}
		return pointer.names(agents) || pointer.namesAllBelow()
	})
}

func (pointer agentsPointer) names(agents *load.Document) bool {
	return slices.ContainsFunc(pointer.paths, func(written string) bool {
		fromFile, fromHome := tree.Join(tree.Parent(pointer.from.Path), written), tree.Join(pointer.from.Home, written)
		isTail := strings.Contains(written, "/") && strings.HasSuffix(agents.Path, "/"+written)
		return agents.Path == fromFile || agents.Path == fromHome || isTail
	})
}

// namesAllBelow reports whether the passage speaks of the AGENTS.md of whichever folder Claude works in.
func (pointer agentsPointer) namesAllBelow() bool {
	if slices.ContainsFunc(pointer.paths, func(written string) bool { return vocab.HoldsAny(written, "*/", ">/", "}/") }) {
		return true
	}
	return slices.Contains(pointer.paths, "AGENTS.md") && vocab.HoldsAny(pointer.passage,
		"nearest", "closest", "nested", "-specific", "-level", "its own", "their own", "subdirector", "subfolder", "that directory", "that folder", "`agents.md` files", "agents.md files")
}
