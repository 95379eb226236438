package review

import (
	"context"
	"os"
	"slices"

	"github.com/claudevet/claudevet/internal/claudecli"
)

func (a *Analysis) review(ctx context.Context, open []int) error {
	options := &a.subject.Options
	c, err := newClaude(options, a.subject.Tree)
	if err != nil {
		return err
	}
	w, err := newWorkspace()
	if err != nil {
		for _, i := range append(open, a.addConfirmation()...) {
			a.Reviews[i].Error = "cannot make scratch space: " + err.Error()
		}
		return nil //nolint:nilerr // the failure is in the run, and the rules' findings stand
	}
	defer os.RemoveAll(string(w))
	c.env = append(c.env, confinement(options, w)...)
	if options.Claude != "" || !options.Install {
		if c.program, err = findProgram(options.Claude); err != nil {
			return err
		}
		if err := c.checkVersion(ctx, string(w)); err != nil && ctx.Err() == nil {
			return err
		}
	}
	d := a.dispatcher(ctx, c, w, len(a.jobs)-len(open))
	if err := a.prepare(ctx, c, w, open); err != nil {
		d.halt = err.Error()
	}
	d.reserved = options.Budget * lateShare
	// The comparison waits for the others, whose findings it is told.
	if last := len(open) - 1; last >= 0 && a.jobs[open[last]].reviewer == crossReviewer {
		d.reserved *= 2
		d.run(ctx, open[:last])
		d.release()
		open = open[last:]
	}
	d.run(ctx, open)
	d.release()
	d.run(ctx, a.addConfirmation())
	d.progress(nil)
	return nil
}

// prepare installs Claude Code if there is none, and makes the copies that the open jobs need.
func (a *Analysis) prepare(ctx context.Context, c *claude, w workspace, open []int) (err error) {
	if c.program == "" {
		a.subject.Options.Progress(Progress{Total: len(open), Running: []string{"installing Claude Code " + claudecli.Version}})
		if c.program, err = claudecli.Install(ctx, w.folder("install")); err != nil {
			return err
		}
	}
	for _, ofUser := range []bool{false, true} {
		confirms := !ofUser && len(a.subject.unconfirmed(a.Reviews)) > 0
		if confirms || slices.ContainsFunc(open, func(i int) bool { return a.jobs[i].ofUser() == ofUser }) {
			if err := w.fill(ctx, a.subject, ofUser); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(w.folder("home"), 0o700)
}

func (a *Analysis) dispatcher(ctx context.Context, c *claude, w workspace, reused int) *dispatcher {
	done := 0
	return &dispatcher{
		budget: a.subject.Options.Budget,
		start: func(i int, allowance float64) func() outcome {
			j := a.jobs[i]
			prompt := a.subject.prompt(j, a.Reviews)
			return func() outcome { return c.ask(ctx, w.dirFor(j.ofUser()), j, prompt, allowance) }
		},
		finish: func(i int, result outcome) {
			v := verifier{Subject: a.subject, dir: w.dirFor(a.jobs[i].ofUser()), credentials: c.credentials}
			v.record(a.Reviews, i, a.jobs[i], result)
			if done++; result.costUSD > 0 {
				a.save()
			}
		},
		progress: func(running []int) {
			state := Progress{Done: done, Total: len(a.jobs) - reused, CostUSD: a.CostUSD()}
			for _, i := range running {
				state.Running = append(state.Running, a.jobs[i].name())
			}
			a.subject.Options.Progress(state)
		},
	}
}
