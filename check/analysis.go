package check

import (
	"cmp"
	"context"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/review"
)

// The types of Claude's review.
type (
	// AnalysisOptions say how headless Claude reviews the files. What is unset comes from the configuration, or is the default.
	AnalysisOptions = review.Options
	// AnalysisProgress is the state of a running analysis.
	AnalysisProgress = review.Progress
	// Analysis describes Claude's review. Its findings are among the result's, with the source "claude".
	Analysis = review.Analysis
	// AnalysedFile is the newest review of one file.
	AnalysedFile = review.AnalysedFile
	// SavedRun is an analysis that was kept.
	SavedRun = review.SavedRun
	// SavedRuns are the analyses that were kept for one repository.
	SavedRuns = review.SavedRuns
)

// Advisory reports whether a finding leaves the score and the gates alone, as Claude's do unless they are gated.
func (r *Result) Advisory(f *finding.Finding) bool {
	return f.Source == finding.FromClaude && (r.Analysis == nil || !r.Analysis.Gated)
}

// OpenSavedRuns reads the runs of the repository that holds options.Dir. With options.User it adds the reviews of the
// user's files that were made from other repositories.
func OpenSavedRuns(ctx context.Context, options Options) (*SavedRuns, error) {
	return review.OpenSavedRuns(ctx, options.Dir, cmp.Or(options.Analysis, &AnalysisOptions{}).CacheDir, options.User)
}
