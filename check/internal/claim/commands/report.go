package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// opening starts a message with the command, what it now does, and any doubt of that.
func opening(m mention, now toolchain.Lookup, doubt string) string {
	outcome := cmp.Or(m.Claim.task.List.Outcome, "fails")
	if isInert(m, now) {
		outcome = "does nothing"
	} else if doubt != "" {
		outcome += ", unless " + doubt
	}
	return fmt.Sprintf("`%s` %s", strings.Join(strings.Fields(strings.ReplaceAll(m.Text(), "\\\n", " ")), " "), outcome)
}

func sought(m mention) string {
	list := m.Claim.task.List
	if now := lookUp(m.Page, m.Claim); now.Manifest != nil && !now.Anywhere {
		return fmt.Sprintf("the %s `%s` in `%s`", list.Noun, m.Claim.name, now.Manifest.Path)
	}
	return fmt.Sprintf("the %s `%s` in any `%s`", list.Noun, m.Claim.name, m.Manifests.UsualName(list.Format))
}

func reportUnlisted(m mention, now toolchain.Lookup, doubt string) claim.Report {
	list, where := m.Claim.task.List, "`"+now.Manifest.Path+"` has no"
	if now.Anywhere {
		where = "no `" + m.Manifests.UsualName(list.Format) + "` has the"
	}
	return claim.Report{
		Message:    fmt.Sprintf("%s: %s %s `%s`", opening(m, now, doubt), where, list.Noun, m.Claim.name),
		Suggestion: suggest(m, now),
	}
}

func reportRemoval(m mention, lost *claim.Loss, was *toolchain.Manifest, now toolchain.Lookup, doubt string) claim.Report {
	c, task := m.Claim, m.Claim.task
	lead := opening(m, now, doubt) + ": " + culprit(lost)
	r := claim.Report{
		Message:    fmt.Sprintf("%s removed the %s `%s` from `%s`", lead, task.List.Noun, c.name, was.Path),
		Suggestion: suggest(m, now),
	}
	if !m.Exists(was.Path) {
		r.Message = fmt.Sprintf("%s removed `%s`, which defined `%s`", lead, was.Path, c.name)
	}
	switch {
	case now.Reach != toolchain.Nowhere:
		r.Suggestion = fmt.Sprintf("say that it runs in `%s/`, which still defines it", tree.Parent(now.Manifest.Path))
	case now.Manifest != nil && now.Manifest.Path == was.Path:
		renamed := renamedTask(was, now.Manifest, c.name)
		if renamed == "" {
			break
		}
		r.Message = fmt.Sprintf("%s renamed the %s `%s` to `%s` in `%s`", lead, task.List.Noun, c.name, renamed, was.Path)
		// Without `run`, the new name might be taken for one of the tool's own commands, or for none.
		if task.AfterRun || task.MayBeProgram && !task.Tool.Builtins.Has(renamed) {
			// That two tasks run the same is only a guess at which the line means.
			r.Fixes, r.Unsure = []claim.Fix{{Start: task.Name.Start, End: task.Name.End(), Text: renamed}}, true
		} else {
			renamed = "run " + renamed
		}
		source := m.Doc.Text.Source
		r.Suggestion = fmt.Sprintf("write `%s`", source[c.Start:task.Name.Start]+renamed+source[task.Name.End():c.End])
	}
	return r
}

func culprit(lost *claim.Loss) string {
	switch {
	case lost.Step == nil:
		return "this change"
	case lost.Step.Commit == "":
		return "an uncommitted change"
	}
	return fmt.Sprintf("commit %.7s", lost.Step.Commit)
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
func suggest(m mention, now toolchain.Lookup) string {
	const shown = 4
	c, manifest, article := m.Claim, now.Manifest, "a"
	if strings.HasPrefix(c.task.List.Noun, "e") {
		article = "an"
	}
	advice := fmt.Sprintf("name %s %s that exists, or remove the command", article, c.task.List.Noun)
	// Filters are often given a package's folder.
	if inFolder := m.Manifests.InFolder(c.task.List.Format, c.name); c.task.List.OfProjects && inFolder != nil && inFolder.Name != "" {
		return fmt.Sprintf("the %s in `%s/` is called `%s`", c.task.List.Noun, tree.Parent(inFolder.Path), inFolder.Name)
	}
	if manifest == nil || now.Anywhere && len(m.Manifests.All(c.task.List.Format)) > 1 {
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
