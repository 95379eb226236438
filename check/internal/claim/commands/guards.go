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

var guards = []claim.Guard[*command]{
	{Name: "installed-program", Why: "a dependency brings a program of that name", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*command]) bool {
		return c.Loss != nil && isInstalledProgram(c.Mention)
	}},
	{Name: "still-named", Why: "the build files still hold the name, and may define it in a way that is not read", UpTo: claim.RemovedByChange, Applies: isStillNamed},
	{Name: "names-new-folder", Why: "the manifest moved, and the text may well say where to run it", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*command]) bool {
		if c.Loss == nil || c.Claim.task.Dir != "" || c.Exists(c.Loss.Path) {
			return false
		}
		now := lookUp(c.Page, c.Claim)
		return now.Reach != toolchain.Nowhere && strings.Contains(c.Doc.Text.Source, tree.Parent(now.Manifest.Path))
	}},
	{Name: "example", Why: "it stands among the examples of a skill or subagent", UpTo: claim.Unlisted, Applies: func(c claim.Case[*command]) bool {
		return !c.IsProjectGuide() && c.Says().Around.Has(prose.Example)
	}},
	{Name: "placeholder", Why: "the name is a made-up one", UpTo: claim.Unlisted, Applies: func(c claim.Case[*command]) bool {
		name := c.Claim.name
		return vocab.HasPlaceholder(name) || placeholders.Has(strings.ToLower(name)) || !vocab.IsASCII(name)
	}},
	{Name: "other-repository", Why: "its item opens with a folder that is not in this repository", UpTo: claim.Unlisted, Applies: isListedUnderStranger},
	{Name: "other-project", Why: "so few commands of this file exist that it may be about another project", UpTo: claim.Unlisted, Applies: func(c claim.Case[*command]) bool {
		return !runsHere(c.Page)
	}},
}

func isInstalledProgram(m mention) bool {
	task := m.Claim.task
	return task.MayBeProgram && task.List.Installs != nil && task.List.Installs(m.Manifests, task.Key)
}

func isStillNamed(c claim.Case[*command]) bool {
	list, now := c.Claim.task.List, lookUp(c.Page, c.Claim)
	if c.Loss == nil || now.Adrift {
		return false
	}
	// A namespace is written apart from the names in it.
	name := c.Claim.name[strings.LastIndexByte(c.Claim.name, ':')+1:]
	if list.Partial {
		return !list.OfProjects && c.Claim.task.Workspace == "" && c.Manifests.Mentions(list.Format, name)
	}
	return now.Open != nil && now.Open.Mentions(c.Claim.name)
}

// runsHere reports whether a page's commands are meant for this repository.
var runsHere = claim.Once(func(on *claim.Page) bool {
	const sample = 40
	found, missing := 0, 0
	for _, c := range commandsIn(on.Source) {
		if task := c.task; task.UnknownFlag != "" || task.MayBeArgument || task.List.Partial {
			continue
		}
		switch exists := lookUp(on, c).Reach != toolchain.Nowhere; {
		case !exists && !c.task.MayBeProgram:
			missing++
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
	// A skill with one or two commands shows by its paths where it belongs.
	return found >= missing || found > 0 && paths.AreMostlyTrue(on) || missing <= 2 && paths.IsAboutThisTree(on, 1)
})
