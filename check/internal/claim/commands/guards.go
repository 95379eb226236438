package commands

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

const placeholders vocab.Words = " script script-name target task recipe command cmd name sure it the a use crate crate-name crate_name package pkg service service-name service_name feature feature-name extra bin binary "

// None of these overrules a removal, which shows that the name was this project's.
var guards = []claim.Guard[*command]{
	{Name: "example", Why: "it stands among the examples of a skill or subagent", UpTo: claim.Unlisted, Applies: func(c claim.Case[*command]) bool {
		return c.Loss == nil && !c.IsProjectGuide() && c.Says().Around.Has(prose.Example)
	}},
	{Name: "placeholder", Why: "the name is a made-up one", UpTo: claim.Unlisted, Applies: func(c claim.Case[*command]) bool {
		name := c.Claim.name
		return c.Loss == nil && (vocab.HasPlaceholder(name) || placeholders.Has(strings.ToLower(name)) || !vocab.IsASCII(name))
	}},
	{Name: "other-project", Why: "so few commands of this file exist that it may be about another project", UpTo: claim.Unlisted, Applies: func(c claim.Case[*command]) bool {
		return c.Loss == nil && !runsHere(c.Page)
	}},
}

// runsHere reports whether a page's commands are meant for this repository.
var runsHere = claim.Once(func(on *claim.Page) bool {
	const sample = 40
	found, missing, missesOwnName := 0, 0, false
	for _, c := range commandsIn(on.Source) {
		if task := c.task; task.UnknownFlag != "" || task.MayBeArgument || task.List.Partial {
			continue
		}
		switch exists := lookUp(on, c).Reach != toolchain.Nowhere; {
		case !exists && !c.task.MayBeProgram:
			missing++
			missesOwnName = missesOwnName || !toolchain.UsualScripts.Has(c.name)
		// That `test` exists says nothing of where a skill was written.
		case exists && (on.IsProjectGuide() || !toolchain.UsualScripts.Has(c.name)):
			found++
		}
		if found+missing > sample {
			break
		}
	}
	// Claude writes memory while it works here. A committed index may still have come along with a copied subagent.
	isWrittenHere := on.Doc.Type == load.MemoryTopic || on.Doc.IsMemory() && tree.IsAbs(on.Doc.Path)
	if on.IsProjectGuide() || isWrittenHere {
		return missing <= 3 || found*2 >= missing || paths.AreMostlyTrue(on)
	}
	// A skill with one or two commands shows by its paths where it belongs, unless any project would have them.
	return found >= missing || found > 0 && paths.AreMostlyTrue(on) || missing <= 2 && missesOwnName && paths.IsAboutThisTree(on, 1)
})
