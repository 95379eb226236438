package main

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/setting"
)

func checkCommand() *cobra.Command {
	var options check.Options
	cmd := &cobra.Command{
		Use:   "check [DIR | FILE...]",
		Short: "Check CLAUDE.md, skills, rules and memory against the repository",
		Long: "Check CLAUDE.md, skills, rules and memory against the repository.\n\n" +
			"DIR or the files select what is reported. Exit status: 0 passed, 1 gate failed, 2 could not run.",
		Example: "  claudevet\n  claudevet --base origin/main\n  claudevet --min-score 80 --format sarif --output claudevet.sarif",
		Args:    cobra.ArbitraryArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Base, "base", "", "compare with the merge base of `REV` and the head")
	flags.StringVar(&options.Head, "head", "", "read the commit `REV` instead of the work tree")
	flags.Var(parsed(func(n int) { options.MinScore = &n }, setting.Score), "min-score", "fail when the score is below `N`")
	ratchet := flags.Bool("ratchet", false, "below the minimum score, pass a change that adds no high or med finding")
	flags.Var(parsed(func(n int) { options.MaxDrop = &n }, setting.Count), "max-drop", "fail when new high and med findings cost more than `N` points (default 0)")
	flags.Var(parsed(func(s finding.Severity) { options.FailOn = s }, finding.ParseSeverity), "fail-on", "fail on a finding of at least `SEVERITY`: high, med or low")
	addScopeFlags(cmd, &options)
	analysis, output := addAnalysisFlags(cmd), addOutputFlags(cmd, slices.Sorted(maps.Keys(reportWriters))...)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("ratchet") {
			options.Ratchet = ratchet
		}
		if options.Analysis, err = analysis.options(cmd, output.format == "html"); err != nil {
			return err
		}
		if _, err := os.Stat(dirArgument(args)); err != nil && len(args) > 0 && cmd == cmd.Root() {
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				return fmt.Errorf("%q is neither a folder nor a command; did you mean %q?", args[0], near[0])
			}
		}
		if err := selectPaths(&options, args); err != nil {
			return err
		}
		result, err := check.Run(cmd.Context(), options)
		if err != nil {
			return err
		}
		if err := output.write(cmd, options, result); err != nil {
			return err
		}
		if !result.Passed {
			return errGateFailed
		}
		return nil
	}
	return cmd
}
