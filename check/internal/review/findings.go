package review

import (
	"cmp"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
)

// RulePrefix and a kind make the rule id of one of Claude's findings.
const RulePrefix = "claude-"

// Finding returns the remark as it was made.
func (r *Remark) Finding() finding.Finding {
	f := finding.Finding{
		Rule: RulePrefix + string(r.Kind), Kind: r.Kind, Severity: r.Severity, Scope: r.Scope, Source: finding.FromClaude, Status: finding.Existing,
		File: r.File, Line: r.Line, Title: r.Title, Message: r.Detail, Suggestion: r.Suggestion, Quote: r.Quote, Subject: squeeze(r.Quote),
	}
	for _, file := range r.Cites {
		f.Related = append(f.Related, finding.Place{File: file, Line: 1})
	}
	return f
}

// Findings places the reviews' remarks in the files as they are now. One whose quote has gone is left out, and
// of two with the same kind and overlapping quotes the more severe stays, and is new if either is.
func (s *Subject) Findings(reviews []Review) []finding.Finding {
	var remarks []Remark
	for _, review := range reviews {
		remarks = append(remarks, review.Findings...)
	}
	slices.SortStableFunc(remarks, func(a, b Remark) int { return cmp.Compare(b.Severity.Points(), a.Severity.Points()) })
	var found []finding.Finding
	var places []location
	for _, remark := range remarks {
		doc := s.document(remark.File)
		if doc == nil {
			continue
		}
		at, ok := s.locate(doc, remark.Quote)
		if !ok {
			continue
		}
		i := 0
		for i < len(found) && (found[i].File != remark.File || found[i].Kind != remark.Kind || !places[i].overlaps(at)) {
			i++
		}
		if i == len(found) {
			f := remark.Finding()
			f.Line, f.Column, f.EndColumn = at.line, at.column, at.column+at.end-at.start
			found, places = append(found, f), append(places, at)
		}
		if at.changed || s.Change != nil && slices.ContainsFunc(remark.Cites, s.Change.touches) {
			found[i].Status = finding.New
		}
	}
	return found
}

func (l location) overlaps(other location) bool { return l.start < other.end && other.start < l.end }
