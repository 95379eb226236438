// Command claudevet checks the files that instruct Claude Code against the repository that holds them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/internal/version"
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

// Go collects garbage once the heap has doubled: too often for a small check, and too late for a large one.
// A check instead gets a fixed room above what it holds, or a third of that if it is more.
const (
	firstCollection = 32 << 20
	room            = 20 << 20
	leastPercent    = 33
)

func paceCollection() {
	if os.Getenv("GOGC") == "" {
		const defaultFirstCollection = 4 << 20
		setPace(100 * firstCollection / defaultFirstCollection)
	}
}

// setPace holds until the next collection, which frees the marker and so sets the pace anew.
func setPace(percent uint64) {
	debug.SetGCPercent(int(percent))
	marker := new([32]byte)
	runtime.AddCleanup(marker, func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		const least = 4 << 20
		setPace(max(100*room/max(live[0].Value.Uint64(), least), leastPercent))
	}, struct{}{})
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return say(cmd, "claudevet version "+describeVersion()+"\n")
		},
	}
}

// describeVersion also serves --version.
func describeVersion() string {
	name, kind := version.String(), ""
	if name == version.Development {
		kind = "a development build, "
	}
	return fmt.Sprintf("%s (%s%s %s/%s)", name, kind, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
