package report

import (
	"io"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// viewProject is a project on a page that covers the memory of all.
type viewProject struct {
	Name  string `json:"name"`
	Error string `json:"error"`
	// FixCommand offers the edits of this project's memory and no others. It is empty if there are none.
	FixCommand string `json:"fixCommand"`
}

// MemorySurveyHTML writes the health view of every project's memory.
func MemorySurveyHTML(w io.Writer, survey *check.MemorySurvey) error {
	r := survey.Result()
	d := newDeck(r, func(words ...string) string { return surveyCommand(r, words...) })
	view := d.view()
	view.Name, view.Source, view.Captions = "memory", "all projects", []string{verified(r)}
	for _, mildest := range severities {
		view.PromptClosings[mildest] = closingWith(surveyCommand(r, "memory", "review"))
	}
	view.Key, view.Groups = storageKey("memory of all projects"), []string{}
	view.PathKey = view.Key
	if len(survey.Projects) == 0 {
		view.Captions = []string{"No project has memory."}
	}
	projectOf := map[string]int{}
	for i, p := range survey.Projects {
		name := display.Line(projectName(&p.StoredMemory))
		projectOf[p.Dir], view.Groups = i, append(view.Groups, name)
		view.Projects = append(view.Projects, viewProject{name, d.line(p.Error), d.fixCommand(p.Findings)})
	}
	for i, file := range r.Files {
		shown, project := &view.Files[i], projectOf[file.Folder]
		shown.Group, shown.Folder = project, view.Groups[project]
		shown.Name = shown.Folder + " › " + d.line(strings.TrimPrefix(file.Path, file.Folder+"/"))
	}
	return writePage(w, view)
}

// surveyCommand returns a command line that covers all projects.
func surveyCommand(r *check.Result, words ...string) string {
	everywhere := "--all-projects"
	if words[0] == "memory" {
		everywhere = "--all"
	}
	return Command(r, append(words, everywhere)...)
}
