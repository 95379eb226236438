package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/annotate"
	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/claudecli"
)

// errReported ends a command that could not run and has said why. The runner would obey commands in a plain error message.
var errReported = errors.New("could not run")

func actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "action",
		Short: "Run as a step of GitHub Actions; the container's entry point",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			runner := annotate.NewRunner(os.Getenv, cmd.OutOrStdout())
			err := runAction(cmd.Context(), runner)
			if err != nil && !errors.Is(err, errGateFailed) {
				runner.Error(err)
				return errReported
			}
			return err
		},
	}
}

func runAction(ctx context.Context, runner *annotate.Runner) error {
	in, inputErr := readInputs(runner)
	job, err := annotate.OpenJob(runner, in.github)
	if err != nil {
		return errors.Join(err, inputErr)
	}
	ws, err := openWorkspace()
	switch err = cmp.Or(inputErr, err); {
	case err != nil:
	case in.fromJSON != "":
		if err = named("from-json", ws.vetFile(in.fromJSON)); err == nil {
			err = job.Relay(ctx, in.fromJSON)
		}
	default:
		err = checkWorkspace(ctx, runner, job, ws, in)
	}
	if err != nil && !errors.Is(err, errGateFailed) {
		job.Fail(ctx, err)
	}
	return err
}

func checkWorkspace(ctx context.Context, runner *annotate.Runner, job *annotate.Job, ws workspace, in *actionInputs) error {
	checkout, err := job.Checkout()
	if err != nil {
		return err
	}
	// A review can take minutes and cost money, so what would lose its report is refused first.
	if err := ws.vetInputs(in); err != nil {
		return err
	}
	if err := in.exportProvider(); err != nil {
		return err
	}
	options := in.check
	options.Analysis = in.analysisOptions(claudecli.Environ(), job.FromFork())
	var repairer *annotate.Repairer
	if in.repair {
		if repairer, err = job.OpenRepairer(ctx); err != nil {
			return err
		}
	}
	switch a := options.Analysis; {
	case a == nil || a.Skip != "":
	case in.repair:
		a.Record = repairer.Review
	default:
		a.Record = job.EarlierReview(ctx)
	}
	// A self-hosted runner keeps the container's home, and so the usual cache, from one repository's job to the next.
	if a := options.Analysis; a != nil && a.CacheDir == "" {
		if a.CacheDir, err = os.MkdirTemp("", "claudevet-runs-"); err != nil {
			return fmt.Errorf("cannot make scratch space: %w", err)
		}
		defer os.RemoveAll(a.CacheDir)
	}
	var result *check.Result
	var atPullHead map[string][]byte
	err = ws.create(in.analysis.CacheDir, func() (err error) {
		result, atPullHead, err = checkout.Run(ctx, options)
		return err
	})
	if err != nil {
		return err
	}
	result.Repository = os.Getenv("GITHUB_REPOSITORY")
	if in.reports["html-file"] != "" {
		options.Checkout = checkout
		if err := addTrend(ctx, options, result); err != nil {
			return err
		}
	}
	if in.repair {
		withoutGates(result)
		if err := offerRepair(ctx, repairer, checkout, options, result); err != nil {
			return err
		}
	}
	if err := saveReports(runner, ws, in.reports, result); err != nil {
		return err
	}
	if err := job.Publish(ctx, result, atPullHead); err != nil || result.Passed {
		return err
	}
	return errGateFailed
}

func saveReports(runner *annotate.Runner, ws workspace, files map[string]string, result *check.Result) error {
	for input, name := range files {
		if err := ws.save(name, reportInputs[input], result); err != nil {
			return named(input, err)
		}
	}
	return runner.SetOutput("sarif-file", filepath.ToSlash(ws.relative(files["sarif-file"])))
}
