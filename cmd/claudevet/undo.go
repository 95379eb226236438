package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/fix"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/setting"
)

func undoCommand() *cobra.Command {
	number, list := 0, false
	cmd := &cobra.Command{
		Use:   "undo [DIR]",
		Short: "Restore the files that the last fix changed",
		Long: "Restore the files that the last fix changed, byte for byte.\n\n" +
			"A file that was edited since is left alone. Run it again to take back the fix before that.",
		Example: "  claudevet undo\n  claudevet undo --list\n  claudevet undo --run 2",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the runs of fix in this repository")
	cmd.Flags().Var(parsed(&number, parseRunNumber), "run", "take back the run with the number `N` instead of the last")
	cmd.MarkFlagsMutuallyExclusive("list", "run")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		root, err := check.Root(cmd.Context(), dirArgument(args))
		if err != nil {
			return err
		}
		store, err := archive.Open(root)
		if err != nil {
			return err
		}
		if list {
			return listFixRuns(cmd, store)
		}
		outcome, err := store.Undo(cmd.Context(), number)
		if err != nil {
			return err
		}
		if len(outcome.Changes)+len(outcome.Skipped) == 0 {
			return fmt.Errorf("nothing was restored, since these files do not hold the changes of %s; "+
				"switch to the branch that has them, or choose another run with --run", nameFixRun(outcome.Run))
		}
		text := fmt.Sprintf("Restored %s from %s:\n", display.Count(len(outcome.Changes), "file"), nameFixRun(outcome.Run))
		if err := say(cmd, text+fix.DescribeOutcome(display.For(cmd.OutOrStdout()), outcome)); err != nil || len(outcome.Skipped) == 0 {
			return err
		}
		return fmt.Errorf("%s not restored, so that no later edit is lost", display.Count(len(outcome.Skipped), "file"))
	}
	return cmd
}

func parseRunNumber(text string) (int, error) {
	if number, err := setting.Count(text); err == nil && number > 0 {
		return number, nil
	}
	return 0, errors.New("runs are numbered from 1; `claudevet undo --list` shows them")
}

func listFixRuns(cmd *cobra.Command, store *archive.Archive) error {
	runs, err := store.Runs()
	if err != nil {
		return err
	}
	if len(runs) == 0 {
		return say(cmd, "`claudevet fix` has changed nothing here.\n")
	}
	var text strings.Builder
	for _, run := range runs {
		if run.Err != nil {
			text.WriteString(display.Line(run.Err.Error()) + "\n")
			continue
		}
		fmt.Fprintf(&text, "%s, in %s\n", nameFixRun(run), display.Line(run.Dir))
		for _, group := range run.Groups {
			for _, file := range group.Files {
				if text.WriteString("  " + display.Line(file.Path())); group.Undone {
					text.WriteString(" (undone)")
				}
				text.WriteString("\n")
			}
		}
	}
	return say(cmd, text.String())
}

func nameFixRun(run *archive.Run) string {
	return fmt.Sprintf("run %d of %s", run.Number, run.Time.Local().Format("2006-01-02 15:04"))
}
