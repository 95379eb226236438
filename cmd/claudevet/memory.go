package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

// exportedCharacters is how much of each file an export holds by default.
const exportedCharacters = 5000

func memoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Review, list, search and export Claude Code's memory",
		Long:  "Review, list, search and export Claude Code's memory.\n\nThese commands read your config directory and change nothing; `claudevet fix --user` does the tidying.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(memoryReviewCommand(), memoryListCommand(), memorySearchCommand(), memoryExportCommand())
	return cmd
}

// addMemoryFlags adds the flags that put another memory in the place of Claude Code's own.
func addMemoryFlags(cmd *cobra.Command, options *check.Options) {
	cmd.Flags().StringVar(&options.MemoryDir, "memory-dir", "", "read only the memory folder `DIR`")
	cmd.Flags().StringVar(&options.Runtime, "runtime", "claude", "whose memory to read, by `NAME`: claude or codex")
}

func memoryReviewCommand() *cobra.Command {
	var options check.Options
	var all bool
	cmd := &cobra.Command{
		Use:   "review [DIR]",
		Short: "Show the size and the faults of a project's memory, or of every project's",
		Long: "Show the size and the faults of a project's memory: its auto memory and its subagents'.\n\n" +
			"The JSON form also lists every line that says NEVER, ALWAYS, MUST or CRITICAL.\n" +
			"With --all it covers the auto memory of every project, each against its own repository, worst first.",
		Example: "  claudevet memory review\n  claudevet memory review --all --open\n  claudevet memory review --memory-dir ~/notes/memory --format json",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&options.Config, "config", "", "read settings from `FILE` instead of .claudevet.yml")
	cmd.Flags().BoolVar(&options.User, "user", true, "read your config directory; --user=false leaves only the repository's memory")
	addMemoryFlags(cmd, &options)
	addStaleDaysFlag(cmd, &options)
	cmd.Flags().BoolVar(&all, "all", false, "review every project in your config directory")
	output := addOutputFlags(cmd, "text", "json", "html")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if all {
			return reviewAllMemory(cmd, args, options, output)
		}
		if output.format == "html" {
			return errors.New("the page needs --all; `claudevet --user --open` shows this project with its memory")
		}
		options.Dir = dirArgument(args)
		review, err := check.ReviewMemory(cmd.Context(), options)
		if err != nil {
			return err
		}
		if review.Score == nil {
			cmd.PrintErrln(whereReviewLooked(options))
		}
		return writeMemoryReview(cmd, options, review, output)
	}
	return cmd
}

func writeMemoryReview(cmd *cobra.Command, options check.Options, review *check.MemoryReview, output *outputFlags) error {
	if strings.EqualFold(filepath.Ext(output.file), ".md") {
		return fmt.Errorf("cannot write the report to %s, which may be a memory file; name a .txt or .json file", output.file)
	}
	run := &check.Result{Rerun: options}
	return output.deliver(cmd, run, func(w io.Writer) error {
		if output.format == "json" {
			return report.ValueJSON(w, review)
		}
		return report.MemoryReviewText(w, review, report.Command(run, "fix"))
	})
}

func memoryListCommand() *cobra.Command {
	var options check.Options
	var format string
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Rank every project's memory by files and size, with its score",
		Args:  cobra.NoArgs,
	}
	addMemoryFlags(cmd, &options)
	addStaleDaysFlag(cmd, &options)
	addFormatFlag(cmd, &format, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ranked, err := check.ListMemories(cmd.Context(), options)
		if err != nil {
			return err
		}
		if len(ranked) == 0 {
			cmd.PrintErrln(noMemoryIn(options))
		}
		if err := printList(cmd, format, "projects", ranked, report.MemoryListText); err != nil {
			return err
		}
		if i := slices.IndexFunc(ranked, func(m check.RankedMemory) bool { return m.Error != "" }); i >= 0 {
			return fmt.Errorf("the memory of %s could not be checked", display.Line(ranked[i].Project))
		}
		return nil
	}
	return cmd
}

