package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/claudevet/claudevet/annotate"
	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/fix"
	"github.com/claudevet/claudevet/internal/edit"
)

// withoutGates makes a result fit for a job that repairs, which has done its work whatever the score is.
func withoutGates(r *check.Result) {
	r.Gates, r.Passed = []check.Gate{}, true
	for i := range r.Findings {
		r.Findings[i].FailsGate = false
	}
}

// offerRepair plans as `fix --yes` does, on the review that the check has just saved.
func offerRepair(ctx context.Context, repairer *annotate.Repairer, checkout *check.Checkout, options check.Options, before *check.Result) error {
	if a := options.Analysis; a != nil {
		options.Analysis = &check.AnalysisOptions{SavedOnly: true, CacheDir: a.CacheDir, Record: cmp.Or(before.Analysis.Record, repairer.Review)}
	}
	instructions := map[string]bool{}
	planner := fix.Planner{Options: options}
	planner.Check = func(ctx context.Context, options check.Options) (*check.Result, error) {
		result, _, err := checkout.Run(ctx, options)
		if err != nil {
			return nil, err
		}
		for _, file := range result.Files {
			instructions[file.Path] = file.Type != "linked"
		}
		return result, nil
	}
	editsOtherFile := func(e finding.Edit) bool {
		return !instructions[e.File] && (e.Op != finding.Create || path.Ext(e.File) != ".md") || e.Op == finding.MakeExecutable
	}
	planner.Wanted = func(f finding.Finding) bool {
		return f.IsReady() && !repairer.Declined[f.Fingerprint] && !slices.ContainsFunc(f.Edits, editsOtherFile)
	}
	plan, err := planner.Plan(ctx)
	if err != nil {
		return err
	}
	repair := &annotate.Repair{Before: before, ScoreAfter: scoreAfter(before, plan.After), Fixes: slices.Concat(plan.Taken...)}
	if repair.Files, err = repairedFiles(ctx, checkout, before.Root, slices.Concat(plan.Groups()...)); err != nil {
		return err
	}
	return repairer.Offer(ctx, repair)
}

// scoreAfter counts those of Claude's findings that counted before, which a saved review's alone would not.
func scoreAfter(before, after *check.Result) int {
	score, _ := check.Score(slices.DeleteFunc(slices.Clone(after.Findings), func(f finding.Finding) bool {
		counted := func(earlier finding.Finding) bool {
			return earlier.Fingerprint == f.Fingerprint && !before.Advisory(&earlier)
		}
		return after.Advisory(&f) && !slices.ContainsFunc(before.Findings, counted)
	}))
	return score
}

// repairedFiles turns changes to the checkout into changes to the commit, whose line ends git may have converted.
func repairedFiles(ctx context.Context, checkout *check.Checkout, root string, changes []edit.Change) (files []annotate.RepairedFile, err error) {
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.From)
	}
	committed, err := checkout.Committed(ctx, root, paths)
	if err != nil {
		return nil, err
	}
	withLF := func(raw []byte) []byte { return bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")) }
	for _, c := range changes {
		old, isCommitted := committed[c.From]
		content := append([]byte{}, c.After...)
		switch {
		case c.From == "" || isCommitted && bytes.Equal(old.Content, c.Before):
		case isCommitted && bytes.Equal(old.Content, withLF(c.Before)):
			content = append([]byte{}, withLF(content)...)
		default:
			return nil, fmt.Errorf("%s is not as it was committed, so it cannot be repaired; change no instruction file before this step", c.From)
		}
		isRefilled := slices.ContainsFunc(changes, func(other edit.Change) bool { return other.To == c.From })
		if c.From != "" && !isRefilled {
			files = append(files, annotate.RepairedFile{Path: c.From})
		}
		if c.To != "" {
			files = append(files, annotate.RepairedFile{Path: c.To, Content: content, Executable: old.Executable})
		}
	}
	return files, nil
}
