package check

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/risk"
)

func (s *session) rankLines() risk.Ranking {
	if s.Base == nil {
		return risk.Ranking{}
	}
	return risk.Rank(s.Change.Diff(), s.Selected(s.Head))
}

// linesAtRisk leaves out the lines on which the change brought a finding, dismissed or not.
func (s *session) linesAtRisk(ranking risk.Ranking) []risk.Line {
	reported := map[finding.Place]bool{}
	for _, f := range s.Head.Findings {
		if f.Status == finding.New {
			reported[finding.Place{File: f.File, Line: f.Line}] = true
		}
	}
	return ranking.Lines(func(file string, line int) bool { return reported[finding.Place{File: file, Line: line}] })
}
