package rules

import (
	"slices"

	"github.com/claudevet/claudevet/check/finding"
)

// WithoutRepeats drops a low stale symbol where another rule reports the same words, since that one knows what they name: a script's flag,
// a package, a skill.
func WithoutRepeats(found []finding.Finding) []finding.Finding {
	type columns struct{ start, end int }
	reported := map[finding.Place][]columns{}
	for _, f := range found {
		if f.Kind == finding.Stale && f.Rule != staleSymbol.ID {
			line := finding.Place{File: f.File, Line: f.Line}
			reported[line] = append(reported[line], columns{f.Column, f.EndColumn})
		}
	}
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		return f.Rule == staleSymbol.ID && f.Severity == finding.Low && slices.ContainsFunc(reported[finding.Place{File: f.File, Line: f.Line}], func(other columns) bool {
			return other.start < f.EndColumn && f.Column < other.end
		})
	})
}
