package commands

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// removal returns the evidence that a command ran at the base, if it did.
func removal(m mention, now toolchain.Lookup) []claim.Fault {
	old := m.AtBase()
	if old == nil || now.Open || !m.SaidAtBase(m.Text()) {
		return nil
	}
	was := lookUp(old, m.Claim)
	if was.Reach <= now.Reach {
		return nil
	}
	lost := m.NewLoss(was.Manifest.Path, nil)
	return []claim.Fault{lost.Fault(func() claim.Report { return reportRemoval(m, was.Manifest, now) })}
}

func reportRemoval(m mention, was *toolchain.Manifest, now toolchain.Lookup) claim.Report {
	c, task := m.Claim, m.Claim.task
	r := claim.Report{
		Message:    fmt.Sprintf("`%s` fails: this change removed the %s `%s` from `%s`", m.Text(), task.Tool.Noun, c.name, was.Path),
		Suggestion: suggest(c, now.Manifest),
	}
	switch {
	case now.Reach != toolchain.Nowhere:
		r.Suggestion = fmt.Sprintf("say that it runs in `%s/`, which still defines it", tree.Parent(now.Manifest.Path))
	case !m.Exists(was.Path):
		r.Message = fmt.Sprintf("`%s` fails: this change removed `%s`, which defined `%s`", m.Text(), was.Path, c.name)
	case now.Manifest != nil && now.Manifest.Path == was.Path:
		renamed := renamedTask(was, now.Manifest, c.name)
		if renamed == "" {
			break
		}
		r.Message = fmt.Sprintf("`%s` fails: this change renamed the %s `%s` to `%s` in `%s`", m.Text(), task.Tool.Noun, c.name, renamed, was.Path)
		r.Suggestion = fmt.Sprintf("write `%s`", strings.TrimSuffix(m.Text(), c.name)+renamed)
		// Without `run`, the new name might be taken for one of the tool's own commands.
		if task.AfterRun || task.MayBeProgram && !task.Tool.Builtins.Has(renamed) {
			r.Fixes = []claim.Fix{{Start: task.Name.Start, End: c.End, Text: renamed}}
		}
	}
	return r
}

// renamedTask returns the one new task that runs what the old one ran, or "".
func renamedTask(was, now *toolchain.Manifest, old string) (renamed string) {
	if was.Tasks[old] == "" {
		return ""
	}
	for _, name := range now.TasksThatRun(was.Tasks[old]) {
		if was.Lists(name) {
			continue
		}
		if renamed != "" {
			return ""
		}
		renamed = name
	}
	return renamed
}

// suggest lists the tasks that share a word with a missing one. It picks none, since likeness proves nothing.
func suggest(c *command, manifest *toolchain.Manifest) string {
	const shown = 4
	advice := fmt.Sprintf("name a %s that exists, or remove the command", c.task.Tool.Noun)
	if manifest == nil || c.task.AnyWorkspace {
		return advice
	}
	var related []string
	for _, word := range vocab.SplitName(c.name) {
		tasks := manifest.TasksWithWord(word)
		related = append(related, tasks[:min(len(tasks), shown+1)]...)
	}
	slices.Sort(related)
	if related = slices.Compact(related); len(related) == 0 || len(related) > shown {
		return advice
	}
	return fmt.Sprintf("%s; `%s` has `%s`", advice, manifest.Path, strings.Join(related, "`, `"))
}
