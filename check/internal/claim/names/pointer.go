package names

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// pointer is a name and the source file that its line gives. Its spot is the name.
type pointer struct {
	claim.Spot
	name *symbol
	file paths.Found
	// near are all of the line's files.
	near []paths.Found
}

type pointerOn = claim.Mention[*pointer]

// Pointer is an identifier beside a source file, and perhaps a line number.
var Pointer = &claim.Kind[*pointer]{
	Name: "pointer", Scope: claim.AboutRepository, Extract: pointersOn, Resolve: resolvePointer,
	Sought: func(m pointerOn) string { return fmt.Sprintf("`%s` in `%s`", m.Text(), m.Claim.file.Path) },
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Dropped | prose.Banned},
		{UpTo: claim.Unlisted, Own: claim.Doubts, Around: prose.Example},
	},
}

// These are how many characters may stand between a name and the file, or the line number, that it is said to be at.
const nearFile, nearNumber = 60, 12

func (p *pointer) gapTo(file paths.Found) int { return max(file.Start-p.End, p.Start-file.End) }

func pointersOn(on *claim.Page) (found []*pointer) {
	files := slices.DeleteFunc(slices.Clone(paths.FoundOn(on)), func(f paths.Found) bool { return f.Namesakes > 0 || !vocab.IsSource(f.Path) })
	if len(files) == 0 {
		return nil
	}
	for _, name := range symbolsIn(on) {
		line, _ := on.Doc.Text.Position(name.Start)
		near := foundBetween(files, max(on.Doc.Text.LineStart(line), name.Start-4*nearFile), min(on.Doc.Text.LineStart(line+1), name.End+4*nearFile))
		if len(near) == 0 || name.shape != identifiers || !slices.Contains(formsSetApart, name.form) {
			continue
		}
		p := &pointer{Spot: claim.Spot{Start: name.Start, End: name.End, Block: name.Block, Tentative: true}, name: name, near: near}
		p.file = slices.MinFunc(near, func(a, b paths.Found) int { return p.gapTo(a) - p.gapTo(b) })
		if p.Subject = name.Subject + " in " + p.file.Subject; p.gapTo(p.file) <= nearFile || on.LeadsItem(p.file.Spot) {
			found = append(found, p)
		}
	}
	return found
}

func resolvePointer(m pointerOn) claim.Resolution {
	p, name, file := m.Claim, m.Text(), m.Claim.file.Path
	holdsName := func(f paths.Found) bool { return m.FileText(f.Path).Holds(name) }
	var lost *claim.Loss
	if m.FileText(file).Source != "" && !slices.ContainsFunc(p.near, holdsName) {
		lost = lossFromFile(m)
	}
	// A name that is gone altogether is a stale symbol. That takes longest to know, so it is asked last.
	if lost == nil && !holdsName(p.file) || symbolFault(symbolOn{Page: m.Page, Claim: p.name}) != nil {
		return claim.NoClaim()
	}
	if lost == nil {
		return resolveLine(m, m.FileText(file))
	}
	return claim.Missing(lost.Fault(func() claim.Report {
		if home := newHome(m); home != "" && lost.Step == nil {
			message := fmt.Sprintf("`%s` was moved from `%s` to `%s` %s", name, file, home, lost.Cause())
			return claim.Report{Message: message, Suggestion: "refer to `" + home + "`", MovedTo: home}
		}
		return claim.Report{Message: fmt.Sprintf("`%s` left `%s` %s", name, file, lost.Cause()), Suggestion: "name the file that has it now"}
	}))
}

func declaredAt(file, text, name string) int { return code.Find(file, text, name, code.Declared) }

// lossFromFile returns the removal of the name by the change, or of its declaration since the line was written.
func lossFromFile(m pointerOn) *claim.Loss {
	name, file := m.Text(), m.Claim.file.Path
	if m.Base != nil && m.Base.FileText(file).Holds(name) {
		if code.Find(file, m.Base.FileText(file).Source, name, code.Used) < 0 {
			return nil // only a comment had it
		}
		return m.NewLoss(file, nil)
	}
	declares := func(text *claim.Text) bool { return declaredAt(file, text.Source, name) >= 0 }
	return m.LossSince(m.LineWritten(&m.Claim.Spot), file, declares)
}

// newHome returns the changed file that has come to declare the name, or "".
func newHome(m pointerOn) string {
	if m.Base == nil {
		return ""
	}
	for _, f := range m.Change.Diff() {
		if !tree.IsTest(f.NewPath) && declaredAt(f.NewPath, f.New.Source, m.Text()) >= 0 && declaredAt(f.OldPath, f.Old.Source, m.Text()) < 0 {
			return f.NewPath
		}
	}
	return ""
}

// slack is how many lines a reader looks up and down from where a pointer lands: about a screen in all.
const slack = 25

// resolveLine judges the ":12", ":12-30" or "#L12-L30" after a file that has the name.
func resolveLine(m pointerOn, text *claim.Text) claim.Resolution {
	p, first, last, nearest := m.Claim, 0, 0, 0
	numbers := strings.ReplaceAll(strings.TrimLeft(m.Doc.Text.Source[p.file.PathEnd:p.file.End], ":#~"), "L", "")
	if _, _ = fmt.Sscanf(numbers, "%d-%d", &first, &last); first <= 0 || p.gapTo(p.file) > nearNumber { // what is not there stays 0
		return claim.NoClaim()
	}
	distance := func(line int) int { return max(first-line, line-max(first, last), 0) }
	for offset := range code.Offsets(text.Source, m.Text()) {
		if line, _ := text.Position(offset); nearest == 0 || distance(line) < distance(nearest) {
			nearest = line
		}
	}
	isNear := distance(nearest) <= slack
	if offset := declaredAt(p.file.Path, text.Source, m.Text()); offset >= 0 {
		nearest, _ = text.Position(offset)
	}
	if isNear || isInBody(text, nearest, first) {
		return claim.Holds(p.file.Path)
	}
	message := fmt.Sprintf("`%s` is at line %d of `%s`, not near line %d", m.Text(), nearest, p.file.Path, first)
	return claim.Missing(claim.Unlisted.Fault(message, "drop the line number, since the name is enough to find it"))
}

// isInBody reports whether a line lies in the block that another opens, going by indentation.
func isInBody(text *claim.Text, opening, line int) bool {
	indent := func(n int) int { return len(text.Line(n)) - len(strings.TrimLeft(text.Line(n), " \t")) }
	for n := opening + 1; n <= min(line, text.LineCount()); n++ {
		if rest := strings.TrimSpace(text.Line(n)); rest != "" && vocab.IsLetter(rest[0]) && indent(n) <= indent(opening) {
			return false
		}
	}
	return opening <= line && line <= text.LineCount()
}
