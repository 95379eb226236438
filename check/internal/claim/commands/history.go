package commands

import (
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// earlierRemoval returns the evidence that a manifest listed a task when the command was written, and lost it in a later commit.
func earlierRemoval(m mention, now toolchain.Lookup) []claim.Fault {
	task, format := m.Claim.task, m.Claim.task.List.Format
	if now.Reach != toolchain.Nowhere || task.MayBeArgument {
		return nil
	}
	files := formerHomes(m, now)
	if len(files) == 0 {
		return nil
	}
	written := m.WhenWritten(m.Text())
	if written == nil {
		return nil
	}
	for _, file := range files {
		read := func(text string) *toolchain.Manifest { return m.Oldest().Manifests.ReadAs(format, file, text) }
		lists := func(text string) bool { return text != "" && read(text).Lists(task.Key) }
		if then := m.TextAfter(written, file); lists(then) {
			if step := m.StepThatEnded(written, file, lists); step != nil {
				return removalFaults(m, m.NewLoss(file, step), read(then), now)
			}
		}
	}
	return nil
}

// formerHomes returns the manifests that history has changed or deleted, and that the command would have read.
func formerHomes(m mention, now toolchain.Lookup) []string {
	// Each costs a read of an old file, so in a large monorepo only those nearest the top are tried.
	const most = 12
	task := m.Claim.task
	switch dir, _ := m.Manifests.Folder(task, m.Doc.Home); {
	case now.Anywhere:
		all := changedManifests(m.Oldest())(task.List.Format)
		return all[:min(most, len(all))]
	case now.Manifest != nil:
		return []string{now.Manifest.Path}
	default:
		return slices.DeleteFunc(slices.Clone(changedManifests(m.Oldest())(task.List.Format)), func(file string) bool { return tree.Parent(file) != dir })
	}
}

// changedManifests lists, for a format, the files that history has changed, the shallowest first.
var changedManifests = claim.Once(func(w *claim.World) func(*toolchain.Format) []string {
	var lock sync.Mutex
	known := map[*toolchain.Format][]string{}
	return func(format *toolchain.Format) []string {
		lock.Lock()
		defer lock.Unlock()
		files, listed := known[format]
		if listed {
			return files
		}
		for file := range w.History().ChangedPaths() {
			if format.Covers(file) {
				files = append(files, file)
			}
		}
		slices.Sort(files)
		slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		known[format] = files
		return files
	}
})
