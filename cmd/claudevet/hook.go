package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/cmd/claudevet/internal/hook"
	"github.com/claudevet/claudevet/internal/display"
)

// hookCommand never returns an error, since status 2 would keep Claude from stopping.
func hookCommand() *cobra.Command {
	answer := func(cmd *cobra.Command, a hook.Answer) error {
		_ = a.Write(cmd.OutOrStdout()) // if Claude Code is gone, nobody is left to tell
		return nil
	}
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Tell Claude Code what it broke; a hook for SessionStart and Stop",
		Long: "Tell Claude Code what it broke; a hook for SessionStart and Stop.\n\n" +
			"Reads the hook's JSON on standard input. Exit status: always 0.",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return answer(cmd, hook.Failure(fmt.Errorf("takes no arguments, and got %q", args[0])))
			case display.IsTerminal(cmd.InOrStdin()):
				return answer(cmd, hook.Failure(errors.New("this command is for Claude Code; to check by hand, run `claudevet --base HEAD`")))
			}
			return answer(cmd, hook.Run(cmd.Context(), cmd.InOrStdin()))
		},
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return answer(cmd, hook.Failure(err)) })
	return cmd
}
