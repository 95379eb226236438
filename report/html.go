package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

//go:embed view/page.html view/*.css view/*.js
var viewFiles embed.FS

// HTML writes the health view: one page that needs no server and no network.
//
// The result enters the page as JSON, and its scripts put it into text nodes. A content security policy lets nothing
// else run or load.
func HTML(w io.Writer, r *check.Result) error {
	// A page is kept, and its commands may run after a commit.
	scope := pinned(r, scopeOf(r))
	return writePage(w, newDeck(r, func(words ...string) string { return commandFor(scope, words...) }).view())
}

func writePage(w io.Writer, view *viewData) error {
	// Marshal escapes "<", so no string can close the element that holds it.
	data, err := json.Marshal(view)
	if err != nil {
		return err
	}
	style, script := joinViewFiles("view/*.css"), joinViewFiles("view/*.js")+"start();\n"
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src %s", sourceHash(style), sourceHash(script))
	_, err = strings.NewReplacer(
		"{{policy}}", policy, "{{title}}", html.EscapeString(view.Name), "{{style}}", style, "{{data}}", string(data), "{{script}}", script,
	).WriteString(w, joinViewFiles("view/page.html"))
	return err
}

func joinViewFiles(pattern string) string {
	var joined strings.Builder
	names, _ := fs.Glob(viewFiles, pattern) // the patterns are constant
	for _, name := range names {
		content, _ := viewFiles.ReadFile(name) // it is embedded
		joined.Write(content)
	}
	// A browser drops carriage returns before it hashes, and a checkout on Windows may have added some.
	return strings.ReplaceAll(joined.String(), "\r", "")
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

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
