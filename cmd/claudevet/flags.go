package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/setting"
)

// addScopeFlags adds the flags that say which files a command looks at.
func addScopeFlags(cmd *cobra.Command, options *check.Options) {
	flags := cmd.Flags()
	flags.StringVar(&options.Config, "config", "", "read settings from `FILE` instead of .claudevet.yml")
	flags.StringVar(&options.Policy, "policy", "", "hold the repository to an organisation's settings in `FILE`, which it cannot loosen")
	flags.BoolVar(&options.User, "user", false, "add your config directory, parent folders and auto memory")
	flags.StringVar(&options.MemoryDir, "memory-dir", "", "add the memory folder `DIR`")
	flags.StringVar(&options.Runtime, "runtime", "claude", "whose memory to look for, by `NAME`: claude or codex")
	addStaleDaysFlag(cmd, options)
}

func addStaleDaysFlag(cmd *cobra.Command, options *check.Options) {
	cmd.Flags().Var(parsed(&options.StaleDays, setting.Count), "stale-days", "memory is stale after `N` days (default 180, and half that for type: project)")
}

func dirArgument(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

// parsedFlag reads its value with the same function as the configuration and the action's inputs.
type parsedFlag func(string) error

func parsed[T any](target *T, read func(string) (T, error)) parsedFlag {
	return func(text string) error {
		value, err := read(text)
		if err == nil {
			*target = value
		}
		return err
	}
}

// optional is for a setting that is nil until it is given.
func optional[T any](target **T, read func(string) (T, error)) parsedFlag {
	return parsed(target, func(text string) (*T, error) {
		value, err := read(text)
		return &value, err
	})
}

func (f parsedFlag) Set(text string) error { return f(text) }
func (parsedFlag) String() string          { return "" }
func (parsedFlag) Type() string            { return "value" }

// addCompletions tells shells what each flag and DIR argument takes, unless its command has done so.
func addCompletions(cmd *cobra.Command) {
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
		if strings.HasSuffix(cmd.Use, " [DIR]") {
			cmd.ValidArgsFunction = completeDirArgument
		} else if strings.HasSuffix(cmd.Use, " FILE...]") {
			cmd.ValidArgsFunction = completePaths
		}
	}
	for _, flags := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) {
			if _, has := cmd.GetFlagCompletionFunc(flag.Name); !has && flag.NoOptDefVal == "" {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, flagCompletion(flag)) // the flag exists and has none
			}
		})
	}
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

func flagCompletion(flag *pflag.Flag) cobra.CompletionFunc {
	words := func(words ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	}
	switch flag.Name {
	case "config", "policy":
		return cobra.FixedCompletions([]string{"yml", "yaml"}, cobra.ShellCompDirectiveFilterFileExt)
	case "runtime":
		return words("claude", "codex")
	case "model":
		return words("sonnet", "opus", "fable")
	case "only":
		return completeInstructionFiles
	}
	switch placeholder, _ := pflag.UnquoteUsage(flag); placeholder {
	case "FILE", "PATH":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case "REV":
		return completeRevisions
	case "RULE":
		return completeRules
	case "SEVERITY":
		return words("high", "med", "low")
	}
	return cobra.NoFileCompletions
}

func completePaths(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	// The root's first word is most often a command.
	if len(args) == 0 && !cmd.HasParent() && !strings.ContainsAny(typed, `./\~`) {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault
}

func completeDirArgument(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func completeRevisions(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names, _ := check.Revisions(cmd.Context(), dirArgument(args)) // a completion has no place for an error
	return append(names, "HEAD"), cobra.ShellCompDirectiveNoFileComp
}

func completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	for _, rule := range check.Rules() {
		ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Summary))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// completeInstructionFiles offers the repository's instruction files and their types.
func completeInstructionFiles(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	result, err := check.Run(cmd.Context(), check.Options{Dir: dirArgument(args)})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var words []cobra.Completion
	for _, file := range result.Files {
		words = append(words, file.Type, display.Line(file.Path))
	}
	slices.Sort(words)
	return slices.Compact(words), cobra.ShellCompDirectiveNoFileComp
}
