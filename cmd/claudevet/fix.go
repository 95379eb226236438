package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/fix"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/report"
)

type fixFlags struct {
	options           check.Options
	dryRun, yes, sure bool
	allProjects       bool
	rules, findings   []string
	check             fix.Checker
}

func fixCommand() *cobra.Command {
	f := &fixFlags{check: check.Run}
	cmd := &cobra.Command{
		Use:   "fix [DIR | FILE...]",
		Short: "Repair what can be repaired, keeping the originals",
		Long: "Repair what can be repaired, keeping the originals.\n\n" +
			"Each fix is shown as a diff and waits for your answer. One that would make things no better is not offered.\n" +
			"A fix that turns on what a sentence means is taken only one at a time: by your answer, or with --finding.\n" +
			"The corrections of a saved review by Claude are offered too, without a new request.\n" +
			"`claudevet undo` restores the originals.",
		Example: "  claudevet fix\n  claudevet fix --base origin/main\n  claudevet fix --dry-run > fixes.patch\n  claudevet fix --yes --sure\n  claudevet fix --user\n  claudevet fix --all-projects",
		Args:    cobra.ArbitraryArgs,
		RunE:    f.run,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&f.dryRun, "dry-run", "n", false, "print what --yes would do as a patch for git apply, and write nothing")
	flags.BoolVarP(&f.yes, "yes", "y", false, "apply the sure fixes and Claude's confirmed corrections without asking")
	flags.BoolVar(&f.sure, "sure", false, "take only sure fixes, which need no judgement, and none of Claude's")
	flags.Var(parsedFlag(f.addRules), "rule", "fix only the findings of `RULE` (repeats)")
	flags.StringArrayVar(&f.findings, "finding", nil, "fix only the finding with this `FINGERPRINT` (repeats)")
	flags.StringVar(&f.options.Base, "base", "", "fix only the findings that are new since the merge base of `REV`")
	flags.BoolVar(&f.allProjects, "all-projects", false, "fix the memory of every project in your config directory, and nothing else")
	addScopeFlags(cmd, &f.options)
	return cmd
}

func (f *fixFlags) addRules(list string) error {
	for id := range strings.SplitSeq(list, ",") {
		rule, err := check.Explain(strings.TrimSpace(id))
		if err != nil {
			return err
		}
		f.rules = append(f.rules, rule.ID)
	}
	return nil
}

func (f *fixFlags) wanted(found finding.Finding) bool {
	return f.covers(found) && (found.SureFix || !f.sure) && (len(f.rules) == 0 || slices.Contains(f.rules, found.Rule))
}

// covers leaves out the findings that the base had too.
func (f *fixFlags) covers(found finding.Finding) bool {
	return f.options.Base == "" || found.Status == finding.New
}

func (f *fixFlags) run(cmd *cobra.Command, args []string) error {
	if f.allProjects {
		return f.repairAllProjects(cmd, args)
	}
	if err := selectPaths(&f.options, args); err != nil {
		return err
	}
	if !f.sure {
		f.options.Analysis = &check.AnalysisOptions{SavedOnly: true}
	}
	return f.repair(cmd)
}

func (f *fixFlags) repair(cmd *cobra.Command) error {
	planner, out := fix.Planner{Check: f.check, Options: f.options, Wanted: f.wanted, Named: f.findings}, cmd.OutOrStdout()
	asks := !f.yes && !f.dryRun && display.IsTerminal(cmd.InOrStdin()) && display.IsTerminal(out)
	if asks {
		planner.Ask = fix.Prompt(cmd.Context(), cmd.InOrStdin(), out)
	}
	plan, err := planner.Plan(cmd.Context())
	if err != nil {
		return err
	}
	if f.dryRun {
		return f.printPatch(cmd, plan)
	}
	text := plan.Describe(display.For(out), !asks)
	if len(plan.Taken) == 0 {
		return say(cmd, text+f.describeNoFix(plan))
	}
	if err := say(cmd, text); err != nil {
		return err
	}
	if !asks && !f.yes {
		return errors.New("no file was changed, since there is no terminal to ask in; pass --yes to apply the fixes, or --dry-run for a patch")
	}
	return f.apply(cmd, plan)
}

