package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/review"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// SavedRuns are the analyses that were kept for one repository.
type SavedRuns struct {
	// Runs are newest first. No file in them is marked as changed.
	Runs []SavedRun
	// Problems describe saved runs that cannot be read.
	Problems []error

	store  review.Store
	stored []*review.Run
}

// OpenSavedRuns reads the runs of the repository that holds options.Dir. With options.User it adds the reviews of the
// user's files that were made from other repositories.
func OpenSavedRuns(ctx context.Context, options Options) (*SavedRuns, error) {
	repo, err := tree.Open(ctx, cmp.Or(options.Dir, "."), tree.Options{})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	s := &SavedRuns{}
	if s.store, err = review.OpenStore(cmp.Or(options.Analysis, &AnalysisOptions{}).CacheDir, repo); err != nil {
		return nil, err
	}
	s.stored, s.Problems = s.store.Runs(options.User)
	s.Runs = describeRuns(nil, s.stored)
	return s, nil
}

// Find returns the run whose id starts with the given text.
func (s *SavedRuns) Find(id string) (SavedRun, error) {
	matches := slices.DeleteFunc(slices.Clone(s.Runs), func(run SavedRun) bool { return id == "" || !strings.HasPrefix(run.ID, strings.ToLower(id)) })
	switch len(matches) {
	case 0:
		return SavedRun{}, fmt.Errorf("there is no saved run %q; `claudevet runs` lists them", id)
	case 1:
		return matches[0], nil
	}
	return SavedRun{}, fmt.Errorf("%d saved runs start with %q; give more of the id", len(matches), id)
}

// Delete removes runs from the disk.
func (s *SavedRuns) Delete(runs ...SavedRun) (err error) {
	for _, stored := range s.stored {
		if slices.ContainsFunc(runs, func(run SavedRun) bool { return run.ID == stored.ID }) {
			err = errors.Join(err, s.store.Delete(stored))
		}
	}
	return err
}

// describeAnalysis reports on a run, and on the files of the reviews that are shown.
func describeAnalysis(subject *review.Subject, run *review.Run, shown []review.Review, saved []*review.Run) *Analysis {
	a := &Analysis{
		Summary: run.Summary(), Model: run.Model, Scope: run.Scope, CostUSD: run.CostUSD(), DurationMS: run.DurationMS, Dropped: run.Dropped(),
		Files: describeAnalysedFiles(subject, shown), Runs: describeRuns(subject, saved),
	}
	a.Status, a.Error = run.Status()
	return a
}

func describeRuns(subject *review.Subject, runs []*review.Run) []SavedRun {
	described := []SavedRun{}
	for _, run := range runs {
		saved := SavedRun{
			ID: run.ID, Started: run.Started, Summary: run.Summary(), Model: run.Model, Scope: run.Scope, CostUSD: run.CostUSD(), DurationMS: run.DurationMS,
			Files: describeAnalysedFiles(subject, run.Reviews), Findings: []finding.Finding{},
		}
		saved.Status, saved.Error = run.Status()
		for _, review := range run.Reviews {
			for _, remark := range review.Findings {
				if remark.IsWithdrawn() {
					continue
				}
				f := remark.Finding()
				f.Fingerprint = fingerprintOf(f.Rule, f.File, f.Subject)
				saved.Findings = append(saved.Findings, f)
			}
		}
		slices.SortStableFunc(saved.Findings, byPlace)
		saved.Findings = slices.CompactFunc(saved.Findings, func(a, b finding.Finding) bool { return a.Fingerprint == b.Fingerprint })
		described = append(described, saved)
	}
	return described
}

// describeAnalysedFiles marks files that have changed only if it is given the files as they are now.
func describeAnalysedFiles(subject *review.Subject, reviews []review.Review) []AnalysedFile {
	files := []AnalysedFile{}
	for _, review := range reviews {
		if review.Path == "" {
			continue
		}
		for p := range review.Files {
			file := AnalysedFile{Path: p, Status: "reviewed", Error: review.Error}
			switch {
			case review.Error != "":
				file.Status = "failed"
			case review.Reused:
				file.Status = "cached"
			}
			if file.Changed = subject != nil && subject.Changed(&review, p); p == review.Path {
				file.Summary, file.Unchecked = review.Summary, review.Unchecked
			}
			files = append(files, file)
		}
	}
	// An import may have had another importer in an older review.
	slices.SortStableFunc(files, func(a, b AnalysedFile) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b AnalysedFile) bool { return a.Path == b.Path })
}
