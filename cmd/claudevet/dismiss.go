package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

func dismissCommand() *cobra.Command {
	var options check.Options
	reason, restore, allProjects := "", false, false
	cmd := &cobra.Command{
		Use:   "dismiss FINGERPRINT... [DIR]",
		Short: "Set findings aside in .claudevet.yml, or bring them back",
		Long: "Set findings aside in .claudevet.yml, or bring them back.\n\n" +
			"The report gives each finding's fingerprint; its first characters are enough.\n" +
			"Findings in your own files go to claudevet.yml in your config directory, which the team does not see.",
		Example: "  claudevet dismiss 9b2e41c07a55 --reason \"written by the build\"\n  claudevet dismiss 9b2e 07d1 --restore",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a finding by its fingerprint, which `claudevet check` prints")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "say in `TEXT` why the finding does not apply (required)")
	cmd.Flags().BoolVar(&restore, "restore", false, "remove the finding's dismissal instead")
	cmd.Flags().StringVar(&options.Base, "base", "", "also know the findings that only a comparison with `REV` gives")
	cmd.Flags().BoolVar(&allProjects, "all-projects", false, "know the findings in the memory of every project instead")
	cmd.MarkFlagsMutuallyExclusive("reason", "restore")
	addScopeFlags(cmd, &options)
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 && !isHexadecimal(typed) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		result, err := check.Run(cmd.Context(), options)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completeFingerprints(result, restore, args), cobra.ShellCompDirectiveNoFileComp
	}
	editDismissals := func(cmd *cobra.Command, fingerprints string, dir []string) (*check.ConfigEdit, error) {
		switch {
		case !allProjects && restore:
			return check.Restore(cmd.Context(), options, fingerprints)
		case !allProjects:
			return check.Dismiss(cmd.Context(), options, fingerprints, reason)
		}
		survey, err := surveyMemory(cmd, "--all-projects", dir, options)
		switch {
		case err != nil:
			return nil, err
		case restore:
			return survey.Restore(cmd.Context(), fingerprints)
		}
		return survey.Dismiss(cmd.Context(), fingerprints, reason)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		fingerprints, dir := splitFingerprints(args)
		options.Dir = dirArgument(dir)
		if !restore && strings.TrimSpace(reason) == "" {
			return errors.New("a dismissal needs a reason; pass --reason TEXT")
		}
		edited, err := editDismissals(cmd, strings.Join(fingerprints, ","), dir)
		if err != nil {
			return err
		}
		verb := "Dismissed"
		if restore {
			verb = "Restored"
		}
		text := fmt.Sprintf("%s %s in %s:\n", verb, display.Count(len(edited.Findings), "finding"), display.Line(edited.Path))
		for _, f := range edited.Findings {
			text += "  " + describeFinding(f) + "\n"
		}
		return say(cmd, text)
	}
	return cmd
}

// splitFingerprints takes the last of several arguments for the folder, unless it can only be a fingerprint.
func splitFingerprints(args []string) (fingerprints, dir []string) {
	last := len(args) - 1
	info, err := os.Stat(args[last])
	if isFolder := err == nil && info.IsDir(); last > 0 && (isFolder || !isHexadecimal(args[last])) {
		return args[:last], args[last:]
	}
	return args, nil
}

func isHexadecimal(text string) bool {
	return strings.Trim(strings.ToLower(text), "0123456789abcdef,") == ""
}

func completeFingerprints(result *check.Result, dismissed bool, given []string) []cobra.Completion {
	findings := result.Findings
	if dismissed {
		findings = nil
		for _, d := range result.Dismissed {
			findings = append(findings, d.Finding)
		}
	}
	var completions []cobra.Completion
	for _, occurrences := range report.ByFault(findings) {
		if f := occurrences[0]; !slices.Contains(given, f.Fingerprint) {
			completions = append(completions, cobra.CompletionWithDesc(f.Fingerprint, describeFinding(f)))
		}
	}
	return completions
}

func describeFinding(f finding.Finding) string {
	return display.Line(fmt.Sprintf("%s:%d: %s (%s)", f.File, f.Line, f.Message, f.Rule))
}
