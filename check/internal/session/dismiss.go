package session

import (
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/remark"
	"github.com/claudevet/claudevet/check/internal/rules"
)

// Counted returns a judged side's findings without the dismissed ones.
func (of *Side) Counted() []finding.Finding { return of.Dismissals.Remaining(of.Findings) }

// Dismiss separates the head's findings, and any finished ones besides, into those that count and those set aside.
func (s *Session) Dismiss(besides []finding.Finding) ([]finding.Finding, []dismissal.Dismissed) {
	findings := slices.Concat(s.Head.Findings, besides)
	slices.SortStableFunc(findings, ByPlace)
	var atBase *dismissal.Set
	if s.Base != nil {
		atBase = s.Base.Dismissals
	}
	kept, dismissed := s.Head.Dismissals.Split(findings, atBase)
	dismissed, pending, notes := s.Head.Dismissals.Lock(s.Policy.Locked, dismissed, atBase)
	kept, s.Notes = append(kept, pending...), append(s.Notes, notes...)
	slices.SortStableFunc(kept, ByPlace)
	return kept, dismissed
}

// UnusedDismissals notes dismissals that match nothing although their rule ran on their files.
func (s *Session) UnusedDismissals(analysed bool) []remark.Note {
	notes := s.Head.Dismissals.Invalid
	docs := s.Selected(s.Head)
	for _, entry := range s.Head.Dismissals.Entries {
		ran := analysed && s.Base == nil
		if i := slices.IndexFunc(rules.All, func(r *rules.Rule) bool { return r.ID == entry.Rule }); i >= 0 {
			ran = s.ruleRuns(rules.All[i])
		}
		seen := entry.IsComment() || s.Repo.Prefix == "" || slices.ContainsFunc(docs, func(doc *load.Document) bool { return entry.File.Match(doc.Path) })
		if !entry.Used() && ran && seen {
			notes = append(notes, remark.Note{File: entry.In, Line: entry.Line, Message: fmt.Sprintf("this dismissal of `%s` matched no finding", entry.Rule)})
		}
	}
	return notes
}
