package review

import (
	"context"
	"os"
	"slices"

	"github.com/claudevet/claudevet/internal/claudecli"
)

func (a *Analysis) review(ctx context.Context, open []int) error {
	variables, err := access(a.options, a.subject.Tree)
	if err != nil {
		return err
	}
	if a.workspace, err = newWorkspace(); err != nil {
		for _, i := range append(open, a.addConfirmation()...) {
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
	d := a.dispatcher(ctx, c, len(a.jobs)-len(open))
	if err := a.prepare(ctx, c, open); err != nil {
		d.halt = err.Error()
	}
	d.reserved = a.options.Budget * lateShare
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
func (a *Analysis) prepare(ctx context.Context, c *claude, open []int) (err error) {
	if c.program == "" {
		a.options.Progress(Progress{Total: len(open), Running: []string{"installing Claude Code " + claudecli.Version}})
		if c.program, err = claudecli.Install(ctx, a.workspace.folder("install")); err != nil {
			return err
		}
	}
	for _, ofUser := range []bool{false, true} {
		confirms := !ofUser && a.subject.confirmation(a.Reviews) != nil
		if confirms || slices.ContainsFunc(open, func(i int) bool { return a.jobs[i].ofUser() == ofUser }) {
			if err := a.workspace.fill(ctx, a.subject, ofUser); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(a.workspace.folder("home"), 0o700)
}

func (a *Analysis) dispatcher(ctx context.Context, c *claude, reused int) *dispatcher {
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
			a.options.Progress(state)
		},
	}
}
