package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "explain [RULE]",
		Short:             "Explain a rule, or list them all",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
				for _, rule := range check.Rules() {
					_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Severity, rule.Summary) // Flush reports the error
				}
				return table.Flush()
			}
			rule, err := check.Explain(args[0])
			if err != nil {
				return err
			}
			text := fmt.Sprintf("%s (%s, %s)\n\n%s\n\n%s\n", rule.ID, rule.Severity, rule.Kind, rule.Summary, strings.TrimSpace(rule.Explanation))
			if rule.Example != "" {
				text += "\nExample:\n\n    " + strings.ReplaceAll(strings.TrimSpace(rule.Example), "\n", "\n    ") + "\n"
			}
			return say(cmd, text)
		},
	}
}
