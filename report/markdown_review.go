package report

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

func (p *page) review() {
	p.reviewHeading()
	var lead, style, older []fault
	for _, f := range p.reviewed {
		switch {
		case p.r.Base != nil && f.Status != finding.New:
			older = append(older, f)
		case isStyle(f.Kind) && !f.FailsGate:
			style = append(style, f)
		default:
			lead = append(lead, f)
		}
	}
	if len(lead) > 0 {
		p.leadingRows(lead, p.faultRow)
	}
	if len(style) > 0 {
		p.aside(display.Count(len(style), "finding")+" by Claude on style", list(style, p.room.rest, p.faultRow))
	}
	if len(older) > 0 {
		p.aside(display.Count(len(older), "finding")+" by Claude in older text", list(older, p.room.rest, p.faultRow))
	}
	if p.r.Analysis != nil {
		if gaps := reviewGaps(p.r.Analysis.Files); len(gaps) > 0 {
			p.aside("Files without a current review", list(gaps, p.room.rest, prose))
		}
	}
}

// isStyle reports whether a kind of Claude's findings leaves the instructions true and possible to follow.
func isStyle(kind finding.Kind) bool {
	return !slices.Contains([]finding.Kind{finding.Stale, finding.Invalidate, finding.Contradiction, finding.Override}, kind)
}

func (p *page) reviewHeading() {
	a := p.r.Analysis
	if a == nil {
		return
	}
	if reviewFacts(a) == "" {
		p.block(prose(reviewOutcome(a)))
		return
	}
	found := display.Count(len(p.reviewed), "finding")
	if counting := len(faults(slices.DeleteFunc(slices.Clone(p.r.Findings), func(f finding.Finding) bool { return !f.Counts }))); counting > 0 {
		found = strings.TrimSuffix(display.Count(counting, "confirmed finding")+" above, and "+display.Count(len(p.reviewed), "other"), ", and 0 others")
	}
	if a.Unfinished() {
		found += " so far"
	}
	p.block("#### Claude's review: ", found, "\n\n<sub>", prose(reviewFacts(a)), "</sub>")
	if a.Summary != "" {
		p.block("> ", prose(a.Summary))
	}
}
