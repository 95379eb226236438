package review

import (
	"cmp"
	"fmt"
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
func (s *Subject) place(r Remark) (p placed, ok bool) {
	if p.Remark, p.doc = r, s.document(r.File); p.doc == nil {
		return p, false
	}
	if !r.isStatement() {
		p.location, ok = s.show(r.File).locate(r.Quote, r.Line)
		p.Line = p.first
		return p, ok
	}
	copies := s.show(r.File).wholeLines(r.Quote)
	i := slices.IndexFunc(copies, func(at span) bool { return r.Twin == "" || twinOf(p.doc, copies, at) == r.Twin })
	if i < 0 || r.Twin == "" && len(copies) > 1 {
		return p, false
	}
	p.span, p.Line = copies[i], copies[i].first
	if r.Section != "" && r.Section != s.sectionDigest(p.doc, p.first) {
		return p, false
	}
	// A verdict that was given without a change does not say whether this one is to blame.
	if p.Evidence = s.recheck(p.doc, r.Evidence); !r.ForChange && s.isNew(p) {
		p.Verdict = ""
	}
	return p, p.isStatement()
}

// twinOf names one of several copies of some lines by its heading, and its place among the copies under that.
func twinOf(doc *load.Document, copies []span, at span) string {
	section := sectionAround(doc, at.first)
	near := slices.DeleteFunc(slices.Clone(copies), func(other span) bool { return !section.holds(other.first) })
	return digest(fmt.Sprint(doc.Text.Line(section.first), slices.Index(near, at), len(near)))
}

func (s *Subject) sectionDigest(doc *load.Document, line int) string {
	return digest(s.show(doc.Path).lines(sectionAround(doc, line)))
}

// placeAll keeps one of the remarks that say the same of a passage. A charge that has its verdict is not judged again.
func (s *Subject) placeAll(reviews []Review) (kept []placed) {
	var all []placed
	judged := map[string]bool{}
	for _, review := range reviews {
		for _, remark := range review.Findings {
			if p, ok := s.place(remark); ok {
				all, judged[p.charge()] = append(all, p), judged[p.charge()] || p.Verdict != ""
			}
		}
	}
	// Lines that were cleared of one charge may be guilty of another.
	precedence := func(p placed) int {
		return slices.Index([]bool{s.settles(p), p.isStatement() && !judged[p.charge()], p.Verdict.confirms(), p.Verdict != "", true}, true)
	}
	slices.SortStableFunc(all, func(a, b placed) int {
		return cmp.Or(precedence(a)-precedence(b), b.Severity.Points()-a.Severity.Points())
	})
	for _, p := range all {
		if !slices.ContainsFunc(kept, p.repeats) {
			kept = append(kept, p)
		}
	}
	return kept
}

// settles reports whether a statement leaves nothing to ask about its lines.
func (s *Subject) settles(p placed) bool {
	return p.Verdict.confirms() && (s.Change == nil || s.isNew(p))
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
