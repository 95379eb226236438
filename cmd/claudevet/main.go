// Command claudevet checks the files that instruct Claude Code against the repository that holds them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit statuses.
const (
	exitPassed = iota
	exitGateFailed
	exitCouldNotRun
)

// errGateFailed ends a command whose report has already said why.
var errGateFailed = errors.New("the gate failed")

func main() { os.Exit(run()) }

func run() int {
	paceCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch err := rootCommand().ExecuteContext(ctx); {
	case err == nil:
		return exitPassed
	case errors.Is(err, errGateFailed):
		return exitGateFailed
	case errors.Is(err, errReported):
		return exitCouldNotRun
	default:
		fmt.Fprintln(os.Stderr, "claudevet:", err)
		return exitCouldNotRun
	}
}

func rootCommand() *cobra.Command {
	root := checkCommand()
	root.Use, root.Version = "claudevet [DIR | FILE...]", describeVersion()
	root.SilenceErrors, root.SilenceUsage, root.SuggestionsMinimumDistance = true, true, 2
	root.AddCommand(checkCommand(), explainCommand(), whyCommand(), contextCommand(), trendCommand(), memoryCommand(), versionCommand())
	root.AddCommand(initCommand(), fixCommand(), undoCommand(), dismissCommand(), reviewCommand(), runsCommand(), hookCommand(), actionCommand())
	addCompletions(root)
	return root
}
