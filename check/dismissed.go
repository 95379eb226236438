package check

import (
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/internal/secret"
)

// Counted returns a judged side's findings without the dismissed ones.
func (of *side) Counted() []finding.Finding { return of.Dismissals.Remaining(of.Findings) }

// Dismiss separates the head's findings, and any finished ones besides, into those that count and those set aside.
func (s *session) Dismiss(besides []finding.Finding) ([]finding.Finding, []finding.Dismissed) {
	findings := slices.Concat(s.Head.Findings, besides)
	slices.SortStableFunc(findings, byPlace)
	var atBase *dismissal.Set
	if s.Base != nil {
		atBase = s.Base.Dismissals
	}
	kept, dismissed := s.Head.Dismissals.Split(findings, atBase)
	dismissed, pending, notes := s.Head.Dismissals.Lock(s.Policy.Locks, dismissed, atBase)
	kept, s.Notes = append(kept, pending...), append(s.Notes, notes...)
	slices.SortStableFunc(kept, byPlace)
	return kept, dismissed
}

// DismissalNotes describes the dismissals that match nothing although their rule ran on their files, and new ones that match everything.
func (s *session) DismissalNotes(analysed bool) []finding.Note {
	notes := s.Head.Dismissals.Invalid
	docs := s.Selected(s.Head)
	for _, entry := range s.Head.Dismissals.Entries {
		ran := analysed && s.Base == nil
		if i := slices.IndexFunc(rules.All, func(r *rules.Rule) bool { return r.ID == entry.Rule }); i >= 0 {
			ran = s.ruleRuns(rules.All[i])
		}
		seen := entry.IsComment() || s.Repo.Prefix == "" && s.Options.Files == nil || slices.ContainsFunc(docs, func(doc *load.Document) bool { return entry.File.Match(doc.Path) })
		// The user's and the organisation's entries serve every project, and each check sees only some of their files.
		seen = seen && !entry.Personal && !entry.ByPolicy
		note := finding.Note{File: entry.In, Line: entry.Line, New: s.Base != nil && !s.Base.Dismissals.Has(entry)}
		switch {
		case note.New && entry.IsBlanket():
			note.Message = fmt.Sprintf("this change dismisses every `%s` finding in %s, later ones included: %s", entry.Rule, quoted(entry.File), entry.Reason)
		case !entry.Used() && ran && seen:
			note.Message = fmt.Sprintf("this dismissal of `%s` matched no finding", entry.Rule)
		default:
			continue
		}
		note.Message = secret.Mask(note.Message)
		notes = append(notes, note)
	}
	return notes
}
