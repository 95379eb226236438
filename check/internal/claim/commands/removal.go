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

// removal returns the evidence that a command ran at the base, or when it was written, if it did.
func removal(m mention, now toolchain.Lookup) []claim.Fault {
	if now.Adrift {
		return nil
	}
	if old := m.AtBase(); old != nil {
		was := lookUp(old, m.Claim)
		// A manifest that has become unreadable shows nothing.
		becameOpen := now.Open != nil && (!old.Exists(now.Open.Path) || !old.Manifests.Read(m.Claim.task.List.Format, now.Open.Path).Open)
		if was.Reach > now.Reach && !becameOpen && m.SaidAtBase(m.Text()) {
			return []claim.Fault{removalFault(m, m.NewLoss(was.Manifest.Path, nil), was.Manifest, now)}
		}
		if was.Reach != toolchain.Nowhere {
			return nil
		}
	}
	return earlierRemoval(m, now)
}

// folderRemoval returns the evidence that the change removed the folder which the command's own flag names.
// That of a `cd` is a path like any other.
func folderRemoval(m mention, now toolchain.Lookup) []claim.Fault {
	task, old := m.Claim.task, m.AtBase()
	if !now.Adrift || !task.DirByFlag || old == nil || !m.SaidAtBase(m.Text()) {
		return nil
	}
	dir, existed := old.Manifests.Folder(task, old.Doc.Home)
	if !existed || !m.Change.Removed(dir) || m.Exists(dir) {
		return nil
	}
	lost := m.NewLoss(dir, nil)
	return []claim.Fault{lost.Fault(func() claim.Report {
		r := claim.Report{Message: fmt.Sprintf("%s: `%s/` %s", opening(m, now), dir, lost.Fate()), Suggestion: claim.Removal, MovedTo: lost.MovedTo()}
		if r.MovedTo != "" {
			r.Suggestion = fmt.Sprintf("run it in `%s/`", r.MovedTo)
		}
		return r
	})}
}

func removalFault(m mention, lost *claim.Loss, was *toolchain.Manifest, now toolchain.Lookup) claim.Fault {
	return lost.Fault(func() claim.Report {
		r := reportRemoval(m, lost, was, now)
		r.Low = now.Open != nil || lost.Step != nil && !m.Claim.task.List.Proven
		return r
	})
}

func reportRemoval(m mention, lost *claim.Loss, was *toolchain.Manifest, now toolchain.Lookup) claim.Report {
	c, task := m.Claim, m.Claim.task
	opening := opening(m, now) + ": " + culprit(lost)
	r := claim.Report{
		Message:    fmt.Sprintf("%s removed the %s `%s` from `%s`", opening, task.List.Noun, c.name, was.Path),
		Suggestion: suggest(m, now),
	}
	switch {
	case now.Reach != toolchain.Nowhere:
		r.Suggestion = fmt.Sprintf("say that it runs in `%s/`, which still defines it", tree.Parent(now.Manifest.Path))
	case !m.Exists(was.Path):
		r.Message = fmt.Sprintf("%s removed `%s`, which defined `%s`", opening, was.Path, c.name)
	case now.Manifest != nil && now.Manifest.Path == was.Path:
		renamed := renamedTask(was, now.Manifest, c.name)
		if renamed == "" {
			break
		}
		r.Message = fmt.Sprintf("%s renamed the %s `%s` to `%s` in `%s`", opening, task.List.Noun, c.name, renamed, was.Path)
		// Without `run`, the new name might be taken for one of the tool's own commands, or for none.
		if task.AfterRun || task.MayBeProgram && !task.Tool.Builtins.Has(renamed) {
			r.Fixes = []claim.Fix{{Start: task.Name.Start, End: task.Name.End(), Text: renamed}}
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
