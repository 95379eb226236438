package names

import (
	"path"
	"slices"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
)

func guard(called, why string, applies func(claim.Case[*name]) bool) claim.Guard[*name] {
	return claim.Guard[*name]{Name: called, Why: why, UpTo: claim.RemovedByChange, Applies: applies}
}

var guards = []claim.Guard[*name]{
	guard("ordinary-word", "nothing marks the word as a skill or subagent", func(c claim.Case[*name]) bool { return !isCalledFor(c.Mention) }),
	guard("defined-elsewhere", "a file or a skill's folder of that name still exists", func(c claim.Case[*name]) bool {
		if renamedInFrontmatter(c.World, c.Claim) != nil {
			return false
		}
		wasSkill := path.Base(c.Loss.Path) == "SKILL.md"
		hasFile := !wasSkill && len(c.Tree.Named(c.Claim.last()+".md")) > 0
		return hasFile || slices.ContainsFunc(c.Tree.Named(c.Claim.last()), func(p string) bool { return path.Base(tree.Parent(p)) == "skills" })
	}),
	guard("submodule", "its folder now leads into a submodule or out of the repository", func(c claim.Case[*name]) bool {
		_, kind := c.Tree.Resolve(c.Loss.Path)
		return kind == tree.Submodule || kind == tree.Outside
	}),
	guard("ignored-path", "git ignores its file, so it may still be on disk", func(c claim.Case[*name]) bool { return c.Tree.Ignored(c.Loss.Path, false) }),
	guard("written-later", "the line was written after that, and may mean another", func(c claim.Case[*name]) bool {
		return !c.SaidBefore(c.Loss, c.Text()) || c.Base != nil && c.Loss.Step != nil && !c.SaidAtBase(c.Text())
	}),
	guard("installed", "the sentence says that it is installed from elsewhere", func(c claim.Case[*name]) bool {
		before, after := c.Sentence(&c.Claim.Spot)
		return prose.InstalledCues.In(prose.PlainWords(before + after))
	}),
	guard("other-commands", "it is listed with commands that the repository never defined, as a chat bot's are", func(c claim.Case[*name]) bool {
		return c.Claim.slashed && unknownCommands(c.Page)[c.Claim.Block] > 1
	}),
}

// unknownCommands counts, in each block, the slash commands of which nothing is known.
var unknownCommands = claim.Once(func(on *claim.Page) map[*markdown.Block]int {
	counts := map[*markdown.Block]int{}
	for _, n := range namesIn(on.Source) {
		if n.slashed && definitions(on.World)[n.Subject] == "" && !builtins.Has(n.Subject) {
			if _, lost := lostDefinition(on.World, n); lost == nil {
				counts[n.Block]++
			}
		}
	}
	return counts
})
