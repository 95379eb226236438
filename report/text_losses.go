package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// longReport is the number of findings, at six lines each, that no longer fits a tall terminal.
const longReport = 10

// loss is what a group of findings takes off the score.
type loss struct {
	name     string
	findings []finding.Finding
	points   int
}

// losses groups high and med findings by rule, costliest first. Low ones come last and together, as they share one cap.
func losses(findings []finding.Finding) []loss {
	const mostRules = 5
	byRule, lows := map[string][]finding.Finding{}, []finding.Finding(nil)
	for _, f := range findings {
		if knownSeverity(f.Severity) == finding.Low {
			lows = append(lows, f)
		} else {
			byRule[f.Rule] = append(byRule[f.Rule], f)
		}
	}
	all := mapped(slices.Sorted(maps.Keys(byRule)), func(rule string) loss { return lossOf(rule, byRule[rule]) })
	slices.SortStableFunc(all, func(a, b loss) int { return cmp.Compare(b.points, a.points) })
	if len(all) > mostRules+1 {
		rest := all[mostRules:]
		others := slices.Concat(mapped(rest, func(l loss) []finding.Finding { return l.findings })...)
		all = append(all[:mostRules], lossOf(display.Count(len(rest), "other rule"), others))
	}
	if len(lows) > 0 {
		all = append(all, lossOf("low findings", lows))
	}
	return all
}

func lossOf(name string, findings []finding.Finding) loss {
	_, points := check.Score(findings)
	return loss{name, findings, points}
}

// spread reads "12 findings in 3 files", and names the file if there is only one.
func spread(findings []finding.Finding) string {
	files := map[string]bool{}
	for _, f := range findings {
		files[f.File] = true
	}
	where := display.Count(len(files), "file")
	if len(files) == 1 {
		where = findings[0].File
	}
	return display.Count(len(faults(findings)), "finding") + " in " + where
}

// mostUrgent puts new faults first, then the worse ones, then those in files that every session loads.
func mostUrgent(r *check.Result) []fault {
	atLaunch := map[string]bool{}
	for _, file := range r.Files {
		atLaunch[file.Path] = file.Loads == "launch"
	}
	rank := map[bool]int{true: 0, false: 1}
	all := faults(where(counted(r), func(f finding.Finding) bool { return !isInstalled(f) && !isLinked(r, f) }))
	slices.SortStableFunc(all, func(a, b fault) int {
		return cmp.Or(rank[isNew(*a.Finding)]-rank[isNew(*b.Finding)], b.Severity.Points()-a.Severity.Points(), rank[atLaunch[a.File]]-rank[atLaunch[b.File]])
	})
	return all
}

// digest ends a long report with where the points went and what to fix first.
func (s *screen) digest(r *check.Result) {
	const mostNamed = 3
	urgent := mostUrgent(r)
	if len(urgent) < longReport {
		return
	}
	all, width := losses(counted(r)), 0
	for _, l := range all {
		width = max(width, len(l.name))
	}
	s.line(s.Paint(display.Bold, "Where the points went"))
	for _, l := range all {
		s.line(display.Line(fmt.Sprintf("%5d  %-*s  ", l.points, width, l.name)), s.Paint(display.Dim, display.Line(spread(l.findings))))
	}
	s.line()
	s.briefly("Fix first", mapped(urgent[:mostNamed], func(f fault) finding.Finding { return *f.Finding }))
}
