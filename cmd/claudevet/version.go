package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/internal/version"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "claudevet version", describeVersion())
			return err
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
