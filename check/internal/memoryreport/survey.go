package memoryreport

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/session"
)

// Survey is the state of every project's memory. Its JSON form is the report of `memory review --all`; lists are never null.
type Survey struct {
	Version int `json:"version"`
	// Score is the average of the projects' scores, rounded down, and nil when none has one.
	Score *int `json:"score"`
	// Projects are ordered worst first, and those that could not be checked before all.
	Projects []*Project `json:"projects"`

	// options are what every project's session shares.
	options session.Options
}

// CheckAll judges each project's memory against its own repository, and beside the memory of the others.
// Of the options it uses StaleDays and Now.
func CheckAll(ctx context.Context, options session.Options) (*Survey, error) {
	s, err := readSurvey(ctx, session.Options{StaleDays: options.StaleDays, Now: options.Now})
	if err != nil {
		return nil, err
	}
	s.options.Survey = compareProjects(s.Projects)
	if err := s.judge(ctx, s.Projects); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.Projects, func(a, b *Project) int {
		return cmp.Or(trueFirst(a.Error != "", b.Error != ""), b.Penalty-a.Penalty, b.FileCount-a.FileCount)
	})
	return s, nil
}

// Recheck brings a survey in line with an overlay of absolute paths. It judges only the projects whose part of the overlay has
// changed since they were last judged, and keeps their order.
func Recheck(ctx context.Context, s *Survey, overlay map[string][]byte) error {
	var changed []*Project
	for _, p := range s.Projects {
		if own := p.partOf(overlay); !maps.EqualFunc(own, p.overlay, isSameFile) {
			p.overlay, changed = own, append(changed, p)
		}
	}
	return s.judge(ctx, changed)
}

// isSameFile tells a removed file, which is nil, from an empty one.
func isSameFile(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// Findings returns the findings of all projects, in the projects' order.
func (s *Survey) Findings() []finding.Finding {
	found := []finding.Finding{}
	for _, p := range s.Projects {
		found = append(found, p.Findings...)
	}
	return found
}

// Categories groups the findings of all projects by rule, worst first.
func (s *Survey) Categories() []Category { return categorize(s.Findings()) }

// readSurvey returns the projects before they are judged.
func readSurvey(ctx context.Context, options session.Options) (*Survey, error) {
	options.Cache = new(load.Cache)
	stored, err := ReadStored(ctx, options)
	if err != nil {
		return nil, err
	}
	shared := session.Options{StaleDays: options.StaleDays, Now: cmp.Or(options.Now, time.Now()), Cache: options.Cache}
	s := &Survey{Version: formatVersion, Projects: []*Project{}, options: shared}
	for _, m := range stored {
		s.Projects = append(s.Projects, newProject(m))
	}
	return s, nil
}

// compareProjects works out what no single project shows.
func compareProjects(projects []*Project) *memory.Survey {
	compared := &memory.Survey{Gone: map[string]bool{}, Keepers: map[string][]memory.Keeper{}}
	goneLast := func(a, b *Project) int { return trueFirst(!a.Gone, !b.Gone) }
	for _, p := range slices.SortedStableFunc(slices.Values(projects), goneLast) {
		if p.memory == nil {
			continue
		}
		compared.Gone[p.Dir] = p.Gone
		folder := memory.Read(&load.Project{Memories: []*load.Memory{p.memory}}, nil)[0]
		for _, kept := range folder.Preferences() {
			compared.Keepers[kept.Gist] = append(compared.Keepers[kept.Gist], memory.Keeper{Dir: p.Dir, File: kept.Doc.Path, Line: kept.Line()})
		}
	}
	return compared
}

// judge judges some projects side by side, and scores the survey. A project's failure is its own Error.
func (s *Survey) judge(ctx context.Context, projects []*Project) error {
	empty, err := os.MkdirTemp("", "claudevet-")
	if err != nil {
		return err
	}
	defer os.Remove(empty)
	var group errgroup.Group
	// Much of a project's time is spent waiting for git.
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for _, p := range projects {
		if p.memory == nil {
			continue
		}
		group.Go(func() error {
			p.Error = ""
			if err := p.judge(ctx, s.options, empty); err != nil {
				p.Error, p.Score = err.Error(), nil
			}
			return nil
		})
	}
	_ = group.Wait() // no project returns an error
	s.Score = averageScore(s.Projects)
	return context.Cause(ctx)
}

func averageScore(projects []*Project) *int {
	sum, scored := 0, 0
	for _, p := range projects {
		if p.Score != nil {
			sum, scored = sum+*p.Score, scored+1
		}
	}
	if scored == 0 {
		return nil
	}
	return new(sum / scored)
}

func trueFirst(a, b bool) int {
	rank := map[bool]int{true: 0, false: 1}
	return rank[a] - rank[b]
}
