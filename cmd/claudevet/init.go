package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/report"
)

const (
	workflowFile = ".github/workflows/claudevet.yml"
	repairFile   = ".github/workflows/claudevet-repair.yml"
	configFile   = ".claudevet.yml"
)

var (
	//go:embed starter/workflow.yml
	starterWorkflow string
	//go:embed starter/repair.yml
	starterRepair string
	//go:embed starter/config.yml
	starterConfig string
)

func initCommand() *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Add the GitHub workflow and a short .claudevet.yml to a repository",
		Long:  "Add the GitHub workflow and a short .claudevet.yml to the repository that holds DIR.\n\nA file that exists is never changed.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := check.Run(cmd.Context(), check.Options{Dir: dirArgument(args)})
			if err == nil && result.Dir != "" {
				result, err = check.Run(cmd.Context(), check.Options{Dir: result.Root})
			}
			if err != nil {
				return err
			}
			written, err := writeStarters(cmd, result.Root, repair)
			if err != nil {
				return err
			}
			return say(cmd, "\n"+describeStart(result)+"\n"+nextStep(written))
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "also add a weekly workflow that opens a pull request with the repairs")
	return cmd
}

// writeStarters says what it did with each file, and returns those that it wrote.
func writeStarters(cmd *cobra.Command, dir string, repair bool) (written []string, err error) {
	// A root keeps a committed link from leading the files out of the repository.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	starters := [][2]string{{workflowIn(root, workflowFile), starterWorkflow}, {configFile, starterConfig}}
	if repair {
		starters = append(starters, [2]string{workflowIn(root, repairFile), starterRepair})
	}
	for _, file := range starters {
		name := file[0]
		outcome := "Wrote " + name
		switch err := createNew(root, name, file[1]); {
		case errors.Is(err, fs.ErrExist):
			outcome = "Kept " + name + ", which was already there"
		case err != nil:
			return nil, fmt.Errorf("cannot write %s: %w", name, err)
		default:
			written = append(written, name)
		}
		if err := say(cmd, display.Line(outcome)+"\n"); err != nil {
			return nil, err
		}
	}
	return written, nil
}

// workflowIn names a workflow that does the job of ours already, since a second would post a second comment, or else ours.
func workflowIn(root *os.Root, ours string) string {
	usesAction := regexp.MustCompile(`(?m)^[^#\n]*uses:.*/claudevet@`)
	repairs := regexp.MustCompile(`(?mi)^[^#\n]*repair: *["']?true`)
	entries, _ := fs.ReadDir(root.FS(), path.Dir(workflowFile)) // creating ours reports what is wrong with the folder
	for _, entry := range entries {
		name := path.Join(path.Dir(workflowFile), entry.Name())
		if isYAML := path.Ext(name) == ".yml" || path.Ext(name) == ".yaml"; !isYAML || !entry.Type().IsRegular() {
			continue
		}
		if text, err := root.ReadFile(name); err == nil && usesAction.Match(text) && repairs.Match(text) == (ours == repairFile) {
			return name
		}
	}
	return ours
}

// createNew returns fs.ErrExist only for the file itself, and leaves no part of one behind.
func createNew(root *os.Root, name, content string) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is not a folder", path.Dir(name))
	} else if err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = root.Remove(name)
	}
	return err
}

func describeStart(r *check.Result) string {
	if r.Score == nil {
		return "No score yet, since there are no instruction files. `/init` in Claude Code writes a CLAUDE.md.\n"
	}
	return report.Brief(r)
}

func nextStep(written []string) string {
	if len(written) == 0 {
		return "Next: open a pull request; claudevet is already set up.\n"
	}
	text := "Next: "
	if written[0] != configFile && strings.Contains(starterWorkflow, "OWNER/") {
		text += "in the workflow, replace OWNER with the account that publishes claudevet.\nThen "
	}
	text += "commit " + strings.Join(written, " and ") + ", and open a pull request.\n"
	if slices.Contains(written, repairFile) {
		text += "For the repair, turn on \"Allow GitHub Actions to create and approve pull requests\" under Settings, Actions, General.\n"
	}
	return text
}
