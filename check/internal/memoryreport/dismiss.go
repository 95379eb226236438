package memoryreport

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/ignore"
	"github.com/claudevet/claudevet/check/internal/session"
)

// EditDismissals makes an edit, such as ignore.Restore, in each project that has some of the findings whose fingerprints start as given.
func EditDismissals(ctx context.Context, s *Survey, starts []string, edit func(options session.Options, fingerprints []string) (*ignore.Edit, error)) (*ignore.Edit, error) {
	byProject, err := s.findingsNamed(starts)
	if err != nil {
		return nil, err
	}
	empty, err := os.MkdirTemp("", "claudevet-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(empty)
	all, paths := &ignore.Edit{}, map[string]bool{}
	for _, p := range s.Projects {
		if len(byProject[p]) == 0 {
			continue
		}
		edited, err := edit(p.sessionOptions(s.options, empty), byProject[p])
		if err != nil {
			return nil, err
		}
		all.Findings, paths[edited.Path] = append(all.Findings, edited.Findings...), true
	}
	all.Path = strings.Join(slices.Sorted(maps.Keys(paths)), " and ")
	return all, context.Cause(ctx)
}

// findingsNamed returns the whole fingerprints, by project, of findings that are open or dismissed.
func (s *Survey) findingsNamed(starts []string) (map[*Project][]string, error) {
	var all []finding.Finding
	owners := map[string]*Project{}
	for _, p := range s.Projects {
		own := slices.Clone(p.Findings)
		for _, d := range p.Dismissed {
			own = append(own, d.Finding)
		}
		for _, f := range own {
			all, owners[f.Fingerprint] = append(all, f), p
		}
	}
	byProject := map[*Project][]string{}
	for _, start := range starts {
		f, err := ignore.ByFingerprint(all, start)
		if err != nil {
			return nil, err
		}
		byProject[owners[f.Fingerprint]] = append(byProject[owners[f.Fingerprint]], f.Fingerprint)
	}
	return byProject, nil
}
