package main

import (
	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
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
	cmd.Flags().Var(parsed(func(n int) { options.StaleDays = n }, setting.Count), "stale-days", "memory is stale after `N` days (default 180, and half that for type: project)")
}

func dirArgument(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

// parsedFlag reads its value with the same function as the configuration and the action's inputs.
type parsedFlag func(string) error

func parsed[T any](store func(T), read func(string) (T, error)) parsedFlag {
	return func(text string) error {
		value, err := read(text)
		if err == nil {
			store(value)
		}
		return err
	}
}

func (f parsedFlag) Set(text string) error { return f(text) }
func (parsedFlag) String() string          { return "" }
func (parsedFlag) Type() string            { return "value" }
