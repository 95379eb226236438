package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

type runsFlags struct {
	options check.Options
	format  string
	all     bool
}

func runsCommand() *cobra.Command {
	r := &runsFlags{options: check.Options{Analysis: &check.AnalysisOptions{SavedOnly: true}}}
	runs := &cobra.Command{
		Use:   "runs",
		Short: "List, show and delete Claude's saved reviews",
		Long: "List, show and delete Claude's saved reviews.\n\n" +
			"The last 10 runs of --analyze are kept for each repository, so that an unchanged file is not paid for twice.",
		Example: "  claudevet runs\n  claudevet runs show\n  claudevet runs delete --all",
		Args:    cobra.NoArgs,
		RunE:    r.list,
	}
	list := &cobra.Command{Use: "list", Short: "List the saved runs, newest first", Args: cobra.NoArgs, RunE: r.list}
	show := &cobra.Command{Use: "show [ID]", Short: "Show one run, or else the newest review of each file", Args: cobra.MaximumNArgs(1), RunE: r.show}
	remove := &cobra.Command{Use: "delete ID... | --all", Short: "Delete runs, so that their files are reviewed anew", RunE: r.delete}
	flags := runs.PersistentFlags()
	flags.StringVarP(&r.options.Dir, "dir", "C", ".", "use the repository that holds `DIR`")
	flags.BoolVar(&r.options.User, "user", false, "add the reviews of your own files, from any repository")
	flags.StringVar(&r.options.Analysis.CacheDir, "analysis-cache", "", analysisCacheUsage)
	show.Flags().StringVar(&r.options.MemoryDir, "memory-dir", "", "add the reviews of the memory folder `DIR`")
	remove.Flags().BoolVar(&r.all, "all", false, "delete every run")
	for _, cmd := range []*cobra.Command{runs, list, show} {
		addFormatFlag(cmd, &r.format, "text", "json")
	}
	runs.AddCommand(list, show, remove)
	return runs
}

func (r *runsFlags) open(cmd *cobra.Command) (*check.SavedRuns, error) {
	saved, err := check.OpenSavedRuns(cmd.Context(), r.options)
	if err != nil {
		return nil, err
	}
	for _, problem := range saved.Problems {
		cmd.PrintErrln("note:", display.Line(problem.Error()))
	}
	return saved, nil
}

func (r *runsFlags) list(cmd *cobra.Command, _ []string) error {
	saved, err := r.open(cmd)
	if err != nil {
		return err
	}
	return printList(cmd, r.format, "runs", saved.Runs, report.RunsText)
}

func (r *runsFlags) show(cmd *cobra.Command, args []string) error {
	saved, err := r.open(cmd)
	if err != nil {
		return err
	}
	var run check.SavedRun
	if len(args) == 1 {
		run, err = saved.Find(args[0])
	} else {
		run, err = r.newest(cmd)
	}
	switch {
	case err != nil:
		return err
	case r.format == "json":
		return report.ListJSON(cmd.OutOrStdout(), "runs", []check.SavedRun{run})
	}
	return report.RunText(cmd.OutOrStdout(), run)
}

// newest makes one run of each file's newest review, placed in the files as they are now and without what is dismissed.
func (r *runsFlags) newest(cmd *cobra.Command) (check.SavedRun, error) {
	result, err := check.Run(cmd.Context(), r.options)
	if err != nil {
		return check.SavedRun{}, err
	}
	a := result.Analysis
	if a == nil {
		return check.SavedRun{}, errors.New("there is no saved review; `claudevet --analyze` makes one")
	}
	run := a.Runs[0]
	run.Status, run.Error, run.Summary, run.Scope, run.Files = a.Status, a.Error, a.Summary, a.Scope, a.Files
	run.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Source != finding.FromClaude })
	return run, nil
}

func (r *runsFlags) delete(cmd *cobra.Command, ids []string) error {
	if r.all == (len(ids) > 0) {
		return errors.New("name the runs to delete, or give --all")
	}
	saved, err := r.open(cmd)
	if err != nil {
		return err
	}
	var doomed []check.SavedRun
	if r.all {
		doomed = saved.Runs
	}
	for _, id := range ids {
		run, err := saved.Find(id)
		if err != nil {
			return err
		}
		doomed = append(doomed, run)
	}
	if err := saved.Delete(doomed...); err != nil {
		return fmt.Errorf("cannot delete a saved run: %w", err)
	}
	return say(cmd, "Deleted "+display.Count(len(doomed), "run")+".\n")
}
