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
	occurrences []*finding.Finding
}

// faults joins occurrences, and orders them worst first.
func faults(findings []finding.Finding) []fault {
	var all []fault
	index, sorted := map[[2]string]int{}, worstFirst(findings)
	for i := range sorted {
		f := &sorted[i]
		key := [2]string{f.Fingerprint, f.File}
		if _, seen := index[key]; !seen {
			index[key], all = len(all), append(all, fault{Finding: f})
		}
		all[index[key]].occurrences = append(all[index[key]].occurrences, f)
	}
	return all
}

// lines lists each line of a fault once.
func (f fault) lines() []int {
	return slices.Compact(mapped(f.occurrences, func(f *finding.Finding) int { return f.Line }))
}

func worstFirst(findings []finding.Finding) []finding.Finding {
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b finding.Finding) int { return cmp.Compare(b.Severity.Points(), a.Severity.Points()) })
	return sorted
}

// partition parts the findings into the new ones, the older ones, and those of Claude's that are not confirmed or do not count.
// It leaves out those that are shown as a group.
func partition(r *check.Result) (fresh, older, reviewed []finding.Finding) {
	for _, f := range r.Findings {
		switch {
		case isInstalled(&f), isLinked(r, &f):
		case f.Source == finding.FromClaude && !f.Counts:
			reviewed = append(reviewed, f)
		case f.Status == finding.New:
			fresh = append(fresh, f)
		default:
			older = append(older, f)
		}
	}
	return fresh, older, reviewed
}

func isNew(f *finding.Finding) bool { return f.Status == finding.New }

func isAdded(d finding.Dismissed) bool { return d.Added }

// toRepair is what a patch, a prompt and `fix` cover: with a base, only what the change brought, and nothing in installed files.
func toRepair(r *check.Result) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return r.Base != nil && !isNew(&f) || isInstalled(&f) })
}

func counted(r *check.Result) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return r.Advisory(&f) })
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
