package names

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/packages"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

type symbolOn = claim.Mention[*symbol]

// Symbol is a name from the code. An unknown one is nearly always a library's, so it is false only if the project had it and has it no more.
var Symbol = &claim.Kind[*symbol]{
	Name: "symbol", Extract: symbolsOn, Resolve: resolveSymbol,
	Sought: func(m symbolOn) string {
		return "`" + m.Claim.Subject + "` in the code and its paths, outside comments"
	},
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Dropped | prose.Banned}},
}

const toolVariables vocab.Words = " NODE NPM MIX RAILS RUST CARGO CGO JAVA DOTNET PYTHON UV GIT GITHUB GH DOCKER XDG "

// speaksOfCode is also true for a skill that is shipped to other repositories, since it often tells how to use this one's product.
func speaksOfCode(on *claim.Page) bool {
	return on.AboutRepository || on.Doc.Shipped && (on.Base != nil || on.Head != nil)
}

func resolveSymbol(m symbolOn) claim.Resolution {
	if !speaksOfCode(m.Page) {
		return claim.Unknown(claim.NotAboutRepository)
	}
	t, s := traceOf(m.World, m.Claim.sought)
	switch fault := symbolFault(m); {
	case fault != nil && isJudgedElsewhere(m, fault.Loss):
		return claim.NoClaim()
	case fault != nil:
		return claim.Missing(guardSymbol(m, fault))
	case m.Head != nil && t.wasAtBase, m.Claim.form != claim.Span && m.Claim.form != claim.Command:
		return claim.NoClaim()
	case t.keptIn != "":
		return claim.Holds(t.keptIn)
	case !s.isWhole:
		return claim.Unknown("the code could not be searched in full")
	case !s.readsHistory:
		return claim.Unknown("no change removed it, and without old files a missing name cannot be told from a library's, so the code was not searched")
	case !t.isWanted:
		return claim.Unknown("no change removed it, and in this file a name that went earlier may well be a library's")
	}
	return claim.Unknown("the code lacks it, but is not seen to have defined it when the line was written, so it may be a library's or a test's")
}

func guardSymbol(m symbolOn, fault *claim.Fault) *claim.Fault {
	lost, says, own := fault.Loss, m.Says(), cmp.Or(m.Doc.Bundle, m.Doc.Home)
	isKnownGone := (lost.Step == nil || says.Has(prose.Gone)) && !m.LineIsOlder(&m.Claim.Spot, lost)
	isOldAndLoose := lost.Step != nil && !m.IsProjectGuide()
	isExample := isOldAndLoose && says.Has(prose.Example|prose.Quoted) || m.Claim.shape == keys && says.Own.Has(prose.Example)
	prefix, _, _ := strings.Cut(m.Claim.text, "_")
	return fault.Unless(isKnownGone, "said-gone", "the line was written in the knowledge of that").
		Unless(isExample, "example", "it is given as an example, and may be made up").
		Unless(tree.IsSample(lost.Path) && (own == "" || !tree.Within(lost.Path, own)), "sample-code", "only a sample had it, and the text may have its own in mind").
		Unless(toolVariables.Has(prefix), "tool-variable", "a toolchain or a runner reads that variable, whether or not the code does")
}

func symbolFault(m symbolOn) *claim.Fault {
	t, s := traceOf(m.World, m.Claim.sought)
	if near, isNested := inOwnFolder(m); isNested && t.keptIn != "" {
		t, _ = traceOf(m.World, near)
	}
	switch {
	case t.keptIn != "" || !s.isWhole:
	case m.Base != nil && t.removed.role >= leastRole(m):
		lost := m.NewLoss(t.removed.file, nil)
		return lost.Fault(func() claim.Report { return reportSymbol(m, t, lost) }).WeakIf(!isProven(m, t))
	case t.earlier.role >= max(leastRole(m), code.Set) && isHeldToHistory(m):
		written, file := m.WhenWritten(m.Text()), t.earlier.file
		if written == nil || written.Age <= t.earlier.until.Age {
			break
		}
		lost := m.NewLoss(file, cmp.Or(m.StepThatEnded(written, file, func(text *claim.Text) bool { return t.isIn(file, text.Source) }), t.earlier.until))
		// About two in ten are wrong, and a shallow clone could not give the same verdict.
		return lost.Fault(func() claim.Report { return reportSymbol(m, t, lost) }).WeakIf(true)
	}
	return nil
}

func (t *trace) isIn(file, text string) bool {
	return slices.ContainsFunc(t.shape.spellings(t.text), func(spelling string) bool { return code.Find(file, text, spelling, code.Used) >= 0 })
}

