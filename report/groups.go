package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// Low findings in installed files, and in linked documents, are each shown as one group.

// isInstalled reports whether a finding is shown in the one group of installed files. What blocks a change is never folded away.
func isInstalled(f finding.Finding) bool { return f.Installed != "" && (!f.FailsGate || !isNew(f)) }

func installedTitle(all []fault) string {
	return display.Count(len(all), "low finding") + " in files that look installed, not written here"
}

// kitLines has a line for each piece of evidence: "3 findings in 2 files, listed in `skills-lock.json`: 2 stale-link, 1 long-skill".
func kitLines(findings []finding.Finding) []string {
	kits := map[string][]finding.Finding{}
	for _, f := range findings {
		kits[f.Installed] = append(kits[f.Installed], f)
	}
	return mapped(slices.Sorted(maps.Keys(kits)), func(evidence string) string {
		counts := map[string]int{}
		for _, f := range faults(kits[evidence]) {
			counts[f.Rule]++
		}
		rules := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
		byRule := mapped(rules, func(rule string) string { return display.Number(counts[rule]) + " " + rule })
		return spread(kits[evidence]) + ", " + evidence + ": " + strings.Join(byRule, ", ")
	})
}

func (s *screen) installed(findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}
	s.line(s.Paint(display.Bold, installedTitle(faults(findings))))
	s.indented(kitLines(findings)...)
	s.line("  ", s.Message("`--format markdown` lists them; `exclude` in `.claudevet.yml` leaves such files out"), "\n")
}

// isLinked reports whether a finding is shown in the one group of linked documents. What a change brought is not, nor a file that was asked for.
func isLinked(r *check.Result, f finding.Finding) bool {
	return f.LinkedFrom != "" && f.Source != finding.FromClaude && !isNew(f) && !isInstalled(f) && len(r.Rerun.Files) == 0
}

func linkedTitle(all []fault) string {
	return display.Count(len(all), "low finding") + " in documents that the instructions link to"
}

func (s *screen) linkedDocuments(findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}
	s.line(s.Paint(display.Bold, linkedTitle(faults(findings))))
	for _, f := range faults(findings) {
		s.line("  ", display.Line(place(f.File, f.Line)), ": ", s.Message(statement(f.Finding)), s.Paint(display.Dim, display.Line(" · "+f.Fingerprint)))
	}
	s.line("  ", s.Message("`claudevet FILE` shows one in full; in `.claudevet.yml`, `include` makes it count in full and `exclude` leaves it out"), "\n")
}

func (p *page) groups() {
	if all := faults(p.parts.linked); len(all) > 0 {
		p.fold(linkedTitle(all), list(all, p.room.rest, p.faultRow))
	}
	if all := faults(p.parts.installed); len(all) > 0 {
		p.fold(installedTitle(all), list(kitLines(p.parts.installed), p.room.rest, prose)+"\nEach finding:\n\n"+list(all, p.room.rest, p.faultRow))
	}
}
