package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/atomicfile"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

// exportedCharacters is how much of each file an export holds by default.
const exportedCharacters = 5000

func memoryCommands() []*cobra.Command {
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Review, list, search and export Claude Code's memory",
		Long:  "Review, list, search and export Claude Code's memory.\n\nThese commands read your config directory and change nothing; `claudevet fix --user` does the tidying.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(memoryReviewCommand(), memoryListCommand(), memorySearchCommand(), memoryExportCommand())
	return []*cobra.Command{cmd}
}

// addMemoryFlags adds the flags that put another memory in the place of Claude Code's own.
func addMemoryFlags(cmd *cobra.Command, options *check.Options) {
	cmd.Flags().StringVar(&options.MemoryDir, "memory-dir", "", "read only the memory folder `DIR`")
	cmd.Flags().StringVar(&options.Runtime, "runtime", "claude", "whose memory to read, by `NAME`: claude or codex")
}

func memoryReviewCommand() *cobra.Command {
	var options check.Options
	var format string
	cmd := &cobra.Command{
		Use:   "review [DIR]",
		Short: "Show the size and the faults of a project's memory",
		Long: "Show the size and the faults of a project's memory: its auto memory and its subagents'.\n\n" +
			"The JSON form also lists every line that says NEVER, ALWAYS, MUST or CRITICAL.",
		Example: "  claudevet memory review\n  claudevet memory review --memory-dir ~/notes/memory --format json",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&options.Config, "config", "", "read settings from `FILE` instead of .claudevet.yml")
	cmd.Flags().BoolVar(&options.User, "user", true, "read your config directory; --user=false leaves only the repository's memory")
	addMemoryFlags(cmd, &options)
	addStaleDaysFlag(cmd, &options)
	addFormatFlag(cmd, &format, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Dir = dirArgument(args)
		review, err := check.ReviewMemory(cmd.Context(), options)
		if err != nil {
			return err
		}
		if review.Score == nil {
			cmd.PrintErrln(whereReviewLooked(options))
		}
		if format == "json" {
			return report.MemoryReviewJSON(cmd.OutOrStdout(), review)
		}
		return report.MemoryReviewText(cmd.OutOrStdout(), review, fixCommandLine(options))
	}
	return cmd
}

// fixCommandLine is the call of fix that sees what a review saw.
func fixCommandLine(options check.Options) string {
	line := "claudevet fix"
	add := func(wanted bool, flag, value string) {
		if strings.ContainsAny(value, " \t'\"$&;()<>|*?") {
			value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
		if wanted {
			line += " " + strings.TrimSpace(flag+" "+value)
		}
	}
	add(options.Dir != ".", "", options.Dir)
	add(options.User, "--user", "")
	add(options.MemoryDir != "", "--memory-dir", options.MemoryDir)
	add(options.Config != "", "--config", options.Config)
	add(options.StaleDays > 0, "--stale-days", strconv.Itoa(options.StaleDays))
	return line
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
		write := report.MemoryListText
		if format == "json" {
			write = report.MemoryListJSON
		}
		if err := write(cmd.OutOrStdout(), ranked); err != nil {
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
		Use:     "search TEXT",
		Short:   "Find a text, in any case, in every project's memory",
		Example: "  claudevet memory search 'force push'",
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
		if format == "json" {
			return report.MemorySearchJSON(cmd.OutOrStdout(), check.SearchMemories(stored, text))
		}
		return report.MemorySearchText(cmd.OutOrStdout(), check.SearchMemories(stored, text))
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
		var export bytes.Buffer
		if err := report.MemoryExport(&export, stored, characters, time.Now()); err != nil {
			return err
		}
		if file == "" || file == "-" {
			_, err = export.WriteTo(cmd.OutOrStdout())
		} else if err = check.VetOutput(cmd.Context(), file); err == nil {
			err = atomicfile.Write(file, export.Bytes(), 0o600)
		}
		if err != nil {
			return fmt.Errorf("cannot write the export: %w", err)
		}
		cmd.PrintErrln("Memory may be private: it can name people, customers and systems. Recognised credentials are masked; read the rest before you share it.")
		return nil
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
