package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/report"
)

func reviewCommand() *cobra.Command {
	options := check.Options{Analysis: &check.AnalysisOptions{}}
	review := &cobra.Command{
		Use:     "review",
		Short:   "Let any agent be the reader, without an API key",
		Example: "  claudevet review plan > plan.md\n  claudevet review answer answers.json\n  claudevet fix",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	plan := &cobra.Command{
		Use:   "plan",
		Short: "Print the requests that have no answer yet, and the form of an answer",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			requests, err := check.PlanReview(cmd.Context(), options)
			if err != nil {
				return err
			}
			return report.ReviewPlan(cmd.OutOrStdout(), requests)
		},
	}
	plan.Flags().StringVar(&options.Base, "base", "", "ask only about what changed since the merge base with `REV`")
	plan.Flags().StringArrayVar(&options.Analysis.Only, "only", nil, "ask only about files that match `GLOB|TYPE` (repeats)")
	plan.MarkFlagsMutuallyExclusive("base", "only")
	review.AddCommand(plan, &cobra.Command{
		Use:   "answer FILE",
		Short: "Verify an agent's answers, and save them as a run",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			answers, err := os.ReadFile(args[0])
			if err != nil {
				return fmt.Errorf("cannot read the answer: %w", err)
			}
			answered, err := check.AnswerReview(cmd.Context(), options, answers)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return report.ReviewAnswer(cmd.OutOrStdout(), answered)
		},
	})
	return review
}
