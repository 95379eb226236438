package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

var severities = []finding.Severity{finding.High, finding.Med, finding.Low}

// knownSeverity takes anything else, which only a JSON file can hold, for low.
func knownSeverity(severity finding.Severity) finding.Severity {
	if severity.Points() == 0 {
		return finding.Low
	}
	return severity
}

// fault is the occurrences of one finding, which cost once. Its own fields are those of the first.
type fault struct {
	*finding.Finding
	occurrences []finding.Finding
}

// ByFault gathers the occurrences of each fault, in the order in which the faults first come up.
func ByFault(findings []finding.Finding) (all [][]finding.Finding) {
	index := map[[2]string]int{}
	for _, f := range findings {
		key := [2]string{f.Fingerprint, f.File}
		if _, seen := index[key]; !seen {
			index[key], all = len(all), append(all, nil)
		}
		all[index[key]] = append(all[index[key]], f)
	}
	return all
}

// faults orders them worst first.
func faults(findings []finding.Finding) []fault {
	return mapped(ByFault(worstFirst(findings)), func(occurrences []finding.Finding) fault { return fault{&occurrences[0], occurrences} })
}

// Fixable counts as `fix` does: every fault that has edits, whether or not they are sure.
func Fixable(findings []finding.Finding) int {
	return len(ByFault(where(findings, func(f finding.Finding) bool { return len(f.Edits) > 0 })))
}

// lines lists each line of a fault once.
func (f fault) lines() []int {
	return slices.Compact(mapped(f.occurrences, func(f finding.Finding) int { return f.Line }))
}

func worstFirst(findings []finding.Finding) []finding.Finding {
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b finding.Finding) int { return cmp.Compare(b.Severity.Points(), a.Severity.Points()) })
	return sorted
}

// parts holds each finding under the heading that a report for people gives it.
type parts struct {
	fresh, older []finding.Finding
	// reviewed are those of Claude's that are not confirmed or do not count.
	reviewed []finding.Finding
	// installed and linked are each shown as one group.
	installed, linked []finding.Finding
}

func partition(r *check.Result) (p parts) {
	for _, f := range r.Findings {
		switch {
		case isInstalled(f):
			p.installed = append(p.installed, f)
		case isLinked(r, f):
			p.linked = append(p.linked, f)
		case f.Source == finding.FromClaude && !f.Counts:
			p.reviewed = append(p.reviewed, f)
		case isNew(f):
			p.fresh = append(p.fresh, f)
		default:
			p.older = append(p.older, f)
		}
	}
	return p
}

func isNew(f finding.Finding) bool { return f.Status == finding.New }

func isAdded(d finding.Dismissed) bool { return d.Added }

// toRepair is what a patch, a prompt and `fix` cover: with a base, only what the change brought, and nothing in installed files.
func toRepair(r *check.Result) []finding.Finding {
	return where(r.Findings, func(f finding.Finding) bool { return (r.Base == nil || isNew(f)) && !isInstalled(f) })
}

func counted(r *check.Result) []finding.Finding {
	return where(r.Findings, func(f finding.Finding) bool { return !r.Advisory(&f) })
}

// tally reads "1 high, 2 low".
func tally(all []fault) string {
	counts := map[finding.Severity]int{}
	for _, f := range all {
		counts[knownSeverity(f.Severity)]++
	}
	var parts []string
	for _, severity := range severities {
		if n := counts[severity]; n > 0 {
			parts = append(parts, display.Number(n)+" "+string(severity))
		}
	}
	return strings.Join(parts, ", ")
}
