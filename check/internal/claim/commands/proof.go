package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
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

// absence makes evidence of a name that its list lacks.
func absence(m mention, now toolchain.Lookup) *claim.Fault {
	doubt := cmp.Or(doubtOfReading(m, now), doubtOfAbsence(m))
	fault := &claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return reportUnlisted(m, now, doubt) }}
	return fault.WeakIf(doubt != "" || !m.Claim.task.List.Proven)
}
