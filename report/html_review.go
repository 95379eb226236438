package report

import (
	"strings"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// viewReview is Claude's review of this check, or a saved run with its cards.
type viewReview struct {
	Started time.Time `json:"started,omitzero"`
	Status  string    `json:"status"`
	Outcome string    `json:"outcome"`
	// Retry is the command that tries again what failed, or "".
	Retry   string               `json:"retry"`
	Facts   string               `json:"facts"`
	Summary string               `json:"summary"`
	Gaps    []string             `json:"gaps"`
	Files   []check.AnalysedFile `json:"files"`
	Cards   []card               `json:"cards"`
}

func (d *deck) review(a *check.Analysis) *viewReview {
	return &viewReview{
		Status: d.line(a.Status), Outcome: d.line(reviewOutcome(a)), Retry: display.Line(d.retryCommand(a)), Facts: d.line(reviewFacts(a)),
		Summary: display.Visible(a.Summary), Gaps: mapped(reviewGaps(a.Files), d.line), Cards: []card{},
		Files: mapped(a.Files, func(file check.AnalysedFile) check.AnalysedFile {
			return check.AnalysedFile{Path: d.line(file.Path), Changed: file.Changed, Summary: d.line(file.Summary), Unchecked: mapped(file.Unchecked, d.line)}
		}),
	}
}

func (d *deck) savedRun(run check.SavedRun) *viewReview {
	review := d.review(analysisOf(run))
	review.Started, review.Cards = run.Started, d.cards(run.Findings)
	for i := range review.Cards {
		review.Cards[i].Points = 0
	}
	return review
}

// reviewUnits gives each file's type as --only names it.
func reviewUnits(r *check.Result) [][]string {
	types := map[string]string{}
	for _, file := range r.Files {
		if types[file.Path] = file.Type; strings.HasPrefix(file.Type, "memory-") {
			types[file.Path] = "memory"
		}
	}
	return mapped(r.ReviewUnits, func(paths []string) []string { return mapped(paths, func(path string) string { return types[path] }) })
}

func (d *deck) analyzeCommand() string { return d.command("--analyze", "--open") }

// retryCommand names the files whose review failed, or all of the run's if only their comparison did.
func (d *deck) retryCommand(a *check.Analysis) string {
	// A longer command is no help, and without a base a run without --only takes the finished reviews from the cache.
	const mostNamed = 12
	if !a.Unfinished() {
		return ""
	}
	files := where(a.Files, func(file check.AnalysedFile) bool { return d.texts[file.Path] != nil })
	if failed := where(files, func(file check.AnalysedFile) bool { return file.Status == "failed" }); len(failed) > 0 {
		files = failed
	}
	command := d.analyzeCommand()
	if len(files) <= mostNamed || d.result.Base != nil {
		for _, file := range files {
			command += " --only " + shellWord(asGlob.Replace(d.home.Replace(file.Path)))
		}
	}
	if a.Model != "" && a.Model != check.AgentModel {
		command += " --model " + shellWord(a.Model)
	}
	return command
}

// asGlob makes a pattern that matches only the path itself.
var asGlob = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]")
