package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/setting"
	"github.com/claudevet/claudevet/report"
)

func trendCommand() *cobra.Command {
	var options check.Options
	points, format := check.DefaultTrendPoints, "text"
	cmd := &cobra.Command{
		Use:   "trend [DIR]",
		Short: "Draw the score over the history",
		Long: "Draw the score over the history.\n\n" +
			"Commits are read straight from git, spread evenly from the one that brought instruction files to the head.\n" +
			"Today's configuration judges them all, and nothing is stored.",
		Example: "  claudevet trend\n  claudevet trend --points 30 --format json",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().Var(parsed(&points, setting.Count), "points", "score `N` commits (default 10)")
	cmd.Flags().StringVar(&options.Head, "head", "", "end at the commit `REV` instead of HEAD")
	cmd.Flags().StringVar(&options.Config, "config", "", "read settings from `FILE` instead of .claudevet.yml")
	addFormatFlag(cmd, &format, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Dir = dirArgument(args)
		trend, err := check.Trend(cmd.Context(), options, points)
		if err != nil {
			return err
		}
		if err := printList(cmd, format, "points", trend, report.TrendText); err != nil {
			return err
		}
		if !slices.ContainsFunc(trend, func(point check.TrendPoint) bool { return point.Error == "" }) {
			return errors.New("no commit could be checked")
		}
		return nil
	}
	return cmd
}

// addTrend gives a result the scores of past commits, which the page draws. It fails only when interrupted.
func addTrend(ctx context.Context, options check.Options, result *check.Result) error {
	// Git holds no history of the user's own files, so with them a trend would give a second score.
	if result.History == check.HistoryNone || len(result.Files) == 0 || options.User {
		return nil
	}
	trend, err := check.Trend(ctx, options, check.DefaultTrendPoints)
	if ctx.Err() != nil {
		return err
	}
	// A base is evidence that the trend lacks, and the page must not give one commit two scores.
	if last := len(trend) - 1; last >= 0 && trend[last].Commit == result.Head && trend[last].Score != nil {
		trend[last].Score, trend[last].Penalty = result.Score, result.Penalty
	}
	if result.Trend = trend; err != nil {
		result.Skipped = append(result.Skipped, finding.Skipped{Reason: "the trend: " + err.Error()})
	}
	return nil
}
