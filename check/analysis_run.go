package check

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/review"
	"github.com/claudevet/claudevet/check/internal/tree"
)

const (
	defaultModel   = "sonnet"
	defaultBudget  = 2.0
	defaultTimeout = 10 * time.Minute
)

// review returns Claude's finished findings on a judged session, and nil when no review was asked for.
func (s *session) review(ctx context.Context, asked *AnalysisOptions) (*Analysis, []finding.Finding, error) {
	if asked == nil {
		return nil, nil, nil
	}
	result, found, err := s.analyze(ctx, *asked)
	if err != nil {
		return nil, nil, err
	}
	// `fix` tries a saved correction itself.
	if found = s.finishReviewed(found); !asked.SavedOnly {
		err = s.tryEdits(ctx, found)
	}
	return result, found, err
}

func (s *session) analyze(ctx context.Context, asked AnalysisOptions) (*Analysis, []finding.Finding, error) {
	gate := s.Policy.GateAnalysis
	gated := gate != nil && *gate
	asked, err := s.reviewOptions(asked)
	switch {
	case err != nil:
		return nil, nil, err
	case asked.Skip != "":
		return &Analysis{Status: "skipped", Error: asked.Skip, Gated: gated, Model: asked.Model, Files: []AnalysedFile{}, Runs: []SavedRun{}}, nil, nil
	}
	subject := s.reviewSubject(asked)
	if asked.SavedOnly {
		result, found := s.savedAnalysis(subject)
		return result, found, nil
	}
	done, err := review.Analyze(ctx, subject)
	if err != nil {
		return nil, nil, err
	}
	if done.SaveError != nil {
		s.Notes = append(s.Notes, finding.Note{Message: "Claude's review was not saved, so the next run pays for it again: " + done.SaveError.Error()})
	}
	saved, shown := s.savedRuns(subject.Store), done.Reviews
	// What a gate or a pull request sees must not depend on what happens to be saved.
	if !gated && s.Base == nil {
		shown = slices.Concat(shown, subject.Others(&done.Run, saved))
	}
	result := describeAnalysis(subject, &done.Run, shown, saved)
	result.NothingReviewed = len(done.Reviews) == 0
	result.Gated, result.whole = gated, result.Status == "complete" && len(asked.Only) == 0
	result.Record = done.Record()
	for i, line := range s.AtRisk {
		s.AtRisk[i].Cleared = done.Covers(line.File, line.Line)
	}
	found := subject.Findings(shown)
	for i, f := range found {
		isAnsweredFor := f.Status == finding.New || s.Base == nil && done.Has(f.File)
		found[i].Counts = f.Confirmed && isAnsweredFor && (gate == nil || gated)
	}
	return result, found, nil
}

// reviewOptions fills in what is unset.
func (s *session) reviewOptions(options AnalysisOptions) (AnalysisOptions, error) {
	// A secret is often pasted with its line end.
	options.APIKey, options.OAuthToken = strings.TrimSpace(options.APIKey), strings.TrimSpace(options.OAuthToken)
	options.Model = cmp.Or(strings.TrimSpace(options.Model), s.Policy.Model, defaultModel)
	options.Budget = cmp.Or(options.Budget, s.Policy.Budget, defaultBudget)
	options.Timeout = cmp.Or(options.Timeout, s.Policy.Timeout, defaultTimeout)
	if options.Progress == nil {
		options.Progress = func(AnalysisProgress) {}
	}
	if alias := strings.ToLower(options.Model); slices.Contains([]string{"sonnet", "opus", "fable", "haiku"}, alias) {
		options.Model = alias
	}
	if strings.HasPrefix(options.Model, "-") || strings.ContainsFunc(options.Model, func(r rune) bool { return r == '`' || r == ' ' || !unicode.IsPrint(r) }) {
		return options, fmt.Errorf("%q is not a model; use sonnet, opus, fable or a model id", options.Model)
	}
	if !(options.Budget > 0) || options.Timeout <= 0 {
		return options, fmt.Errorf("the review's budget (%v) and timeout (%v) must be above zero", options.Budget, options.Timeout)
	}
	return options, nil
}

// openStore returns a store that keeps nothing where there is no folder to trust.
func (s *session) openStore(asked AnalysisOptions) review.Store {
	dir := asked.CacheDir
	if dir != "" && s.repositoryControls(dir) {
		s.Notes = append(s.Notes, finding.Note{Message: fmt.Sprintf("saved reviews are not used: `%s` holds tracked files or is reached by a link, so a commit could forge them", dir)})
		return review.Store{}
	}
	store, err := review.OpenStore(dir, s.Repo)
	if err != nil && !asked.SavedOnly {
		s.Notes = append(s.Notes, finding.Note{Message: err.Error()})
	}
	return store
}

// repositoryControls reports whether a commit decides what a folder holds or where it leads.
func (s *session) repositoryControls(dir string) bool {
	t := s.Head.Tree
	abs, err := filepath.Abs(dir)
	if err != nil {
		return true
	}
	// The way to the repository may hold links too, so each folder on the way is tried.
	for at := abs; at != filepath.Dir(at); at = filepath.Dir(at) {
		if p := t.Rel(realPath(at)); t.Tracked(p) {
			return true
		}
	}
	if p := t.Rel(realPath(abs)); !tree.IsAbs(p) {
		for file := range t.Files(p) {
			if t.Tracked(file) {
				return true
			}
		}
	}
	return false
}

func (s *session) reviewSubject(asked AnalysisOptions) *review.Subject {
	subject := &review.Subject{Tree: s.Head.Tree, Documents: s.Selected(s.Head), Claims: s.Head.Claims, Now: s.Options.Now, Options: asked, Store: s.openStore(asked)}
	for _, f := range s.Head.Findings {
		if lacksRepair := strings.HasPrefix(f.Rule, "stale-") && !f.SureFix && f.Installed == ""; lacksRepair && s.Head.Dismissals.Find(&f) == nil {
			subject.Doubts = append(subject.Doubts, f)
		} else {
			subject.Reported = append(subject.Reported, f)
		}
	}
	if s.Base != nil {
		subject.Change = review.NewChange(s.Base.Project, s.Head.Project, s.Change, s.AtRisk)
	}
	return subject
}

func (s *session) savedRuns(store review.Store) []*review.Run {
	runs, problems := store.Runs(s.Options.User)
	for _, problem := range problems {
		s.Notes = append(s.Notes, finding.Note{Message: problem.Error()})
	}
	// A report that reads nothing outside the repository may be passed around, and must not quote the user's own files.
	private := func(p string) bool { return tree.IsAbs(p) && s.Head.Document(p) == nil }
	for _, run := range runs {
		run.Forget(private)
	}
	return slices.DeleteFunc(runs, func(run *review.Run) bool { return len(run.Reviews) == 0 })
}

// savedAnalysis shows each file's newest review. It never gates, since it may be out of date.
func (s *session) savedAnalysis(subject *review.Subject) (*Analysis, []finding.Finding) {
	saved := s.savedRuns(subject.Store)
	if recorded := review.FromRecord(subject.Options.Record); recorded != nil {
		saved = []*review.Run{recorded}
	}
	if len(saved) == 0 {
		return nil, nil
	}
	merged := *saved[0]
	merged.Scope, merged.Reviews = "saved reviews, the last on "+merged.Started.Format(time.DateOnly), subject.Newest(saved)
	result := describeAnalysis(subject, &merged, merged.Reviews, saved)
	result.CostUSD = saved[0].CostUSD()
	return result, subject.Findings(merged.Reviews)
}
