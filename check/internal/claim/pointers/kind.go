// Package pointers judges a line that says where a function or type is: in which file, and perhaps on which line.
package pointers

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/claim/symbols"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/textfile"
)

// pointer is a name and the source file that its line gives. Its spot is the name.
type pointer struct {
	claim.Spot
	name string
	file paths.Found
	// others are the rest of the line's files.
	others []string
	// first and last are the lines that are pointed at, or 0.
	first, last int
}

type mention = claim.Mention[*pointer]

// Kind is an identifier beside a source file.
var Kind = &claim.Kind[*pointer]{
	Name: "pointer", Scope: claim.AboutRepository, Extract: extract, Resolve: claim.Each(resolve),
	Sought: func(m mention) string { return fmt.Sprintf("`%s` in `%s`", m.Claim.name, m.Claim.file.Path) },
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Dropped | prose.Banned},
		{UpTo: claim.RemovedEarlier, Own: prose.Gone, Around: prose.Gone},
		{UpTo: claim.Unlisted, Own: claim.Doubts, Around: prose.Example},
	},
	Guards: []claim.Guard[*pointer]{
		{Name: "sample-output", Why: "a skill or subagent gives line numbers in its samples of output", UpTo: claim.Unlisted, Applies: func(c claim.Case[*pointer]) bool {
			return c.Claim.InCode() && !c.IsProjectGuide()
		}},
		{Name: "names-both", Why: "another file on the line has it", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*pointer]) bool {
			return slices.ContainsFunc(c.Claim.others, func(file string) bool { return code.Holds(c.FileText(file).Source, c.Claim.name) })
		}},
		{Name: "written-later", Why: "the line was written after that", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*pointer]) bool {
			return c.Loss != nil && !c.SaidBefore(c.Loss, c.LineAt(&c.Claim.Spot))
		}},
	},
}

// farthest is how many characters may stand between a name and the file that it is said to be in.
const farthest = 60

func extract(on *claim.Page) []*pointer {
	files := slices.DeleteFunc(slices.Clone(paths.FoundOn(on)), func(f paths.Found) bool { return f.Namesakes > 0 || !vocab.IsSource(f.Path) })
	if len(files) == 0 {
		return nil
	}
	var found []*pointer
	for _, named := range symbols.NamedIn(on.Source) {
		line, _ := on.Doc.Text.Position(named.Start)
		from := func(offset int) int {
			return sort.Search(len(files), func(i int) bool { return files[i].Start >= offset })
		}
		near := files[from(max(on.Doc.Text.LineStart(line), named.Start-4*farthest)):from(min(on.Doc.Text.LineStart(line+1), named.End+4*farthest))]
		if len(near) == 0 || named.Form != claim.Span && named.Form != claim.Remark {
			continue
		}
		gap := func(f paths.Found) int { return max(f.Start-named.End, named.Start-f.End) }
		file := slices.MinFunc(near, func(a, b paths.Found) int { return gap(a) - gap(b) })
		p := &pointer{Spot: claim.Spot{Start: named.Start, End: named.End, Block: named.Block, Subject: named.Subject + " in " + file.Subject, Tentative: true}, name: named.Subject, file: file}
		for _, other := range near {
			if other.Path != file.Path {
				p.others = append(p.others, other.Path)
			}
		}
		// Only the name right beside a line number is the one that it points at.
		const adjacent = 12
		if gap(file) <= adjacent {
			p.first, p.last = lineRange(on.Doc.Text.Source[file.PathEnd:file.End])
		}
		if gap(file) <= farthest || on.LeadsItem(file.Spot) {
			found = append(found, p)
		}
	}
	return found
}

// lineRange reads ":12", ":12-30" and "#L12-L30".
func lineRange(text string) (first, last int) {
	_, _ = fmt.Sscanf(strings.ReplaceAll(strings.TrimLeft(text, ":#~"), "L", ""), "%d-%d", &first, &last) // what is not there stays 0
	return first, max(first, last)
}

