package check

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/ignore"
	"github.com/claudevet/claudevet/check/internal/memoryreport"
	"github.com/claudevet/claudevet/check/internal/session"
)

// MemorySurvey is the state of every project's memory. Its JSON form is the report of `memory review --all`.
type MemorySurvey struct {
	*memoryreport.Survey

	rerun Options
}

// SurveyedMemory is one project of a MemorySurvey.
type SurveyedMemory = memoryreport.Project

// SurveyMemory checks the memory of every project under the config directory, each against its own repository where that still
// exists. A project that cannot be checked has an Error. Of the options it uses StaleDays and Now.
func SurveyMemory(ctx context.Context, options Options) (*MemorySurvey, error) {
	survey, err := memoryreport.CheckAll(ctx, options.forSession())
	if err != nil {
		return nil, err
	}
	return &MemorySurvey{survey, Options{StaleDays: options.StaleDays}}, nil
}

// Recheck checks again the projects whose files an overlay changes, or no longer changes. The overlay's paths are absolute.
func (s *MemorySurvey) Recheck(ctx context.Context, overlay map[string][]byte) error {
	return memoryreport.Recheck(ctx, s.Survey, overlay)
}

// Dismiss is the package's Dismiss for the survey's findings.
func (s *MemorySurvey) Dismiss(ctx context.Context, fingerprint, reason string) (*ConfigEdit, error) {
	return memoryreport.EditDismissals(ctx, s.Survey, strings.Split(fingerprint, ","), func(options session.Options, fingerprints []string) (*ConfigEdit, error) {
		return ignore.Dismiss(ctx, options, fingerprints, reason)
	})
}

// Restore is the package's Restore for the survey's findings.
func (s *MemorySurvey) Restore(ctx context.Context, fingerprint string) (*ConfigEdit, error) {
	return memoryreport.EditDismissals(ctx, s.Survey, strings.Split(fingerprint, ","), func(options session.Options, fingerprints []string) (*ConfigEdit, error) {
		return ignore.Restore(ctx, options, fingerprints)
	})
}

// Result joins the projects, worst first. Each file's Folder is its memory folder, and the Score is the projects' average.
func (s *MemorySurvey) Result() *Result {
	r := &Result{
		Version: reportVersion, Score: s.Score, Passed: true, Gates: []Gate{}, History: HistoryFull, Files: []File{},
		Findings: s.Findings(), Fixed: []finding.Finding{}, Dismissed: []Dismissed{}, Skipped: []Skipped{}, Notes: []Note{}, Rerun: s.rerun,
	}
	if s.Score != nil {
		r.Penalty = 100 - *s.Score
	}
	for _, p := range s.Projects {
		documents := memoryreport.Documents(p)
		for _, path := range slices.Sorted(maps.Keys(documents)) {
			file := describeFile(documents[path])
			file.Path, file.Folder = path, p.Dir
			r.Files = append(r.Files, file)
		}
		claims := memoryreport.Claims(p)
		r.Claims.True += claims[claim.True]
		r.Claims.False += claims[claim.False]
		r.Claims.Unchecked += claims[claim.Unchecked]
		r.Dismissed, r.Skipped = append(r.Dismissed, p.Dismissed...), append(r.Skipped, p.Skipped...)
		if p.Error != "" {
			r.Skipped = append(r.Skipped, Skipped{File: p.Dir, Reason: p.Error})
		}
	}
	return r
}
