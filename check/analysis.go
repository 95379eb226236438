package check

import (
	"time"

	"github.com/claudevet/claudevet/check/finding"
)

// AnalysisOptions say how headless Claude reviews the files. What is unset comes from the configuration, or is the default.
type AnalysisOptions struct {
	// APIKey or OAuthToken replaces the user's own login, in the environment or stored. A provider that the environment chooses still applies.
	APIKey, OAuthToken string
	// EmptyHome leaves out the user's login and settings even without those, for a CI job whose variables hold a cloud's or a gateway's credentials.
	EmptyHome bool
	// Skip is a clause that says why no review can run, such as a fork's lack of a key. It is reported and fails no gate.
	Skip string
	// SavedOnly shows the newest saved review of each file and starts none. With no saved run the result has no Analysis.
	SavedOnly bool

	// All reviews every file although there is a base.
	All bool
	// Only reviews the files that match one of these globs or types, whether or not they changed.
	Only []string

	// Model is an alias or a model id; the default is sonnet.
	Model string
	// Budget is the total in US dollars; the default is 2.
	Budget float64
	// Timeout bounds the whole review; the default is 10 minutes.
	Timeout time.Duration
	// Gate, if true, makes all of Claude's findings count, and a review that is partial or failed fail the gate.
	// If it is false none counts. Unset, the confirmed ones do, and with a base only those of them that are new.
	Gate *bool

	// Claude is the program to run instead of the `claude` on PATH.
	Claude string
	// Install fetches the pinned Claude Code with the `npm` on PATH, once there is something to review. Claude wins over it.
	Install bool
	// CacheDir holds the saved runs instead of the user's cache folder. It serves one repository, wherever that is checked out.
	CacheDir string
	// Record is that of an earlier Analysis, which serves as one more saved run, and with SavedOnly as the only one.
	Record string
	// Progress is called, never concurrently, whenever a review starts or ends.
	Progress func(AnalysisProgress)
}

// AnalysisProgress is the state of a running analysis.
type AnalysisProgress struct {
	Done, Total int
	// Running names the reviews that are under way.
	Running []string
	CostUSD float64
}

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
