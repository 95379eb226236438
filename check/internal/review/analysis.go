// Package review has headless Claude Code review instruction files, in a copy of the repository that it can only read.
//
// A run is planned as jobs: one for the lines that a change puts at risk, one for each file, and a last one that compares them.
// Jobs that a saved run answers are reused, the rest are dispatched within one budget, and what a model says is kept only where
// its quote is found in the file.
package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/claudecli"
)

// Subject is what there is to review.
type Subject struct {
	Tree *tree.Tree
	// Documents are sorted by path.
	Documents    []*load.Document
	RuleFindings []finding.Finding
	// Change is nil without a base.
	Change *Change
	Now    time.Time

	searched map[*load.Document]*searchable
}

func (s *Subject) document(p string) *load.Document {
	return load.Find(s.Documents, p)
}

// Options say how to review; check.AnalysisOptions describes them. Model, Budget, Timeout and Progress must be set.
type Options struct {
	APIKey, OAuthToken string
	EmptyHome          bool
	All                bool
	Only               []string
	Model              string
	Budget             float64
	Timeout            time.Duration
	Claude             string
	Install            bool
	Store              Store
	Progress           func(Progress)
}

// Analysis is one run in the making.
type Analysis struct {
	Run
	// SaveError is why the run, which stands all the same, was not saved.
	SaveError error

	subject   *Subject
	options   *Options
	jobs      []*job
	workspace workspace
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return "the timeout of " + strings.Replace(time.Duration(e).String(), "m0s", "m", 1) + " was reached"
}

// Analyze reviews what no saved run answers. An error is a fault in the options, or in the user's Claude Code or its
// settings; any other failure is in the run.
func Analyze(ctx context.Context, s *Subject, options *Options) (*Analysis, error) {
	a := &Analysis{subject: s, options: options, Run: Run{
		Version: formatVersion, ID: strings.ToLower(rand.Text()[:8]), Started: time.Now(), Model: options.Model,
	}}
	var err error
	if a.jobs, a.Scope, err = s.plan(options); err != nil {
		return nil, err
	}
	if open := a.reuse(); len(open) > 0 {
		ctx, cancel := context.WithTimeoutCause(ctx, options.Timeout, timeoutError(options.Timeout))
		defer cancel()
		if err := a.review(ctx, open); err != nil {
			return nil, err
		}
		a.save()
		a.SaveError = cmp.Or(a.SaveError, options.Store.prune())
	}
	a.DurationMS = time.Since(a.Started).Milliseconds()
	return a, nil
}

// reuse gives each job its review, and returns those that have yet to be made.
func (a *Analysis) reuse() (open []int) {
	saved, _ := a.options.Store.Runs(true) // the caller reports what cannot be read
	for i, j := range a.jobs {
		review := Review{
			Path: j.path(), Reviewer: string(j.reviewer), Key: a.subject.key(j, a.Model), Files: map[string]string{}, User: j.ofUser(),
			// This is what stays on disk if the process is killed.
			Error: "the run has not finished",
		}
		for _, doc := range j.docs {
			review.Files[doc.Path] = digest(doc.Text.Source)
		}
		if earlier, ok := reusable(saved, review); ok {
			review = earlier
		} else {
			open = append(open, i)
		}
		a.Reviews = append(a.Reviews, review)
	}
	return open
}

func (a *Analysis) save() {
	a.DurationMS = time.Since(a.Started).Milliseconds()
	a.SaveError = a.options.Store.save(&a.Run)
}

func (a *Analysis) review(ctx context.Context, open []int) error {
	variables, err := access(a.options, a.subject.Tree)
	if err != nil {
		return err
	}
	if a.workspace, err = newWorkspace(); err != nil {
		for _, i := range open {
			a.Reviews[i].Error = "cannot make scratch space: " + err.Error()
		}
		return nil //nolint:nilerr // the failure is in the run, and the rules' findings stand
	}
	defer a.workspace.remove()
	c := &claude{model: a.Model, env: environment(a.options, variables, a.workspace), credentials: credentials(variables), flags: variables.flags()}
	if a.options.Claude != "" || !a.options.Install {
		if c.program, err = findProgram(a.options.Claude); err != nil {
			return err
		}
		if err := c.checkVersion(ctx, string(a.workspace)); err != nil && ctx.Err() == nil {
			return err
		}
	}
	d := a.dispatcher(ctx, c, len(open))
	if err := a.prepare(ctx, c, open); err != nil {
		d.halt = err.Error()
	}
	// The comparison waits for the others, whose findings it is told.
	last := len(open)
	if a.jobs[open[last-1]].reviewer == crossReviewer {
		last, d.reserved = last-1, a.options.Budget*comparisonShare
	}
	d.run(ctx, open[:last])
	d.release()
	d.run(ctx, open[last:])
	d.progress(nil)
	return nil
}

// prepare installs Claude Code if there is none, and makes the copies that the open jobs need.
func (a *Analysis) prepare(ctx context.Context, c *claude, open []int) (err error) {
	if c.program == "" {
		a.options.Progress(Progress{Total: len(open), Running: []string{"installing Claude Code " + claudecli.Version}})
		if c.program, err = claudecli.Install(ctx, a.workspace.folder("install")); err != nil {
			return err
		}
	}
	for _, ofUser := range []bool{false, true} {
		if slices.ContainsFunc(open, func(i int) bool { return a.jobs[i].ofUser() == ofUser }) {
			if err := a.workspace.fill(ctx, a.subject, ofUser); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(a.workspace.folder("home"), 0o700)
}

func (a *Analysis) dispatcher(ctx context.Context, c *claude, total int) *dispatcher {
	done := 0
	return &dispatcher{
		budget: a.options.Budget,
		start: func(i int, allowance float64) func() outcome {
			j := a.jobs[i]
			prompt := a.subject.prompt(j, a.Reviews)
			return func() outcome { return c.ask(ctx, a.workspace.dirFor(j.ofUser()), j, prompt, allowance) }
		},
		finish: func(i int, result outcome) {
			v := verifier{Subject: a.subject, dir: a.workspace.dirFor(a.jobs[i].ofUser()), credentials: c.credentials}
			v.record(&a.Reviews[i], a.jobs[i], result)
			if done++; result.costUSD > 0 {
				a.save()
			}
		},
		progress: func(running []int) {
			state := Progress{Done: done, Total: total, CostUSD: a.CostUSD()}
			for _, i := range running {
				state.Running = append(state.Running, a.jobs[i].name())
			}
			a.options.Progress(state)
		},
	}
}
