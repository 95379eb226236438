package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

// surveyMemory checks every project's memory, as the given flag asks, unless the command was also given what selects one project.
func surveyMemory(cmd *cobra.Command, flag string, dirs []string, options check.Options) (*check.MemorySurvey, error) {
	if len(dirs) > 0 {
		return nil, fmt.Errorf("%s covers every project, so it takes no folder", flag)
	}
	for _, name := range []string{"base", "config", "memory-dir", "runtime"} {
		if cmd.Flags().Changed(name) {
			return nil, fmt.Errorf("%s covers every project in your config directory, so it does not go with --%s", flag, name)
		}
	}
	if user, _ := cmd.Flags().GetBool("user"); cmd.Flags().Changed("user") && !user {
		return nil, fmt.Errorf("%s reads your config directory, so it does not go with --user=false", flag)
	}
	return check.SurveyMemory(cmd.Context(), options)
}

// reviewAllMemory writes the report in full even if some project could not be checked.
func reviewAllMemory(cmd *cobra.Command, args []string, options check.Options, output *outputFlags) error {
	survey, err := surveyMemory(cmd, "--all", args, options)
	if err != nil {
		return err
	}
	if len(survey.Projects) == 0 {
		cmd.PrintErrln(noMemoryIn(options))
	}
	err = output.deliver(cmd, survey.Result(), func(w io.Writer, _ *check.Result) error {
		switch output.format {
		case "json":
			return report.MemorySurveyJSON(w, survey)
		case "html":
			return report.MemorySurveyHTML(w, survey)
		}
		return report.MemorySurveyText(w, survey)
	})
	if err != nil {
		return err
	}
	return uncheckedProjects(survey)
}

func uncheckedProjects(survey *check.MemorySurvey) error {
	var stored []check.StoredMemory
	for _, p := range survey.Projects {
		stored = append(stored, p.StoredMemory)
	}
	return uncheckedMemory(stored)
}

// uncheckedMemory names the first project that has an error, so that a report with a gap does not end as a clean one does.
func uncheckedMemory(stored []check.StoredMemory) error {
	var failed []check.StoredMemory
	for _, m := range stored {
		if m.Error != "" {
			failed = append(failed, m)
		}
	}
	if len(failed) == 0 {
		return nil
	}
	which := failed[0].Project
	if len(failed) > 1 {
		which += " and " + display.Count(len(failed)-1, "more project")
	}
	return fmt.Errorf("the memory of %s could not be checked: %s", display.Line(which), display.Line(failed[0].Error))
}
