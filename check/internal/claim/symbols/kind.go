// Package symbols judges the functions, types, constants, variables, keys, flags and subcommands that a text names.
//
// An unknown name is nearly always a library's, so one is false only if this repository defined it and its code has it no more.
package symbols

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/prose"
)

type mention = claim.Mention[*symbol]

// Kind is a name from the code.
var Kind = &claim.Kind[*symbol]{
	Name: "symbol", Scope: claim.AboutRepository,
	Extract: extract,
	Resolve: claim.Each(resolve),
	Sought:  func(m mention) string { return "`" + m.Claim.Subject + "` in the code, outside comments and tests" },
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Dropped | prose.Banned},
		{UpTo: claim.RemovedEarlier, Own: prose.Outside | prose.ToBeMade},
	},
	Guards: guards,
}

// unsought stands for every name where there is neither a change nor a history.
var unsought record

func recordOf(m mention) (*survey, *record) {
	s := surveyOf(cmp.Or(m.Head, m.World))
	return s, cmp.Or(s.records[m.Claim.name], &unsought)
}

func resolve(m mention) claim.Resolution {
	s, r := recordOf(m)
	if m.Head != nil && (r.atBase != "" || r.removed != nil) {
		return claim.NoClaim() // it held at the base
	}
	if fault, found := faultOf(m, s, r); found {
		return claim.Missing(fault)
	}
	switch {
	case m.Claim.form != claim.Span && m.Claim.program == "":
		return claim.NoClaim()
	case r.keptIn != "":
		return claim.Holds(r.keptIn)
	case !s.isSearched:
		return claim.Unknown("no change removed it, and without old files a missing name cannot be told from a library's, so the code was not searched")
	case isOfOtherProgram(m):
		return claim.Unknown(otherProgram)
	case !isHeldToHistory(m):
		return claim.Unknown("little in this file shows that it is about this repository, so the name may be a library's")
	case !s.isWhole:
		return claim.Unknown("the code could not be searched in full")
	}
	return claim.Unknown("the code lacks it, but is not seen to have defined it when the line was written, so it may be a library's or a test's")
}

func faultOf(m mention, s *survey, r *record) (claim.Fault, bool) {
	switch {
	case r.keptIn != "" || !s.isWhole:
	case r.removed != nil:
		lost := m.NewLoss(r.removed.file, nil)
		return lost.Fault(func() claim.Report { return reportRemoval(m, r.removed) }), true
	case r.earlier != nil && isHeldToHistory(m):
		written := m.WhenWritten(m.Text())
		if written == nil || written.Age <= r.earlier.until.Age {
			break
		}
		lost := m.NewLoss(r.earlier.file, cmp.Or(m.StepThatEnded(written, r.earlier.file, m.Claim.isDefinedIn(r.earlier.file)), r.earlier.until))
		return lost.Fault(func() claim.Report { return reportEarlier(m, r.earlier, lost) }), true
	}
	return claim.Fault{}, false
}

func reportRemoval(m mention, was *definition) claim.Report {
	report := claim.Report{
		Message:    fmt.Sprintf("this change removed `%s` from `%s`, and no code names it any more", m.Text(), was.file),
		Suggestion: claim.Removal, Low: !isSure(m, was),
	}
	if diff := diffsByOldPath(m.World)[was.file]; diff != nil {
		if successor := m.Claim.successor(was.file, diff.Old.Source, diff.New.Source); successor != "" {
			report.Message = fmt.Sprintf("this change renamed `%s` to `%s` in `%s`", m.Text(), successor, was.file)
			offer(&report, m, successor)
		}
	}
	return report
}

func reportEarlier(m mention, was *definition, lost *claim.Loss) claim.Report {
	report := claim.Report{
		Message:    fmt.Sprintf("`%s` left `%s` %s, after this was written, and no code names it any more", m.Text(), was.file, lost.Cause()),
		Suggestion: claim.Removal, Low: true, // right about eight times in ten
	}
	if successor := m.Claim.successor(was.file, m.TextBefore(lost.Step, was.file), m.TextAfter(lost.Step, was.file)); successor != "" {
		report.Message = fmt.Sprintf("`%s` was renamed to `%s` in `%s` %s", m.Text(), successor, was.file, lost.Cause())
		offer(&report, m, successor)
	}
	return report
}

// offer proposes the new name. It takes judgement, since what the text says of the old one may have changed with it.
func offer(report *claim.Report, m mention, successor string) {
	report.Suggestion = "write `" + successor + "`, if the rest still holds"
	report.Fixes, report.Unsure = []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: successor}}, true
}

// isSure reports whether a removal by the change may block it. Other sorts are not yet shown to be right nine times in ten.
func isSure(m mention, was *definition) bool {
	isDeclared := was.role == code.Declaration || was.role == code.Variable
	isLongCall := m.Claim.sort == calls && len(m.Claim.text) >= 10
	isProductCode := !code.IsTest(was.file) && !strings.HasPrefix(was.file, ".")
	return m.Claim.form == claim.Span && (m.Claim.sort.isUnmistakable || isLongCall) && isDeclared && isProductCode
}

// Named is an identifier in a text.
type Named struct {
	*claim.Spot
	Form claim.Form
}

// NamedIn returns the identifiers in code spans, commands and drawings that cannot be ordinary words, in its order.
func NamedIn(source *claim.Source) []Named {
	var named []Named
	for _, sym := range setOffIn(source) {
		if sym.sort == identifiers {
			named = append(named, Named{&sym.Spot, sym.form})
		}
	}
	return named
}

// IsGone reports whether an identifier that a page names was searched for, and is nowhere in the code.
func IsGone(w *claim.World, identifier string) bool {
	s := surveyOf(cmp.Or(w.Head, w))
	r := s.records[name{identifier, identifiers}]
	return r != nil && r.keptIn == "" && (s.isSearched && r.mayBeStale || r.removed != nil)
}
