package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/setting"
)

type analysisFlags struct {
	analyze, gate bool
	chosen        check.AnalysisOptions
}

func addAnalysisFlags(cmd *cobra.Command) *analysisFlags {
	a, flags := &analysisFlags{}, cmd.Flags()
	flags.BoolVar(&a.analyze, "analyze", false, "have Claude Code review the files; with --base, the lines that the change wrote or put at risk")
	flags.StringArrayVar(&a.chosen.Only, "only", nil, "review only files that match `GLOB|TYPE`, such as skill or 'docs/**' (repeats; '**' is all)")
	flags.StringVar(&a.chosen.Model, "model", "", "review with the model `NAME`: sonnet (the default), opus, fable or an id")
	flags.Var(parsed(func(usd float64) { a.chosen.Budget = usd }, setting.USD), "budget", "stop the review once it has cost `USD` (default 2)")
	flags.Var(parsed(func(d time.Duration) { a.chosen.Timeout = d }, setting.Duration), "timeout", "stop the review after `DURATION` (default 10m)")
	flags.BoolVar(&a.gate, "gate-analysis", false, "count all of Claude's findings and fail an unfinished review; =false counts none (default: confirmed ones)")
	flags.StringVar(&a.chosen.Claude, "claude", "", "run the Claude Code at `PATH` instead of the one on your PATH")
	flags.StringVar(&a.chosen.CacheDir, "analysis-cache", "", analysisCacheUsage)
	return a
}

const analysisCacheUsage = "saved reviews are in `DIR` instead of your cache folder"

// options returns nil when no review is to be made or shown.
func (a *analysisFlags) options(cmd *cobra.Command, showsSaved bool) (*check.AnalysisOptions, error) {
	if !a.analyze {
		for _, name := range []string{"only", "model", "budget", "timeout", "gate-analysis", "claude"} {
			if cmd.Flags().Changed(name) {
				return nil, fmt.Errorf("--%s needs --analyze", name)
			}
		}
		if showsSaved {
			return &check.AnalysisOptions{SavedOnly: true, CacheDir: a.chosen.CacheDir}, nil
		}
		return nil, nil
	}
	if cmd.Flags().Changed("gate-analysis") {
		a.chosen.Gate = &a.gate
	}
	if file := cmd.ErrOrStderr(); isTerminal(file) && os.Getenv("TERM") != "dumb" {
		a.chosen.Progress = func(p check.AnalysisProgress) { showProgress(file, display.For(file).Columns, p) }
	}
	return &a.chosen, nil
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