func resolve(m mention) claim.Resolution {
	name, file := m.Claim.name, m.Claim.file.Path
	now := m.FileText(file)
	switch {
	case now.Source == "":
		return claim.NoClaim()
	case m.Claim.first > 0 && code.Holds(now.Source, name):
		return resolveLine(m, now)
	case code.Holds(now.Source, name):
		// It is counted as a symbol already.
		return claim.NoClaim()
	}
	// A name that is gone altogether is a stale symbol.
	lost := lossOf(m)
	if lost == nil || symbols.IsGone(m.World, name) {
		return claim.NoClaim()
	}
	return claim.Missing(lost.Fault(func() claim.Report {
		report := claim.Report{Message: fmt.Sprintf("`%s` left `%s` %s", name, file, lost.Cause()), Suggestion: "name the file that has it now"}
		if home := newHome(m); home != "" && lost.Step == nil {
			report.Message = fmt.Sprintf("`%s` was moved from `%s` to `%s` %s", name, file, home, lost.Cause())
			report.Suggestion, report.MovedTo = "refer to `"+home+"`", home
		}
		return report
	}))
}

// lossOf returns the removal of the name's declaration from the file, since the line was written.
func lossOf(m mention) *claim.Loss {
	name, file := m.Claim.name, m.Claim.file.Path
	declares := func(text string) bool { return code.DeclaredAt(file, text, name) > 0 }
	if m.Base != nil {
		if before := m.Base.FileText(file).Source; declares(before) {
			return m.NewLoss(file, nil)
		} else if code.Holds(before, name) {
			return nil
		}
	}
	if written := m.WhenWritten(m.LineAt(&m.Claim.Spot)); written != nil && declares(m.TextAfter(written, file)) {
		if step := m.StepThatEnded(written, file, declares); step != nil {
			return m.NewLoss(file, step)
		}
	}
	return nil
}

// newHome returns the changed file that now declares the name, or "".
func newHome(m mention) string {
	if m.Base == nil {
		return ""
	}
	diffs := m.Change.Diff()
	if i := slices.IndexFunc(diffs, func(f tree.FileDiff) bool {
		return vocab.IsSource(f.NewPath) && !code.IsTest(f.NewPath) && code.DeclaredAt(f.NewPath, f.New.Source, m.Claim.name) > 0
	}); i >= 0 {
		return diffs[i].NewPath
	}
	return ""
}

// slack is how many lines a reader looks up and down from where a pointer lands: about a screen in all.
const slack = 25

func resolveLine(m mention, now *textfile.Text) claim.Resolution {
	p, nearest := m.Claim, 0
	distance := func(line int) int { return max(p.first-line, line-p.last, 0) }
	for offset := range code.Offsets(now.Source, p.name) {
		if line, _ := now.Position(offset); nearest == 0 || distance(line) < distance(nearest) {
			nearest = line
		}
	}
	declared := code.DeclaredAt(p.file.Path, now.Source, p.name)
	if distance(nearest) <= slack || declared > 0 && isInBody(now, declared, p.first) {
		return claim.Holds(p.file.Path)
	}
	return claim.Missing(claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report {
		return claim.Report{
			Message:    fmt.Sprintf("`%s` is at line %d of `%s`, not near line %d", p.name, cmp.Or(declared, nearest), p.file.Path, p.first),
			Suggestion: "drop the line number, since the name is enough to find it",
		}
	}})
}

// isInBody reports whether a line lies in the block that another opens, going by indentation.
func isInBody(text *textfile.Text, opening, line int) bool {
	indent := func(n int) int { return len(text.Line(n)) - len(strings.TrimLeft(text.Line(n), " \t")) }
	for n := opening + 1; n <= min(line, text.LineCount()); n++ {
		if rest := strings.TrimSpace(text.Line(n)); rest != "" && vocab.IsLetter(rest[0]) && indent(n) <= indent(opening) {
			return false
		}
	}
	return opening <= line && line <= text.LineCount()
}
