package report

import (
	"slices"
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
	Retry   string         `json:"retry"`
	Facts   string         `json:"facts"`
	Summary string         `json:"summary"`
	Gaps    []string       `json:"gaps"`
	Files   []reviewedFile `json:"files"`
	Cards   []card         `json:"cards"`
}

type reviewedFile struct {
	Path string `json:"path"`
	// Changed is set when the file was edited after its review.
	Changed   bool     `json:"changed"`
	Summary   string   `json:"summary"`
	Unchecked []string `json:"unchecked"`
}

func (d *deck) review(a *check.Analysis) *viewReview {
	return &viewReview{
		Status: d.line(a.Status), Outcome: d.line(reviewOutcome(a)), Retry: display.Line(d.retryCommand(a)), Facts: d.line(reviewFacts(a)),
		Summary: display.Visible(a.Summary), Gaps: mapped(reviewGaps(a.Files), d.line), Cards: []card{},
		Files: mapped(a.Files, func(file check.AnalysedFile) reviewedFile {
			return reviewedFile{d.line(file.Path), file.Changed, d.line(file.Summary), mapped(file.Unchecked, d.line)}
		}),
	}
}

func (d *deck) savedRun(run check.SavedRun) *viewReview {
	review := d.review(&check.Analysis{
		Status: run.Status, Error: run.Error, Summary: run.Summary, Model: run.Model, Scope: run.Scope,
		CostUSD: run.CostUSD, DurationMS: run.DurationMS, Files: run.Files,
	})
	review.Started, review.Cards = run.Started, d.cards(run.Findings)
	for i := range review.Cards {
		review.Cards[i].Points = 0
	}
	return review
}

func (d *deck) analyzeCommand() string { return d.command("--analyze", "--open") }

// retryCommand names the files whose review failed, or all of the run's if only their comparison did.
func (d *deck) retryCommand(a *check.Analysis) string {
	// A longer command is no help, and a run without --only takes the finished reviews from the cache.
	const mostNamed = 12
	if !a.Unfinished() {
		return ""
	}
	files := slices.DeleteFunc(slices.Clone(a.Files), func(file check.AnalysedFile) bool { return d.texts[file.Path] == nil })
	if failed := slices.DeleteFunc(slices.Clone(files), func(file check.AnalysedFile) bool { return file.Status != "failed" }); len(failed) > 0 {
		files = failed
	}
	command := d.analyzeCommand()
	if len(files) <= mostNamed {
		for _, file := range files {
			command += " --only " + shellWord(asGlob.Replace(d.home.Replace(file.Path)))
		}
	}
	if a.Model != "" {
		command += " --model " + shellWord(a.Model)
	}
	return command
}

// asGlob makes a pattern that matches only the path itself.
var asGlob = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]")
