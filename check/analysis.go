package check

import (
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/review"
)

// The review reads and fills these as they are.
type (
	// AnalysisOptions say how headless Claude reviews the files.
	AnalysisOptions = review.Options
	// AnalysisProgress is the state of a running analysis.
	AnalysisProgress = review.Progress
	// ReviewRequest is what headless Claude would be asked, for any agent to answer.
	ReviewRequest = review.Request
)

// Analysis describes Claude's review. Its findings are among the result's, with the source "claude".
type Analysis struct {
	// Status is "complete", "partial", "failed" or "skipped"; Error gives the cause of the last three.
	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
	// NothingReviewed is set on a complete review that had nothing to look at. Scope then says why.
	NothingReviewed bool `json:"nothing_reviewed,omitempty"`
	// Gated is set when all of Claude's findings count toward the score and the gate.
	Gated   bool   `json:"gated"`
	Summary string `json:"summary"`
	Model   string `json:"model"`
	// Scope says in a few words which files and lines were chosen.
	Scope      string  `json:"scope"`
	CostUSD    float64 `json:"cost_usd"`
	DurationMS int64   `json:"duration_ms"`
	// Dropped counts findings whose quote was not in the file they cite.
	Dropped int            `json:"dropped"`
	Files   []AnalysedFile `json:"files"`
	// Runs are the saved runs, newest first.
	Runs []SavedRun `json:"runs"`

	// Record holds the run in one word, for a later run that has no cache folder.
	Record string `json:"-"`

	// whole is set when every file was reviewed, so that a dismissal which matched nothing is worth a note.
	whole bool
}

// Unfinished reports whether a review ran and is partial or failed. It is false for nil.
func (a *Analysis) Unfinished() bool {
	return a != nil && a.Status != "complete" && a.Status != "skipped"
}

// AnalysedFile is the newest review of one file.
type AnalysedFile struct {
	Path string `json:"path"`
	// Status is "reviewed", "cached" or "failed".
	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
	// Changed is set when the file was edited after its review.
	Changed bool `json:"changed"`
	// Summary and Unchecked, the claims that Claude could not verify, stand on a file rather than on its imports.
	Summary   string   `json:"summary,omitempty"`
	Unchecked []string `json:"unchecked,omitempty"`
}

// SavedRun is an analysis that was kept.
type SavedRun struct {
	ID         string            `json:"id"`
	Started    time.Time         `json:"started"`
	Status     string            `json:"status"`
	Error      string            `json:"error,omitempty"`
	Summary    string            `json:"summary"`
	Model      string            `json:"model"`
	Scope      string            `json:"scope"`
	CostUSD    float64           `json:"cost_usd"`
	DurationMS int64             `json:"duration_ms"`
	Files      []AnalysedFile    `json:"files"`
	Findings   []finding.Finding `json:"findings"`
}

// isWhole reports whether an analysis reviewed every file. It is false for nil.
func (a *Analysis) isWhole() bool { return a != nil && a.whole }

// reviewGates returns the gate that a gated review adds, if it ran.
func reviewGates(a *Analysis) []Gate {
	if a == nil || !a.Gated || a.Status == "skipped" {
		return nil
	}
	detail := "Claude's review is " + a.Status
	if a.NothingReviewed {
		detail = "Claude had nothing to review"
	}
	return []Gate{{Name: "gate-analysis", Passed: a.Status == "complete", Detail: detail}}
}

// Advisory reports whether a finding leaves the score and the gates alone, as Claude's do unless they count or are gated.
func (r *Result) Advisory(f *finding.Finding) bool {
	return f.Source == finding.FromClaude && !f.Counts && (r.Analysis == nil || !r.Analysis.Gated)
}
