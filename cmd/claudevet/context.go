package main

import (
	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/report"
)

func contextCommand() *cobra.Command {
	var options check.ContextOptions
	var format string
	cmd := &cobra.Command{
		Use:   "context [DIR]",
		Short: "Show what Claude Code loads at launch, on demand and never",
		Long: "Show what Claude Code loads when it is launched in DIR: at launch, on demand and on which trigger, and never and why.\n\n" +
			"Nothing outside the repository is read without --user.",
		Example: "  claudevet context\n  claudevet context --read src/api/users.ts\n  claudevet context packages/web --user --print",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Reads, "read", nil, "add what reading the file `PATH` brings in (repeats)")
	flags.BoolVar(&options.User, "user", false, "add your config directory, parent folders and auto memory")
	flags.BoolVar(&options.Text, "print", false, "print the text that Claude gets, with credentials masked")
	addFormatFlag(cmd, &format, "text", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Dir = dirArgument(args)
		loaded, err := check.LoadContext(cmd.Context(), options)
		switch {
		case err != nil:
			return err
		case format == "json":
			return report.ValueJSON(cmd.OutOrStdout(), loaded)
		case options.Text:
			return report.ContextSent(cmd.OutOrStdout(), loaded)
		}
		return report.ContextTree(cmd.OutOrStdout(), loaded)
	}
	return cmd
}
