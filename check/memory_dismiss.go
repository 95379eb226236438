package check

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
)

// Dismiss is the package's Dismiss for the survey's findings.
func (s *MemorySurvey) Dismiss(ctx context.Context, fingerprints, reason string) (*ConfigEdit, error) {
	return s.editDismissals(ctx, fingerprints, func(ctx context.Context, options Options, own string) (*ConfigEdit, error) {
		return Dismiss(ctx, options, own, reason)
	})
}

// Restore is the package's Restore for the survey's findings.
func (s *MemorySurvey) Restore(ctx context.Context, fingerprints string) (*ConfigEdit, error) {
	return s.editDismissals(ctx, fingerprints, Restore)
}

// editDismissals makes an edit, such as Restore, in each project that has some of the findings whose fingerprints start as given.
func (s *MemorySurvey) editDismissals(ctx context.Context, starts string, edit func(context.Context, Options, string) (*ConfigEdit, error)) (*ConfigEdit, error) {
	byProject, err := s.findingsNamed(strings.Split(starts, ","))
	if err != nil {
		return nil, err
	}
	empty, err := os.MkdirTemp("", "claudevet-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(empty)
	all, paths := &ConfigEdit{}, map[string]bool{}
	for _, p := range s.Projects {
		if len(byProject[p]) == 0 {
			continue
		}
		edited, err := edit(ctx, p.sessionOptions(s.options, empty), strings.Join(byProject[p], ","))
		if err != nil {
			return nil, err
		}
		all.Findings, paths[edited.Path] = append(all.Findings, edited.Findings...), true
	}
	all.Path = strings.Join(slices.Sorted(maps.Keys(paths)), " and ")
	return all, context.Cause(ctx)
}

// findingsNamed returns the whole fingerprints, by project, of findings that are open or dismissed.
func (s *MemorySurvey) findingsNamed(starts []string) (map[*SurveyedMemory][]string, error) {
	var all []finding.Finding
	owners := map[string]*SurveyedMemory{}
	for _, p := range s.Projects {
		own := slices.Clone(p.Findings)
		for _, d := range p.Dismissed {
			own = append(own, d.Finding)
		}
		for _, f := range own {
			all, owners[f.Fingerprint] = append(all, f), p
		}
	}
	byProject := map[*SurveyedMemory][]string{}
	for _, start := range starts {
		f, err := byFingerprint(all, start)
		if err != nil {
			return nil, err
		}
		byProject[owners[f.Fingerprint]] = append(byProject[owners[f.Fingerprint]], f.Fingerprint)
	}
	return byProject, nil
}
