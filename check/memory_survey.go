package check

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/parallel"
)

// MemorySurvey is the state of every project's memory. Its JSON form is the report of `memory review --all`; lists are never null.
type MemorySurvey struct {
	Version int `json:"version"`
	// Score is the average of the projects' scores, rounded down, and nil when none has one.
	Score *int `json:"score"`
	// Projects are ordered worst first, and those that could not be checked before all.
	Projects []*SurveyedMemory `json:"projects"`

	// options are what every project's session shares.
	options Options
}

// SurveyMemory judges each of StoredMemories against its own repository, and beside the memory of the others.
// Of the options it also uses StaleDays and Now.
func SurveyMemory(ctx context.Context, options Options) (*MemorySurvey, error) {
	shared := Options{MemoryDir: options.MemoryDir, Runtime: options.Runtime, StaleDays: options.StaleDays, Now: cmp.Or(options.Now, time.Now()), cache: new(load.Cache)}
	stored, err := StoredMemories(ctx, shared)
	if err != nil {
		return nil, err
	}
	if !shared.namesMemory() {
		shared.survey = compareProjects(stored)
	}
	s := &MemorySurvey{Version: reportVersion, Projects: []*SurveyedMemory{}, options: shared}
	for _, m := range stored {
		s.Projects = append(s.Projects, newProject(m))
	}
	if err := s.judge(ctx, s.Projects); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.Projects, func(a, b *SurveyedMemory) int {
		return cmp.Or(trueFirst(a.Error != "", b.Error != ""), b.Penalty-a.Penalty, b.FileCount-a.FileCount)
	})
	return s, nil
}

// Recheck brings a survey in line with an overlay of absolute paths. It judges only the projects whose part of the overlay has
// changed since they were last judged, and keeps their order.
func (s *MemorySurvey) Recheck(ctx context.Context, overlay map[string][]byte) error {
	var changed []*SurveyedMemory
	for _, p := range s.Projects {
		own := maps.Clone(overlay)
		maps.DeleteFunc(own, func(file string, _ []byte) bool { return !p.owns(file) })
		if !maps.EqualFunc(own, p.overlay, isSameFile) {
			p.overlay, changed = own, append(changed, p)
		}
	}
	return s.judge(ctx, changed)
}

// isSameFile tells a removed file, which is nil, from an empty one.
func isSameFile(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// Findings returns the findings of all projects, in the projects' order.
func (s *MemorySurvey) Findings() []finding.Finding {
	found := []finding.Finding{}
	for _, p := range s.Projects {
		found = append(found, p.Findings...)
	}
	return found
}

// Categories groups the findings of all projects by rule, worst first.
func (s *MemorySurvey) Categories() []MemoryCategory { return categorize(s.Findings()) }

// openBesideOtherProjects has the user's memory of one project judged as it is among all, so that it gets the same findings and score.
func openBesideOtherProjects(ctx context.Context, options Options) (*session, error) {
	if options.User && options.survey == nil {
		all, err := StoredMemories(ctx, Options{})
		if err != nil {
			return nil, err
		}
		options.survey = compareProjects(all)
	}
	return openSession(ctx, options)
}

// compareProjects works out what no single project shows.
func compareProjects(projects []StoredMemory) *memory.Survey {
	compared := &memory.Survey{Gone: map[string]bool{}, Keepers: map[string][]memory.Keeper{}}
	goneLast := func(a, b StoredMemory) int { return trueFirst(!a.Gone, !b.Gone) }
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
func (s *MemorySurvey) judge(ctx context.Context, projects []*SurveyedMemory) error {
	// Much of a project's time is spent waiting for git.
	parallel.With(2*runtime.GOMAXPROCS(0), len(projects), func(i int) {
		p := projects[i]
		if p.memory == nil {
			return
		}
		p.Error = ""
		if err := p.inProject(s.options, func(options Options) error { return p.judge(ctx, options) }); err != nil {
			p.Error, p.Score = err.Error(), nil
		}
	})
	s.Score = averageScore(s.Projects)
	return context.Cause(ctx)
}

func averageScore(projects []*SurveyedMemory) *int {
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

// Result joins the projects, worst first. Each file's Folder is its memory folder, and the Score is the projects' average.
func (s *MemorySurvey) Result() *Result {
	r := &Result{
		Version: reportVersion, Score: s.Score, Passed: true, Gates: []Gate{}, History: HistoryFull, Files: []File{},
		Findings: s.Findings(), Fixed: []finding.Finding{}, Dismissed: []finding.Dismissed{}, Skipped: []finding.Skipped{}, Notes: []finding.Note{}, Rerun: Options{StaleDays: s.options.StaleDays},
	}
	if s.Score != nil {
		r.Penalty = 100 - *s.Score
	}
	for _, p := range s.Projects {
		r.Files = append(r.Files, p.files...)
		r.Claims.True += p.claims[claim.True]
		r.Claims.False += p.claims[claim.False]
		r.Claims.Unchecked += p.claims[claim.Unchecked]
		r.Dismissed, r.Skipped = append(r.Dismissed, p.Dismissed...), append(r.Skipped, p.Skipped...)
		if p.Error != "" {
			r.Skipped = append(r.Skipped, finding.Skipped{File: p.Dir, Reason: p.Error})
		}
	}
	return r
}

// ListMemories returns the rows of SurveyMemory, ranked by files and then size.
func ListMemories(ctx context.Context, options Options) ([]RankedMemory, error) {
	survey, err := SurveyMemory(ctx, options)
	if err != nil {
		return nil, err
	}
	ranked := []RankedMemory{}
	for _, p := range survey.Projects {
		ranked = append(ranked, p.Ranked())
	}
	slices.SortFunc(ranked, func(a, b RankedMemory) int {
		return cmp.Or(b.FileCount-a.FileCount, b.Bytes-a.Bytes, cmp.Compare(a.Project, b.Project))
	})
	return ranked, nil
}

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
	all, paths := &ConfigEdit{}, map[string]bool{}
	for _, p := range s.Projects {
		if len(byProject[p]) == 0 {
			continue
		}
		err := p.inProject(s.options, func(options Options) error {
			edited, err := edit(ctx, options, strings.Join(byProject[p], ","))
			if err == nil {
				all.Findings, paths[edited.Path] = append(all.Findings, edited.Findings...), true
			}
			return err
		})
		if err != nil {
			return nil, err
		}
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
		f, err := ByFingerprint(all, start)
		if err != nil {
			return nil, err
		}
		byProject[owners[f.Fingerprint]] = append(byProject[owners[f.Fingerprint]], f.Fingerprint)
	}
	return byProject, nil
}
