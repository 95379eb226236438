package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// MemorySurveyText writes a row for each project, worst first, and a card for each rule that has findings in any.
func MemorySurveyText(w io.Writer, survey *check.MemorySurvey) error {
	s, r := newScreen(w), survey.Result()
	s.projectTable(mapped(survey.Projects, (*check.SurveyedMemory).Ranked))
	if len(survey.Projects) == 0 {
		return s.Flush()
	}
	for _, category := range survey.Categories() {
		s.memoryCard(category, func(file string) string { return inProject(file, survey.Projects) })
	}
	s.line()
	s.dismissals(r.Dismissed)
	faulty, failed := 0, 0
	for _, p := range survey.Projects {
		s.notRead(p.Skipped)
		if p.Error != "" {
			failed++
		} else if len(p.Findings) > 0 {
			faulty++
		}
	}
	s.editsOffered(surveyCommand(r, "fix"), r.Findings)
	if survey.Score == nil {
		s.line("No project could be checked.")
		return s.Flush()
	}
	totals := fmt.Sprintf("%s in %d of %s", display.Count(len(faults(r.Findings)), "finding"), faulty, display.Count(len(survey.Projects)-failed, "project"))
	if faulty == 0 {
		totals = "no findings in " + display.Count(len(survey.Projects)-failed, "project")
	}
	if failed > 0 {
		totals += "; " + s.Paint(display.Red, fmt.Sprintf("%d more could not be checked", failed))
	}
	s.line(s.score(survey.Score, fmt.Sprintf("Average memory score %d/100", *survey.Score)), ", ", totals, "; ", verified(r), ". Tokens are estimates.")
	return s.Flush()
}

// inProject names a memory file by its project, which is shorter than the folder that Claude Code keeps it in.
func inProject(file string, projects []*check.SurveyedMemory) string {
	i := slices.IndexFunc(projects, func(p *check.SurveyedMemory) bool { return strings.HasPrefix(file, p.Dir+"/") })
	if i < 0 {
		return fromHome(file)
	}
	return projectName(&projects[i].StoredMemory) + " › " + strings.TrimPrefix(file, projects[i].Dir+"/")
}
