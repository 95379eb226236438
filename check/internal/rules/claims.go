package rules

import (
	"cmp"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
)

// ReportClaims makes findings of the false claims among the outcomes of a rule's kinds.
func (r *Rule) ReportClaims(outcomes []*claim.Outcome) Output {
	p := r.newPass(nil)
	for _, o := range outcomes {
		if o.Verdict == claim.False {
			p.reportClaim(o)
		}
	}
	return p.Output
}

func (p *Pass) reportClaim(o *claim.Outcome) {
	doc, report := o.Page.Doc, o.Report
	f := finding.Finding{
		Ref: o.Page.TextAt(o.Spot), Subject: cmp.Or(report.Subject, o.Subject), MovedTo: report.MovedTo,
		Message: report.Message, Suggestion: report.Suggestion, SureFix: len(report.Fixes) > 0 && !report.Unsure && o.IsProven(),
	}
	if f.Installed = report.Installed; !o.IsProven() || f.Installed != "" {
		f.Severity = finding.Low
	}
	for _, fix := range report.Fixes {
		f.Edits = append(f.Edits, replace(doc, fix.Start, fix.End, fix.Text))
	}
	if o.Start == o.End {
		f.Line, _ = doc.Text.Position(o.Start)
		p.Report(doc, f)
		return
	}
	p.ReportAt(doc, o.Start, o.End, f)
}
