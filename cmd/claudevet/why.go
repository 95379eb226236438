package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/report"
)

func whyCommand() *cobra.Command {
	var options check.Options
	var format string
	cmd := &cobra.Command{
		Use:     "why FILE[:LINE]",
		Short:   "Show why each reference in a file is or is not reported",
		Long:    "List each claim and finding in an instruction file, or on one line: what was looked for and where, the verdict, and the evidence or the guard that decided.",
		Example: "  claudevet why CLAUDE.md:12\n  claudevet why .claude/skills/deploy/SKILL.md --base origin/main",
		Args:    cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Base, "base", "", "compare with the merge base of `REV` and the head")
	flags.StringVar(&options.Head, "head", "", "read the commit `REV` instead of the work tree")
	addFormatFlag(cmd, &format, "text", "json")
	addScopeFlags(cmd, &options)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, line, err := splitPlace(args[0])
		if err != nil {
			return err
		}
		if options.Dir, file, err = repositoryOf(cmd, file, &options); err != nil {
			return err
		}
		claims, err := check.Why(cmd.Context(), options, file, line)
		if err != nil {
			return err
		}
		return printList(cmd, format, "claims", claims, report.ClaimsText)
	}
	return cmd
}

// splitPlace reads "FILE" or "FILE:LINE", also with the colon that follows it in a report.
func splitPlace(place string) (file string, line int, err error) {
	place = strings.TrimSuffix(place, ":")
	colon := strings.LastIndexByte(place, ':')
	if _, statErr := os.Stat(place); colon <= len(filepath.VolumeName(place)) || statErr == nil {
		return place, 0, nil
	}
	if line, err = strconv.Atoi(place[colon+1:]); err != nil || line < 1 {
		return "", 0, fmt.Errorf("%q is not a line number; write FILE or FILE:LINE", place[colon+1:])
	}
	return place[:colon], line, nil
}

// repositoryOf returns the folder to check so that a file is seen, and the file's path from there.
// The user's own files are judged against the current repository.
func repositoryOf(cmd *cobra.Command, file string, options *check.Options) (dir, name string, err error) {
	if filepath.IsLocal(file) || options.User || options.MemoryDir != "" || options.Runtime == "codex" {
		return ".", file, nil
	}
	if dir, err = check.Root(cmd.Context(), filepath.Dir(file)); err != nil {
		return "", "", err
	}
	name, err = filepath.Abs(file)
	return dir, name, err
}
