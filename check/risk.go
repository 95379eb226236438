package check

import (
	"path"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/tree"
)

func (s *session) rankLines() risk.Ranking {
	if s.Base == nil {
		return risk.Ranking{}
	}
	// A dismissal repeats the words of its line, and changes nothing that the line says.
	isConfig := func(file tree.FileDiff) bool {
		return path.Base(file.Path()) == config.FileName || file.Path() == s.Head.Config.Path
	}
	return risk.Rank(slices.DeleteFunc(slices.Clone(s.Change.Diff()), isConfig), s.Selected(s.Head))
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
