package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/report"
)

// repairAllProjects makes one run of the fixes to every project's memory. It is archived under the current folder, where `undo` looks.
func (f *fixFlags) repairAllProjects(cmd *cobra.Command, args []string) error {
	root, err := check.Root(cmd.Context(), ".")
	if err != nil {
		return err
	}
	survey, err := surveyMemory(cmd, "--all-projects", args, f.options)
	if err != nil {
		return err
	}
	if len(survey.Projects) == 0 {
		return say(cmd, noMemoryIn(f.options)+"\n")
	}
	f.check = func(ctx context.Context, options check.Options) (*check.Result, error) {
		if err := survey.Recheck(ctx, options.Overlay); err != nil {
			return nil, err
		}
		result := survey.Result()
		result.Root = root
		return result, nil
	}
	if err := f.repair(cmd); err != nil {
		return err
	}
	return uncheckedProjects(survey)
}

// reviewCommand returns the command that shows the findings that `fix` saw.
func (f *fixFlags) reviewCommand(result *check.Result) string {
	if f.allProjects {
		return report.Command(result, "memory", "review", "--all")
	}
	return report.Command(result, "check")
}
