package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// Verdict is what the second request, which takes the side of the lines, made of a false statement.
type Verdict string

// The verdicts. The last two confirm a finding.
const (
	linesHold  Verdict = "true"
	minor      Verdict = "minor"
	misleading Verdict = "misleading"
	harmful    Verdict = "harmful"
)

var verdicts = []Verdict{linesHold, minor, misleading, harmful}

func (v Verdict) confirms() bool { return v == misleading || v == harmful }

// ruling is a verdict as the model gave it.
type ruling struct {
	ID, Reason string
	Verdict    Verdict
	Older      bool
	SafeEdit   bool `json:"safe_edit"`
}

// mostCandidates keeps the request within what a model reads with care. The next run takes the rest.
const mostCandidates = 60

// charge is the same for the same lines and evidence, in whatever words they were reported.
func (r *Remark) charge() string {
	parts := []string{r.File, r.Quote, r.Twin}
	for _, e := range r.Evidence {
		parts = append(parts, e.File, squeeze(e.Quote), e.Absent)
	}
	return fmt.Sprintf("%q", parts)
}

// id names all that a verdict is given on.
func (r *Remark) id() string { return digest(r.charge() + *cmp.Or(r.Replacement, new("\x00")))[:8] }

// unconfirmed returns the false statements that have no verdict yet.
func (s *Subject) unconfirmed(reviews []Review) []placed {
	return slices.DeleteFunc(s.placeAll(reviews), func(p placed) bool { return !p.isStatement() || p.Verdict != "" })
}

func (r *request) candidates(j *job) {
	const around = 4
	hunks := &excerpts{Change: r.Change}
	for _, c := range j.candidates[:min(len(j.candidates), mostCandidates)] {
		fmt.Fprintf(r, "\n# Case %s: lines %d to %d\n", c.id(), c.first, c.last)
		lines := unmarked(c.doc, span{c.first - around, c.last + around})
		for i, l := range lines {
			if r.Change.wrote(c.doc, span{l.line, l.line}) {
				lines[i].mark = written
			}
		}
		r.passages("", lines)
		r.section("", "charge", "", c.Detail)
		for _, e := range c.Evidence {
			r.exhibit(e, r.Change.brought(c.doc, e))
		}
		switch {
		case c.Replacement == nil:
		case *c.Replacement == "":
			r.WriteString("The proposal is to delete the lines.\n")
		default:
			r.section("", "replacement", "", *c.Replacement)
		}
		if r.Change != nil {
			hunks.addFor(c)
		}
	}
	if r.Change != nil {
		r.section("A change is under review. It wrote the lines that are marked `+`. Its hunks that touch these lines and their evidence:", "diff", "", hunks.String())
	}
}

func (r *request) exhibit(e finding.Evidence, isNew bool) {
	const around, mostHolders = 2, 5
	about := ""
	if isNew {
		about = " since-this-change"
	}
	if e.Absent == "" {
		text := r.show(e.File)
		var lines []string
		for _, line := range linesOf(span{max(e.Line-around, 1), min(e.Line+strings.Count(e.Quote, "\n")+around, text.LineCount())}) {
			lines = append(lines, fmt.Sprintf("%d|%s", line, display.Clip(text.Line(line), codeLineLimit)))
		}
		r.section("", "evidence", fmt.Sprintf(" path=%q line=\"%d\"", e.File, e.Line)+about, strings.Join(lines, "\n"))
		return
	}
	said := e.String()
	if holders, _ := r.holdersOf(e.Absent); len(holders) > 0 { // what cannot be searched was no evidence
		said += "; it does occur in " + strings.Join(holders[:min(len(holders), mostHolders)], ", ")
	}
	r.section("", "evidence", about, said)
}

// judge puts the verdicts on the statements of a run's reviews, and fails if a candidate is left without one.
func (v *verifier) judge(reviews []Review, j *job, rulings []ruling) error {
	open := 0
	for _, c := range j.candidates {
		i := slices.IndexFunc(rulings, func(r ruling) bool { return r.ID == c.id() && slices.Contains(verdicts, r.Verdict) })
		if i < 0 {
			open++
			continue
		}
		for _, review := range reviews {
			for n := range review.Findings {
				if remark := &review.Findings[n]; remark.isStatement() && remark.charge() == c.charge() {
					// What the second request was not shown, it has not approved.
					*remark = c.Remark
					remark.take(rulings[i], v.Change != nil)
				}
			}
		}
	}
	if open > 0 {
		return fmt.Errorf("%s got no verdict; run again", display.Count(open, "finding"))
	}
	return nil
}

func (r *Remark) take(ruled ruling, hasBase bool) {
	r.Verdict, r.Older, r.ForChange, r.Severity = ruled.Verdict, ruled.Older && hasBase, hasBase, finding.Low
	switch r.Verdict {
	case harmful:
		r.Severity = finding.High
	case misleading:
		r.Severity = finding.Med
	}
	if !ruled.SafeEdit {
		r.Replacement = nil
	}
}