func (f *fixFlags) apply(cmd *cobra.Command, plan *fix.Plan) error {
	store, err := archive.Open(plan.Before.Root)
	if err != nil {
		return err
	}
	outcome, err := store.Apply(cmd.Context(), plan.Groups())
	if err != nil {
		return err
	}
	text := "Changed " + display.Count(len(outcome.Changes), "file") + ":\n" + fix.DescribeOutcome(display.For(cmd.OutOrStdout()), outcome)
	if slices.ContainsFunc(outcome.Changes, isNewInRepository) && plan.Before.History != check.HistoryNone {
		text += "Remember to `git add` the files that were moved or created.\n"
	}
	if outcome.Run != nil {
		text += "The originals are in " + display.Line(outcome.Run.Dir) + "; `claudevet undo` restores them.\n"
	}
	if err := say(cmd, text); err != nil {
		return err
	}
	after, err := f.check(cmd.Context(), f.options)
	if err != nil {
		return fmt.Errorf("cannot check the fixed files: %w", err)
	}
	if err := say(cmd, fix.DescribeScore(plan.Before, after)+"\n"); err != nil || len(outcome.Skipped) == 0 {
		return err
	}
	return fmt.Errorf("skipped %s; run this command again", display.Count(len(outcome.Skipped), "file"))
}

func isNewInRepository(c edit.Change) bool { return c.To != c.From && filepath.IsLocal(c.To) }

// printPatch leaves standard output to the patch alone, byte for byte unless that is a terminal.
func (f *fixFlags) printPatch(cmd *cobra.Command, plan *fix.Plan) error {
	patch, remarks := plan.Patch()
	if out := cmd.OutOrStdout(); display.IsTerminal(out) {
		patch = fix.PaintDiff(display.For(out), patch)
	}
	if err := say(cmd, patch); err != nil {
		return err
	}
	if len(plan.Taken) == 0 {
		remarks += f.describeNoFix(plan)
	} else {
		remarks += "No file was changed. With the fixes: " + fix.DescribeScore(plan.Before, plan.After) + "\n"
	}
	_, err := fmt.Fprint(cmd.ErrOrStderr(), plan.Describe(display.For(cmd.ErrOrStderr()), false)+remarks)
	return err
}

func (f *fixFlags) describeNoFix(plan *fix.Plan) string {
	text := ""
	for _, skipped := range plan.After.Skipped {
		text += "Not checked: " + display.Line(strings.TrimPrefix(skipped.File+": "+skipped.Reason, ": ")) + "\n"
	}
	switch {
	case len(plan.After.Files) == 0:
		return text + "There are no instruction files to fix.\n"
	case !slices.ContainsFunc(plan.After.Findings, f.covers):
		return text + "Nothing to fix. " + fix.DescribeScore(plan.Before, plan.After) + "\n"
	}
	advice := "`" + display.Line(f.reviewCommand(plan.After)) + "` shows what to do by hand."
	unwanted := report.Fixable(slices.DeleteFunc(slices.Clone(plan.After.Findings), func(found finding.Finding) bool { return !f.covers(found) || f.wanted(found) }))
	if unwanted > 0 {
		advice = "Without --rule and --sure there are edits for " + display.Count(unwanted, "finding") + "."
	}
	return text + "No file was changed. " + fix.DescribeScore(plan.Before, plan.After) + " " + advice + "\n"
}

func say(cmd *cobra.Command, text string) error {
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}

// repairAllProjects makes one run of the fixes to every project's memory. It is archived under the current folder, where `undo` looks.
func (f *fixFlags) repairAllProjects(cmd *cobra.Command, args []string) error {
	root, err := check.Root(cmd.Context(), ".")
	if err != nil {
		return err
	}
	survey, err := surveyMemory(cmd, "--all-projects", args, f.options)
	if err != nil {
		return err
	}
	if len(survey.Projects) == 0 {
		return say(cmd, noMemoryIn(f.options)+"\n")
	}
	f.check = func(ctx context.Context, options check.Options) (*check.Result, error) {
		if err := survey.Recheck(ctx, options.Overlay); err != nil {
			return nil, err
		}
		result := survey.Result()
		result.Root = root
		return result, nil
	}
	if err := f.repair(cmd); err != nil {
		return err
	}
	return uncheckedProjects(survey)
}

// reviewCommand returns the command that shows the findings that `fix` saw.
func (f *fixFlags) reviewCommand(result *check.Result) string {
	if f.allProjects {
		return report.Command(result, "memory", "review", "--all")
	}
	return report.Command(result, "check")
}
