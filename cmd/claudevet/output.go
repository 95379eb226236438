package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/internal/atomicfile"
	"github.com/claudevet/claudevet/internal/setting"
	"github.com/claudevet/claudevet/report"
)

var reportWriters = map[string]func(io.Writer, *check.Result) error{
	"text":     report.Text,
	"json":     report.JSON,
	"sarif":    report.SARIF,
	"markdown": func(w io.Writer, r *check.Result) error { return report.Markdown(w, r, report.MarkdownOptions{}) },
	"gitlab":   report.GitLab,
	"html":     report.HTML,
	"prompt":   report.Prompt,
}

// addFormatFlag adds --format, which refuses all but the given names. The format stays as it is until the flag is set.
func addFormatFlag(cmd *cobra.Command, format *string, names ...string) {
	choices := strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
	read := func(text string) (string, error) {
		if name := strings.ToLower(strings.TrimSpace(text)); slices.Contains(names, name) {
			return name, nil
		}
		return "", fmt.Errorf("did you mean %q? Use %s", setting.Nearest(text, names), choices)
	}
	cmd.Flags().Var(parsed(format, read), "format", "write the report as `FORMAT`: "+choices+" (default text)")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// printList writes the answer of a command that has one list, which JSON gives under a name.
func printList[T any](cmd *cobra.Command, format, name string, items []T, asText func(io.Writer, []T) error) error {
	if format == "json" {
		return report.ListJSON(cmd.OutOrStdout(), name, items)
	}
	return asText(cmd.OutOrStdout(), items)
}

// writeFile replaces a file only once all of its content is there.
func writeFile(name string, perm fs.FileMode, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomicfile.Write(name, content.Bytes(), perm)
}

type outputFlags struct {
	format, file string
	open         bool
}

func addOutputFlags(cmd *cobra.Command, formats ...string) *outputFlags {
	o := &outputFlags{}
	addFormatFlag(cmd, &o.format, formats...)
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write the report to `FILE` instead of standard output")
	cmd.Flags().BoolVar(&o.open, "open", false, "show the report as a page in your browser")
	// A review can take minutes and cost money, so what would lose its report is refused first.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return o.validate(cmd.Context()) }
	return o
}

func (o *outputFlags) validate(ctx context.Context) error {
	if o.open {
		if o.format = cmp.Or(o.format, "html"); o.format != "html" {
			return fmt.Errorf("--open shows the html format, not %s", o.format)
		}
	}
	if o.format = cmp.Or(o.format, "text"); o.file == "-" || o.file == "" {
		o.file = ""
		return nil
	}
	if err := check.VetOutput(ctx, o.file); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	if info, err := os.Stat(o.file); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write the report to %s: it is a folder", o.file)
	}
	if info, err := os.Stat(filepath.Dir(o.file)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write the report to %s: the folder %s does not exist", o.file, filepath.Dir(o.file))
	}
	return nil
}

func (o *outputFlags) write(cmd *cobra.Command, options check.Options, result *check.Result) (err error) {
	if o.format == "html" {
		if result.Origin, err = check.Origin(cmd.Context(), result.Root); err != nil {
			return err
		}
		if err := addTrend(cmd.Context(), options, result); err != nil {
			return err
		}
	}
	return o.deliver(cmd, result, func(w io.Writer) error { return reportWriters[o.format](w, result) })
}

// deliver sends the report on a result to where the flags say.
func (o *outputFlags) deliver(cmd *cobra.Command, result *check.Result, write func(io.Writer) error) error {
	if err := o.save(cmd, result, write); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	if o.open {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr(), "The report is in", o.file)
		if err := openInBrowser(o.file); err != nil {
			_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "No browser could be started (%v); open the file yourself, or set BROWSER.\n", err)
		}
	}
	return nil
}

func (o *outputFlags) save(cmd *cobra.Command, result *check.Result, write func(io.Writer) error) error {
	if o.open && o.file == "" {
		// The page quotes files that may be private, and a temporary folder is readable by its owner alone.
		dir, err := os.MkdirTemp("", "claudevet-")
		if err != nil {
			return err
		}
		o.file = filepath.Join(dir, "report.html")
	}
	if o.file == "" {
		return write(cmd.OutOrStdout())
	}
	if isChecked(o.file, result) {
		return fmt.Errorf("%s is one of the files that were checked; name another with --output", o.file)
	}
	return writeFile(o.file, 0o644, write)
}

// isChecked reports whether a name leads to an instruction file, as when -o is taken for --only.
func isChecked(name string, result *check.Result) bool {
	target, err := os.Stat(name)
	return err == nil && slices.ContainsFunc(result.Files, func(file check.File) bool {
		info, err := os.Stat(archive.Place(result.Root, file.Path))
		return err == nil && os.SameFile(target, info)
	})
}

// openInBrowser starts the user's browser, which outlives this process.
func openInBrowser(file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	var command []string
	switch browser := strings.TrimSpace(os.Getenv("BROWSER")); {
	case browser != "":
		if command = []string{browser}; !isProgram(browser) {
			command = strings.Fields(browser)
		}
	case runtime.GOOS == "darwin":
		command = []string{"open"}
	case runtime.GOOS == "windows":
		command = []string{"rundll32", "url.dll,FileProtocolHandler"}
	case isProgram("wslview"):
		command = []string{"wslview"}
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return errors.New("there is no display")
	default:
		command = []string{"xdg-open"}
	}
	return exec.Command(command[0], append(command[1:], file)...).Start()
}

func isProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}
