package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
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
	flags.Var(optional(&options.MinScore, setting.Score), "min-score", "fail when the score is below `N`")
	flags.BoolFunc("ratchet", "below the minimum score, pass a change that adds no high or med finding", optional(&options.Ratchet, strconv.ParseBool))
	flags.Var(optional(&options.MaxDrop, setting.Count), "max-drop", "fail when new high and med findings cost more than `N` points (default 0)")
	flags.Var(parsed(&options.FailOn, finding.ParseSeverity), "fail-on", "fail on a finding of at least `SEVERITY`: high, med or low")
	addScopeFlags(cmd, &options)
	analysis, output := addAnalysisFlags(cmd), addOutputFlags(cmd, slices.Sorted(maps.Keys(reportWriters))...)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Analysis, err = chosenAnalysis(cmd, analysis, output.format == "html"); err != nil {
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
		if err := output.write(cmd, options, result); err != nil || result.Passed {
			return err
		}
		return errGateFailed
	}
	return cmd
}

// selectPaths reads the arguments of a check: one folder, or any files and folders of one repository.
func selectPaths(options *check.Options, args []string) error {
	options.Dir = dirArgument(args)
	// What is missing may be a folder of the commit that --head names, so the check decides.
	if info, _ := os.Stat(options.Dir); len(args) <= 1 && (info == nil || info.IsDir()) {
		return nil
	}
	for _, name := range args {
		if _, err := os.Lstat(name); err != nil {
			return fmt.Errorf("cannot check %s: %w", name, err)
		}
	}
	first, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	root := rootOf(first, here, options.User)
	if options.Dir, err = filepath.Rel(here, root); err != nil {
		options.Dir = root
	}
	options.Files = args
	return nil
}

// rootOf returns the top of the work tree that holds a file. Without one it is the current folder, or else the file's.
func rootOf(file, here string, user bool) string {
	for dir := file; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	if way, err := filepath.Rel(here, file); user || err == nil && filepath.IsLocal(way) {
		return here
	}
	return filepath.Dir(file)
}

func addAnalysisFlags(cmd *cobra.Command) *check.AnalysisOptions {
	a, flags := &check.AnalysisOptions{}, cmd.Flags()
	flags.Bool("analyze", false, "have Claude Code review the files; with --base, the lines that the change wrote or put at risk")
	flags.StringArrayVar(&a.Only, "only", nil, "review only files that match `GLOB|TYPE`, such as skill or 'docs/**' (repeats; '**' is all)")
	flags.StringVar(&a.Model, "model", "", "review with the model `NAME`: sonnet (the default), opus, fable or an id")
	flags.Var(parsed(&a.Budget, setting.USD), "budget", "stop the review once it has cost `USD` (default 2)")
	flags.Var(parsed(&a.Timeout, setting.Duration), "timeout", "stop the review after `DURATION` (default 10m)")
	flags.BoolFunc("gate-analysis", "count all of Claude's findings and fail an unfinished review; =false counts none (default: confirmed ones)", optional(&a.Gate, strconv.ParseBool))
	flags.StringVar(&a.Claude, "claude", "", "run the Claude Code at `PATH` instead of the one on your PATH")
	flags.StringVar(&a.CacheDir, "analysis-cache", "", analysisCacheUsage)
	return a
}

const analysisCacheUsage = "saved reviews are in `DIR` instead of your cache folder"

// chosenAnalysis returns nil when no review is to be made or shown.
func chosenAnalysis(cmd *cobra.Command, a *check.AnalysisOptions, showsSaved bool) (*check.AnalysisOptions, error) {
	if analyze, _ := cmd.Flags().GetBool("analyze"); !analyze {
		for _, name := range []string{"only", "model", "budget", "timeout", "gate-analysis", "claude"} {
			if cmd.Flags().Changed(name) {
				return nil, fmt.Errorf("--%s needs --analyze", name)
			}
		}
		if showsSaved {
			return &check.AnalysisOptions{SavedOnly: true, CacheDir: a.CacheDir}, nil
		}
		return nil, nil
	}
	if file := cmd.ErrOrStderr(); display.IsTerminal(file) && os.Getenv("TERM") != "dumb" {
		a.Progress = func(p check.AnalysisProgress) { showProgress(file, display.For(file).Columns, p) }
	}
	return a, nil
}

// showProgress redraws one line, and leaves it empty when nothing runs.
func showProgress(w io.Writer, columns int, p check.AnalysisProgress) {
	line := ""
	if len(p.Running) > 0 {
		line = display.Line(fmt.Sprintf("Claude is reviewing: %d of %d done, %.2f USD · %s", p.Done, p.Total, p.CostUSD, strings.Join(p.Running, ", ")))
	}
	// A line that wraps cannot be erased, and the terminal may add "^C".
	for keep := columns; keep > 1 && display.Width(line) > columns-3; keep-- {
		line = display.Clip(line, keep)
	}
	_, _ = io.WriteString(w, "\r\x1b[K"+line)
}
