package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// formatVersion is the version of a saved run. Fields may be added within a version; testdata holds a sample of each.
const formatVersion = 1

// Run is one analysis, as it is saved.
type Run struct {
	Version    int       `json:"version"`
	ID         string    `json:"id"`
	Started    time.Time `json:"started"`
	Model      string    `json:"model"`
	Scope      string    `json:"scope"`
	DurationMS int64     `json:"duration_ms"`
	Reviews    []Review  `json:"reviews"`
	// Repository is a digest of the repository's identity. It is empty where there is none, and in runs of the first release.
	Repository string `json:"repository,omitempty"`
	// ByAgent is set on a run of answers that were handed in. Nothing of it ever counts.
	ByAgent bool `json:"by_agent,omitempty"`

	// dir is the folder that the run was read from.
	dir string
}

// Review is the result of one job.
type Review struct {
	// Path is "" for the review of a change, the comparison of the files and the confirmation.
	Path     string   `json:"path"`
	Reviewer reviewer `json:"reviewer"`
	Key      string   `json:"key"`
	// Files holds a digest of each file under review.
	Files map[string]string `json:"files"`
	// User is set on a review that holds in every project.
	User bool `json:"user,omitempty"`
	// Reused is set on a review that an earlier run paid for.
	Reused    bool     `json:"reused,omitempty"`
	Error     string   `json:"error,omitempty"`
	CostUSD   float64  `json:"cost_usd"`
	Summary   string   `json:"summary,omitempty"`
	Unchecked []string `json:"unchecked,omitempty"`
	Dropped   int      `json:"dropped,omitempty"`
	Findings  []Remark `json:"findings,omitempty"`
}

// Remark is a finding whose quote was verified.
type Remark struct {
	Kind       finding.Kind     `json:"kind"`
	Severity   finding.Severity `json:"severity"`
	Scope      finding.Scope    `json:"scope"`
	Title      string           `json:"title"`
	Detail     string           `json:"detail"`
	Suggestion string           `json:"suggestion"`
	File       string           `json:"file"`
	Line       int              `json:"line"`
	Quote      string           `json:"quote"`
	// Cites are the other files that the finding names.
	Cites []string `json:"cites,omitempty"`
	// Subject is the line on which the model's quote starts, so that its wording does not decide the finding's identity.
	Subject string `json:"subject,omitempty"`

	// Evidence makes the remark a false statement. Its Quote is then whole lines, and its Replacement, if any, is for those.
	Evidence    []finding.Evidence `json:"evidence,omitempty"`
	Replacement *string            `json:"replacement,omitempty"`
	Verdict     Verdict            `json:"verdict,omitempty"`
	// Older is set where the second request found that the change under review neither caused nor wrote it.
	Older bool `json:"older,omitempty"`
	// ForChange is set where it was asked that at all.
	ForChange bool `json:"for_change,omitempty"`
	// Twin tells apart lines that stand in the file more than once.
	Twin string `json:"twin,omitempty"`
	// Section is a digest of the lines' section. It is kept where they can be made true without being changed, as a list's are.
	Section string `json:"section,omitempty"`
}

func (r *Remark) isStatement() bool { return len(r.Evidence) > 0 }

func (r *Remark) isAboutTruth() bool { return r.Kind == finding.Stale || r.Kind == finding.Invalidate }

// IsWithdrawn reports whether the second request found the lines true after all.
func (r *Remark) IsWithdrawn() bool { return r.Verdict == linesHold }

// involves reports whether a remark lies in, or cites, a file that is wanted.
func (r *Remark) involves(wanted func(file string) bool) bool {
	return wanted(r.File) || slices.ContainsFunc(r.Cites, wanted)
}

// CostUSD is what the run paid.
func (r *Run) CostUSD() (cost float64) {
	for _, review := range r.Reviews {
		cost += review.CostUSD
	}
	return cost
}

// Dropped counts the findings that could not be verified.
func (r *Run) Dropped() (dropped int) {
	for _, review := range r.Reviews {
		dropped += review.Dropped
	}
	return dropped
}

// Status returns "complete", "partial" or "failed", and the cause of the last two.
func (r *Run) Status() (status, cause string) {
	var causes []string
	failed := slices.DeleteFunc(slices.Clone(r.Reviews), func(review Review) bool { return review.Error == "" })
	for _, review := range failed {
		if !slices.Contains(causes, review.Error) {
			causes = append(causes, review.Error)
		}
	}
	if most := 2; len(causes) > most {
		causes = append(causes[:most], "and "+display.Count(len(causes)-most, "other cause"))
	}
	switch cause = strings.Join(causes, "; "); {
	case len(failed) == 0:
		return "complete", ""
	case len(failed) == len(r.Reviews):
		return "failed", cause
	case len(failed) == 1 && failed[0].Path == "":
		return "partial", broadTasks[failed[0].Reviewer].missed + ": " + cause
	}
	return "partial", fmt.Sprintf("%d of %d reviews did not finish: %s", len(failed), len(r.Reviews), cause)
}

// Summary is what the reviewers with the worst findings said, or else the last one.
func (r *Run) Summary() string {
	const most = 3
	weight := func(review Review) (points int) {
		for _, remark := range review.Findings {
			points += remark.Severity.Points()
		}
		return points
	}
	spoken := slices.DeleteFunc(slices.Clone(r.Reviews), func(review Review) bool {
		// It was written before the verdicts.
		return review.Summary == "" || slices.ContainsFunc(review.Findings, func(remark Remark) bool { return remark.IsWithdrawn() })
	})
	if len(spoken) == 1 && len(r.Reviews) <= 2 {
		return spoken[0].Summary
	}
	chosen := slices.DeleteFunc(slices.Clone(spoken), func(review Review) bool { return weight(review) == 0 })
	if len(chosen) == 0 {
		chosen = spoken[max(len(spoken)-1, 0):]
	}
	slices.SortStableFunc(chosen, func(a, b Review) int { return cmp.Compare(weight(b), weight(a)) })
	var sentences []string
	for _, review := range chosen[:min(len(chosen), most)] {
		about := "`" + review.Path + "`: "
		switch {
		case review.Reviewer == changeReviewer:
			about = "The change: "
		case review.Path == "":
			about = "Across files: "
		}
		sentences = append(sentences, about+review.Summary)
	}
	return strings.Join(sentences, " ")
}
