package commands

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

type choice struct {
	claim.Spot
	tool *toolchain.Tool
	dir  string
}

// Manager is an install command, or a sentence that names the package manager.
var Manager = &claim.Kind[*choice]{
	Name: "package-manager", Scope: claim.ProjectGuides,
	Extract: func(on *claim.Page) []*choice { return choicesIn(on.Source) },
	Resolve: resolveManager,
	Sought:  func(m claim.Mention[*choice]) string { return "a `" + m.Claim.tool.Lockfiles[0] + "` anywhere" },
	Hedges:  []claim.Hedge{{UpTo: claim.Unlisted, Own: claim.Doubts, Around: claim.Doubts}},
}

var choicesIn = claim.Once(func(source *claim.Source) []*choice {
	var found []*choice
	add := func(tool *toolchain.Tool, dir string, start, end int, block *markdown.Block) {
		found = append(found, &choice{claim.Spot{Start: start, End: end, Block: block, Subject: tool.Name}, tool, dir})
	}
	for _, block := range source.Markdown.Blocks {
		text := source.Markdown.Of(block)
		// This is a quick test for the words of prose.PackagingCues. A search is fastest from a rare letter.
		if block.IsCode() || !vocab.HoldsAny(text, "kage ", "pendencies", "stalls") {
			continue
		}
		for start, word := range code.Words(text, "") {
			if tool := toolchain.Named(strings.ToLower(word)); tool != nil && len(tool.Lockfiles) > 0 && isStatedChoice(text[:start], text[start+len(word):]) {
				add(tool, "", block.Start+start, block.Start+start+len(word), block)
			}
		}
	}
	for piece := range source.Pieces(claim.Command) {
		for _, install := range piece.Uses.Installs {
			add(install.Tool, install.Dir, install.Start, install.Name.End(), piece.Block)
		}
	}
	return found
})

// isStatedChoice finds "use npm for dependencies" and "package manager: npm".
func isStatedChoice(before, after string) bool {
	words := func(text string) prose.Plain { return prose.PlainWords(strings.ReplaceAll(text, "`", " ")) }
	lead := words(before[max(0, len(before)-40):])
	if lead.EndsWith("use") || lead.EndsWith("uses") {
		return prose.PackagingCues.In(words(after[:min(len(after), 50)]))
	}
	return lead.EndsWith("package manager") || lead.EndsWith("package manager is")
}

var namesInAnyCase = claim.Once(func(source *claim.Source) func(string) bool { return code.Indexed(strings.ToLower(source.Text.Source)) })

func resolveManager(m claim.Mention[*choice]) claim.Resolution {
	tool := m.Claim.tool
	for _, name := range tool.Lockfiles {
		if found := m.Tree.Named(name); len(found) > 0 {
			return claim.Holds(found[0])
		}
		if !tool.LockfileOptional && m.Tree.Ignored(name, false) {
			return claim.Unknown("git ignores its lockfile")
		}
	}
	lockfile, rival := rivalOf(m)
	if rival == nil {
		return claim.Unknown("there is no lockfile to tell by")
	}
	message := fmt.Sprintf("this says to use %s, but `%s` belongs to %s", tool.Name, lockfile, rival.Name)
	return claim.Missing(claim.Unlisted.Fault(message, "write the commands for "+rival.Name).
		Unless(namesInAnyCase(m.Source)(rival.Name), "names-both", "the file names the right one too, so it names this one for a reason"))
}

// rivalOf returns the nearest lockfile above the mention's folder that a manager of the same packages keeps, and that manager.
func rivalOf(m claim.Mention[*choice]) (lockfile string, rival *toolchain.Tool) {
	rivals := slices.DeleteFunc(toolchain.PackageManagers(), func(other *toolchain.Tool) bool { return other.Tasks.Format != m.Claim.tool.Tasks.Format })
	for dir := tree.Join(m.Doc.Home, m.Claim.dir); !tree.IsAbs(dir); dir = tree.Parent(dir) {
		for _, other := range rivals {
			for _, name := range other.Lockfiles {
				// A stray lockfile of the default manager says less than any other.
				if p := tree.Join(dir, name); m.Tree.Stat(p) == tree.File && (rival == nil || rival.LockfileOptional) {
					lockfile, rival = p, other
				}
			}
		}
		if rival != nil || dir == "" {
			break
		}
	}
	return lockfile, rival
}
