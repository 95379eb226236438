package report

import (
	"slices"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// isLinked reports whether a finding is shown in the one group of linked documents. What a change brought is not, nor a file that was asked for.
func isLinked(r *check.Result, f *finding.Finding) bool {
	return f.LinkedFrom != "" && f.Source != finding.FromClaude && !isNew(f) && !isInstalled(f) && len(r.Rerun.Files) == 0
}

func linkedFindings(r *check.Result) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return !isLinked(r, &f) })
}

func linkedTitle(all []fault) string {
	return display.Count(len(all), "low finding") + " in documents that the instructions link to"
}

func (s *screen) linkedDocuments(r *check.Result) {
	findings := linkedFindings(r)
	if len(findings) == 0 {
		return
	}
	s.line(s.Paint(display.Bold, linkedTitle(faults(findings))))
	for _, f := range faults(findings) {
		s.line("  ", display.Line(place(f.File, f.Line)), ": ", s.Message(statement(f.Finding)), s.Paint(display.Dim, display.Line(" · "+f.Fingerprint)))
	}
	s.line("  ", s.Message("`claudevet FILE` shows one in full; in `.claudevet.yml`, `include` makes it count in full and `exclude` leaves it out"), "\n")
}

func (p *page) linkedDocuments() {
	if all := faults(linkedFindings(p.r)); len(all) > 0 {
		p.fold(linkedTitle(all), list(all, p.room.rest, p.faultRow))
	}
}
