package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/display"
)

// RulePrefix and a kind make the rule id of one of Claude's findings.
const RulePrefix = "claude-"

// Finding returns the remark as it was made.
func (r *Remark) Finding() finding.Finding {
	f := finding.Finding{
		Rule: RulePrefix + string(r.Kind), Kind: r.Kind, Severity: r.Severity, Scope: r.Scope, Source: finding.FromClaude, Status: finding.Existing,
		File: r.File, Line: r.Line, Title: r.Title, Message: r.Detail, Suggestion: r.Suggestion, Quote: strings.TrimSpace(r.Quote),
		Subject: cmp.Or(r.Subject, squeeze(r.Quote)), Evidence: r.Evidence, Confirmed: r.Verdict.confirms(),
	}
	if more := strings.Count(r.Quote, "\n"); more > 0 {
		f.EndLine = r.Line + more
	}
	switch {
	case r.Replacement == nil:
	case *r.Replacement == "":
		f.Suggestion = "delete it"
	default:
		f.Suggestion = "write: " + display.Clip(squeeze(strings.ReplaceAll(*r.Replacement, "\n", " ⏎ ")), textLimit)
	}
	for _, file := range r.Cites {
		f.Related = append(f.Related, finding.Place{File: file, Line: 1})
	}
	return f
}

// placed is a remark in its file as that is now.
type placed struct {
	Remark
	location
	doc *load.Document
}

// place fails for a remark whose quote has gone, and for a false statement whose lines or evidence have changed.
func (s *Subject) place(r Remark) (placed, bool) {
	doc := s.document(r.File)
	if doc == nil {
		return placed{}, false
	}
	at, ok := s.show(doc.Path).locate(r.Quote, r.Line)
	if r.Line = at.first; ok && r.isStatement() {
		// A quote is found without the blank lines at its ends.
		at.first -= strings.Count(r.Quote[:len(r.Quote)-len(strings.TrimLeft(r.Quote, " \t\n"))], "\n")
		r.Line, at.last = at.first, at.first+strings.Count(r.Quote, "\n")
		if at.first < 1 || at.last > doc.Text.LineCount() || s.show(doc.Path).lines(at.span) != r.Quote {
			return placed{}, false
		}
		r.Evidence = s.recheck(doc, r.Evidence)
		ok = r.isStatement()
	}
	return placed{r, at, doc}, ok
}

// placeAll keeps one of the remarks that say the same of a passage: one with a verdict, else one with evidence, else the most severe.
func (s *Subject) placeAll(reviews []Review) (all []placed) {
	var remarks []Remark
	for _, review := range reviews {
		remarks = append(remarks, review.Findings...)
	}
	slices.SortStableFunc(remarks, func(a, b Remark) int {
		return cmp.Or(min(len(b.Verdict), 1)-min(len(a.Verdict), 1), min(len(b.Evidence), 1)-min(len(a.Evidence), 1), b.Severity.Points()-a.Severity.Points())
	})
	for _, remark := range remarks {
		if p, ok := s.place(remark); ok && !slices.ContainsFunc(all, p.repeats) {
			all = append(all, p)
		}
	}
	return all
}

func (p placed) repeats(other placed) bool {
	if other.isStatement() && p.isAboutTruth() {
		return p.doc == other.doc && p.overlaps(other.span)
	}
	return p.doc == other.doc && p.Kind == other.Kind && p.start < other.end && other.start < p.end
}

// isNew reports whether the change wrote a remark's lines or made them false. The model can only deny that.
func (s *Subject) isNew(p placed) bool {
	brought := func(e finding.Evidence) bool { return s.Change.brought(p.doc, e) }
	return !p.Older && (s.Change.wrote(p.doc, p.span) || slices.ContainsFunc(p.Evidence, brought) || slices.ContainsFunc(p.Cites, s.Change.touches))
}

// Findings places the reviews' remarks in the files as they are now.
func (s *Subject) Findings(reviews []Review) (found []finding.Finding) {
	for _, p := range s.placeAll(reviews) {
		if p.IsWithdrawn() {
			continue
		}
		f := p.Finding()
		if !p.isStatement() {
			f.Column, f.EndColumn = p.column, p.column+p.end-p.start
		} else if p.Replacement != nil {
			// A saved run may have been edited, and the text around the lines has a say too.
			if edit, err := s.editFor(p.doc, p.span, *p.Replacement); err == nil {
				f.Edits = []finding.Edit{edit}
			}
		}
		// A topic records what was learnt on one day, and is read only on demand. The rules' findings there are low too.
		if p.doc.Type == load.MemoryTopic {
			f.Severity = finding.Low
		}
		if s.isNew(p) {
			f.Status = finding.New
		}
		found = append(found, f)
	}
	return found
}
