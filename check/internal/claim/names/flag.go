package names

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

type scriptFlag struct {
	claim.Spot
	name   string
	script *toolchain.Script
}

type scriptFlagOn = claim.Mention[*scriptFlag]

// ScriptFlag is a long flag in a command that runs a script.
var ScriptFlag = &claim.Kind[*scriptFlag]{
	Name: "script-flag", Scope: claim.Anywhere, Extract: scriptFlagsOn, Resolve: resolveFlag,
	Sought: func(m scriptFlagOn) string {
		return fmt.Sprintf("the flag `%s` in `%s`", m.Claim.name, m.Claim.script.Text)
	},
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Gone | prose.Banned | prose.Dropped},
		{UpTo: claim.Unlisted, Own: prose.Outside | prose.Quoted, Around: prose.Gone | prose.Banned | prose.Outside},
	},
	Guards: []claim.Guard[*scriptFlag]{
		{Name: "placeholder", Why: "the name is a made-up one", UpTo: claim.Unlisted, Applies: func(c claim.Case[*scriptFlag]) bool {
			name := strings.TrimPrefix(c.Claim.name, "--")
			return vocab.Words(" flag flags option options arg args ").Has(name) || vocab.HasPlaceholder(name)
		}},
	},
}

var scriptFlagsOn = claim.Once(func(on *claim.Page) (found []*scriptFlag) {
	for piece := range on.Source.Pieces(claim.Command) {
		for i := range piece.Uses.Scripts {
			script := &piece.Uses.Scripts[i]
			for _, arg := range script.Args {
				if arg.Text == "--" {
					break
				}
				if name := arg.Before("="); strings.HasPrefix(name.Text, "--") && toolchain.LongFlag().FindString(name.Text) == name.Text {
					spot := &scriptFlag{name: name.Text, script: script}
					spot.Start, spot.End, spot.Block, spot.Subject = name.Start, name.End(), piece.Block, script.Value+" "+name.Text
					found = append(found, spot)
				}
			}
		}
	}
	return found
})

// locateScript returns the path of the script that a page runs, or "".
func locateScript(on *claim.Page, script *toolchain.Script) string {
	name, folders := tree.Join(script.Dir, script.Value), []string{on.Doc.Bundle, on.Doc.Home, ""}
	if on.Doc.Bundle == "" {
		folders = folders[1:]
	}
	variable, below, _ := strings.Cut(script.Value, "/")
	switch {
	case variable == "${CLAUDE_SKILL_DIR}" || variable == "{baseDir}":
		name, folders = below, []string{on.Doc.Bundle}
	case variable == "${CLAUDE_PLUGIN_ROOT}":
		name, folders = below, nil
		for dir := tree.Parent(on.Doc.Path); dir != "" && !tree.IsAbs(dir); {
			dir = tree.Parent(dir)
			folders = append(folders, dir)
		}
	case !on.AboutRepository && on.Doc.Bundle == "":
		return ""
	case !on.AboutRepository:
		folders = folders[:1]
	case variable == "${"+shell.ProjectDir+"}":
		name = below
	}
	for _, folder := range folders {
		if file, kind := on.Tree.Resolve(tree.Join(folder, name)); kind == tree.File && !tree.IsAbs(name) {
			return file
		}
	}
	return ""
}

const flagAdvice = "name a flag that it has, or remove this one"

func resolveFlag(m scriptFlagOn) claim.Resolution {
	file, name := locateScript(m.Page, m.Claim.script), m.Claim.name
	if file == "" {
		return claim.NoClaim()
	}
	now := m.Manifests.Read(toolchain.ScriptFlags, file)
	if now.Lists(name) {
		return claim.Holds(file)
	}
	var removal *claim.Fault
	if lostFlag(m, now) {
		removal = m.NewLoss(file, nil).Fault(func() claim.Report {
			return claim.Report{Message: fmt.Sprintf("this change removed the flag `%s` from `%s`", name, file), Suggestion: flagAdvice}
		}).WeakIf(now.Open)
	}
	if now.Open {
		return claim.Unknown("the script may hand its flags on, or define them elsewhere").Despite(removal)
	}
	return claim.Missing(removal, claim.Plausible.Fault(fmt.Sprintf("`%s` has no flag `%s`, and rejects those that it does not know", file, name), flagAdvice))
}

func lostFlag(m scriptFlagOn, now *toolchain.Manifest) bool {
	if m.Base == nil || !m.Base.Exists(now.Path) {
		return false
	}
	was := m.Base.Manifests.Read(toolchain.ScriptFlags, now.Path)
	if !was.Lists(m.Claim.name) || !now.Open {
		return was.Lists(m.Claim.name)
	}
	// Many parsers name a flag without its dashes, and a script that lost most of its flags has moved its parser.
	bare := strings.TrimPrefix(m.Claim.name, "--")
	return !now.Mentions(bare) && !now.Mentions(strings.ReplaceAll(bare, "-", "_")) && 2*len(now.Tasks) > len(was.Tasks)
}