func memorySearchCommand() *cobra.Command {
	var options check.Options
	var format string
	cmd := &cobra.Command{
		Use:     "search WORD...",
		Short:   "Find the memory files that hold all of some words, exact phrases first",
		Example: "  claudevet memory search force push",
		Args:    cobra.ArbitraryArgs,
	}
	addMemoryFlags(cmd, &options)
	addFormatFlag(cmd, &format, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text := strings.Join(args, " ")
		if strings.TrimSpace(text) == "" {
			return errors.New("give a text to search for, as in `claudevet memory search deploy`")
		}
		stored, err := readStoredMemories(cmd, options)
		if err != nil {
			return err
		}
		return cmp.Or(printList(cmd, format, "matches", check.SearchMemories(stored, text), report.MemorySearchText), uncheckedMemory(stored))
	}
	return cmd
}

func memoryExportCommand() *cobra.Command {
	var options check.Options
	var file string
	var full bool
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write every project's memory as one JSON document",
		Example: "  claudevet memory export --output memories.json",
		Args:    cobra.NoArgs,
	}
	addMemoryFlags(cmd, &options)
	cmd.Flags().StringVarP(&file, "output", "o", "", "write to `FILE` instead of standard output")
	cmd.Flags().BoolVar(&full, "full", false, "keep files whole instead of cutting them at 5,000 characters")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		stored, err := readStoredMemories(cmd, options)
		if err != nil {
			return err
		}
		characters := exportedCharacters
		if full {
			characters = 0
		}
		export := func(w io.Writer) error { return report.MemoryExport(w, stored, characters, time.Now()) }
		if file == "" || file == "-" {
			err = export(cmd.OutOrStdout())
		} else if err = check.VetOutput(cmd.Context(), file); err == nil {
			err = writeFile(file, 0o600, export)
		}
		if err != nil {
			return fmt.Errorf("cannot write the export: %w", err)
		}
		cmd.PrintErrln("Memory may be private: it can name people, customers and systems. Recognised credentials are masked; read the rest before you share it.")
		return uncheckedMemory(stored)
	}
	return cmd
}

// readStoredMemories says on standard error which files it had to leave out, and where it looked if it found none.
func readStoredMemories(cmd *cobra.Command, options check.Options) ([]check.StoredMemory, error) {
	stored, err := check.StoredMemories(cmd.Context(), options)
	if err == nil && len(stored) == 0 {
		cmd.PrintErrln(noMemoryIn(options))
	}
	for _, m := range stored {
		for _, left := range m.Skipped {
			cmd.PrintErrln(display.Line("skipped " + left.File + ": " + left.Reason))
		}
	}
	return stored, err
}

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
	err = output.deliver(cmd, survey.Result(), func(w io.Writer) error {
		switch output.format {
		case "json":
			return report.ValueJSON(w, survey)
		case "html":
			return report.MemorySurveyHTML(w, survey)
		}
		return report.MemorySurveyText(w, survey)
	})
	return cmp.Or(err, uncheckedProjects(survey))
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
	failed := slices.DeleteFunc(slices.Clone(stored), func(m check.StoredMemory) bool { return m.Error == "" })
	if len(failed) == 0 {
		return nil
	}
	which := failed[0].Project
	if len(failed) > 1 {
		which += " and " + display.Count(len(failed)-1, "more project")
	}
	return fmt.Errorf("the memory of %s could not be checked: %s", display.Line(which), display.Line(failed[0].Error))
}

// noMemoryIn names the folder that was searched, so that a wrong one does not pass for an empty memory.
func noMemoryIn(options check.Options) string {
	dir := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), "~/.claude"), "projects")
	if options.Runtime == "codex" {
		dir = cmp.Or(os.Getenv("CODEX_HOME"), "~/.codex")
	}
	return "There are no memory files in " + display.Line(cmp.Or(options.MemoryDir, dir)) + "."
}

func whereReviewLooked(options check.Options) string {
	switch {
	case options.MemoryDir != "" || options.Runtime == "codex":
		return noMemoryIn(options)
	case !options.User:
		return "Only the repository was read, since --user is off."
	}
	return "Only this project was looked at; `claudevet memory list` shows the projects that have memory."
}
