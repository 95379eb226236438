package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file decides whether a missing name is proof of a dead command. Each doubt is a clause that follows "unless".

// doubtOfReading returns "" if the command line and all that may define its name were read and understood.
func doubtOfReading(m mention, now toolchain.Lookup) string {
	task := m.Claim.task
	switch {
	case task.List.Partial:
		return "a plugin or code defines it"
	case now.Open != nil:
		return fmt.Sprintf("a part of `%s` that cannot be read defines it", now.Open.Path)
	case now.Reach == toolchain.Elsewhere:
		return fmt.Sprintf("it is meant for `%s`", now.Manifest.Path)
	case task.MayBeArgument:
		return "the word means something else"
	case task.Altered:
		return "a variable or a wrapper changes what it runs"
	case now.Anywhere && m.Exists(".gitmodules"):
		return "a submodule defines it"
	case runsAwayFromManifest(m, now):
		return "its folder gets a manifest of its own"
	}
	if file := m.Manifests.Holder(task); file != "" {
		return fmt.Sprintf("`%s`, which holds the name, supplies it", file)
	}
	return ""
}

// runsAwayFromManifest is true of `make -C docs html` where only a folder above has a Makefile.
func runsAwayFromManifest(m mention, now toolchain.Lookup) bool {
	task := m.Claim.task
	if task.Dir == "" || task.Workspace != "" || now.Anywhere || now.Manifest == nil {
		return false
	}
	dir, _ := m.Manifests.Folder(task, m.Doc.Home)
	return tree.Parent(now.Manifest.Path) != dir
}

// doubtOfRemoval returns "" if nothing that is not read may have taken a removed name's place.
func doubtOfRemoval(m mention, was *toolchain.Manifest, now toolchain.Lookup) string {
	task := m.Claim.task
	switch {
	case !m.Exists(was.Path) && m.Tree.Ignored(was.Path, false):
		return fmt.Sprintf("`%s` is now generated", was.Path)
	case !task.MayBeProgram || toolchain.IsScriptName(task.Key):
		return ""
	case now.Manifest != nil && now.Manifest.GainedDependency(was):
		return "a new dependency brings a program of that name"
	case toolchain.IsProgram(task.Key) || slices.Contains(strings.Fields(was.Tasks[task.Key]), task.Key):
		return "a program of that name is installed"
	}
	return ""
}

// doubtOfAbsence returns "" if the repository's list is the only one that a name can be meant to be in.
func doubtOfAbsence(m mention) string {
	task := m.Claim.task
	isPortable := m.Claim.Block != nil && !m.IsProjectGuide() && !m.Doc.IsMemory()
	switch {
	case task.MayBeProgram && !toolchain.IsScriptName(task.Key):
		return "a program of that name is installed"
	case task.List.Lockfile != "" && len(m.Tree.Named(task.List.Lockfile)) == 0:
		return "it is an indirect dependency"
	case isPortable && toolchain.UsualScripts.Has(task.Key):
		return "it is advice for any project"
	}
	return ""
}

// absence makes evidence of a name that its list lacks. A removal needs no such guards, since it shows that the name was this project's.
func absence(m mention, now toolchain.Lookup) *claim.Fault {
	doubt := cmp.Or(doubtOfReading(m, now), doubtOfAbsence(m))
	fault := &claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return reportUnlisted(m, now, doubt) }}
	isMadeUp := vocab.HasPlaceholder(m.Claim.name) || placeholders.Has(strings.ToLower(m.Claim.name)) || !vocab.IsASCII(m.Claim.name)
	return fault.WeakIf(doubt != "" || !m.Claim.task.List.Proven).
		Unless(!m.IsProjectGuide() && m.Says().Around.Has(prose.Example), "example", "it stands among the examples of a skill or subagent").
		Unless(isMadeUp, "placeholder", "the name is a made-up one").
		Unless(!runsHere(m.Page), "other-project", "so few commands of this file exist that it may be about another project")
}

const placeholders vocab.Words = " script script-name target task recipe command cmd name sure it the a use crate crate-name crate_name package pkg service service-name service_name feature feature-name extra bin binary "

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