// leastRole is what the code must have done with a name. The more loosely a text names it, the more that takes.
func leastRole(m symbolOn) code.Role {
	switch {
	case m.Claim.shape != identifiers:
		return code.Set
	case m.IsProjectGuide():
		return code.Used
	case m.Claim.form == claim.Span:
		return code.Set
	}
	return code.Declared
}

// isProven is true where the project declared the name, and nothing is left that may stand for it.
func isProven(m symbolOn, t *trace) bool {
	wasProductCode := t.removed.role == code.Declared && !strings.HasPrefix(t.removed.file, ".")
	isPlain := m.Claim.form == claim.Span && m.AboutRepository
	return wasProductCode && isPlain && t.folder == "" && t.testedIn == "" && !changesSubmodule(m.World)
}

// changesSubmodule is true where code may have moved to a place that cannot be searched.
var changesSubmodule = claim.Once(func(w *claim.World) bool {
	return slices.ContainsFunc(w.Change.Diff(), func(file tree.FileDiff) bool {
		return file.NewPath != "" && w.Tree.Stat(file.NewPath) == tree.Submodule
	})
})

// inOwnFolder returns the name as it is sought for a guide to one folder, which goes stale when that folder's code loses it.
func inOwnFolder(m symbolOn) (near sought, isNested bool) {
	near = m.Claim.sought
	near.folder = packages.Home(m.Page)
	return near, m.Base != nil && near.folder != "" && m.IsProjectGuide() && near.shape == identifiers
}

// isHeldToHistory is false for a loose mention in a file of which little shows that it is about this repository.
// Libraries' manuals are full of those, and sooner or later the project will have used each name for something of its own.
func isHeldToHistory(m symbolOn) bool {
	// Linked documents are many and long, and would crowd the instructions out of the few old files that are read.
	if m.Claim.shape.isLoose() || !m.AboutRepository || m.Doc.Type == load.Linked {
		return false
	}
	isPlain := m.Claim.shape == identifiers && m.Doc.Type != load.SkillFile && !m.Claim.InCode() || m.Claim.shape == subcommands
	return isPlain || m.IsProjectGuide() || m.Doc.IsMemory() || paths.IsAboutThisTree(m.Page, 1)
}

// isJudgedElsewhere reports whether the name is that of a package, value, skill, task, flag or path, which their own kinds know better.
func isJudgedElsewhere(m symbolOn, lost *claim.Loss) bool {
	at, name := &m.Claim.Spot, m.Text()
	overlaps := func(other *claim.Spot) bool { return other.Start < at.End && at.Start < other.End }
	isTask := func(task toolchain.Task) bool {
		return overlaps(&claim.Spot{Start: task.Name.Start, End: task.Name.End()})
	}
	_, lostSkill := lostDefinition(m.World, &skill{Spot: claim.Spot{Subject: strings.TrimPrefix(name, "/")}})
	wasPath := m.Claim.form == claim.Span && m.LossOf(tree.Join(packages.Home(m.Page), strings.Trim(name, "/"))) != nil
	key := packages.Key(name)
	wasPackage := toolchain.IsManifest(lost.Path) && len(packages.BeforeChange(m.World).Named(key))+len(packages.Earlier(m.World).Named(key)) > 0
	return lostSkill != nil || wasPath || wasPackage || m.Claim.uses != nil && slices.ContainsFunc(m.Claim.uses.Tasks, isTask) ||
		slices.ContainsFunc(dependenciesOn(m.Page), func(d *dependency) bool { return overlaps(&d.Spot) }) ||
		slices.ContainsFunc(valuesOn(m.Page), func(v *value) bool { return overlaps(&v.Spot) }) ||
		slices.ContainsFunc(scriptFlagsOn(m.Page), func(f *scriptFlag) bool { return overlaps(&f.Spot) })
}

func reportSymbol(m symbolOn, t *trace, lost *claim.Loss) claim.Report {
	left := "no code names it any more"
	switch {
	case t.folder != "":
		left = fmt.Sprintf("no code in `%s/` names it any more", t.folder)
	case t.testedIn != "":
		left = fmt.Sprintf("only a test, `%s`, still names it", t.testedIn)
	}
	report := claim.Report{Message: fmt.Sprintf("this change removed `%s` from `%s`, and %s", m.Text(), lost.Path, left), Suggestion: claim.Removal}
	if lost.Step != nil {
		report.Message = fmt.Sprintf("`%s` left `%s` %s, after this was written, and %s", m.Text(), lost.Path, lost.Cause(), left)
	}
	// That two names stood in one place does not make them mean the same, so the edit is never sure.
	if heir := heirOf(m.World, m.Text(), lost); heir != "" {
		report.Suggestion = fmt.Sprintf("`%s` stands in its place there: write that if it is the same thing, or remove the reference", heir)
		report.Fixes, report.Unsure = []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: heir}}, true
	}
	return report
}
