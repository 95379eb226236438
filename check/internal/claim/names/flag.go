package names

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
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
					found = append(found, &scriptFlag{claim.Spot{Start: name.Start, End: name.End(), Block: piece.Block, Subject: script.Value + " " + name.Text}, name.Text, script})
				}
			}
		}
	}
	return found
})

const flagAdvice = "name a flag that it has, or remove this one"

func resolveFlag(m scriptFlagOn) claim.Resolution {
	file, name := paths.Script(m.Page, m.Claim.script.File), m.Claim.name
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
	word := strings.TrimPrefix(name, "--")
	isMadeUp := vocab.Words(" flag flags option options arg args ").Has(word) || vocab.HasPlaceholder(word)
	absence := claim.Plausible.Fault(fmt.Sprintf("`%s` has no flag `%s`, and rejects those that it does not know", file, name), flagAdvice)
	return claim.Missing(removal, absence.Unless(isMadeUp, "placeholder", "the name is a made-up one"))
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
