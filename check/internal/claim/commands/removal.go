package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/packages"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// removal returns the evidence that a command ran at the base, or when it was written, if it did.
func removal(m mention, now toolchain.Lookup) *claim.Fault {
	if old := m.AtBase(); old != nil {
		was := lookUp(old, m.Claim)
		// A manifest that has become unreadable shows nothing.
		becameOpen := now.Open != nil && (!old.Exists(now.Open.Path) || !old.Manifests.Read(m.Claim.task.List.Format, now.Open.Path).Open)
		if was.Reach > now.Reach && !becameOpen {
			return removalFault(m, m.NewLoss(was.Manifest.Path, nil), was.Manifest, now)
		}
		if was.Reach != toolchain.Nowhere {
			return nil
		}
	}
	return earlierRemoval(m, now)
}

// folderRemoval returns the evidence that the change removed the folder which the command's own flag names.
// That of a `cd` is a path like any other.
func folderRemoval(m mention, now toolchain.Lookup) *claim.Fault {
	task, old := m.Claim.task, m.AtBase()
	if !task.DirByFlag || old == nil {
		return nil
	}
	dir, existed := old.Manifests.Folder(task, old.Doc.Home)
	if !existed || !m.Change.Removed(dir) || m.Exists(dir) {
		return nil
	}
	lost := m.NewLoss(dir, nil)
	return lost.Fault(func() claim.Report {
		r := claim.Report{Message: fmt.Sprintf("%s: `%s/` %s", opening(m, now, ""), dir, lost.Fate()), Suggestion: claim.Removal, MovedTo: lost.MovedTo()}
		if r.MovedTo != "" {
			r.Suggestion = fmt.Sprintf("run it in `%s/`", r.MovedTo)
		}
		return r
	})
}

func removalFault(m mention, lost *claim.Loss, was *toolchain.Manifest, now toolchain.Lookup) *claim.Fault {
	// A script such as "tsc": "tsc -b" stood in front of a program, which still runs.
	if program, _, _ := strings.Cut(was.Tasks[m.Claim.name], " "); m.Claim.task.MayBeProgram && program == m.Claim.name {
		return nil
	}
	doubt := cmp.Or(doubtOfReading(m, now), doubtOfRemoval(m, was, now))
	return lost.Fault(func() claim.Report { return reportRemoval(m, lost, was, now, doubt) }).WeakIf(doubt != "")
}

// earlierRemoval returns the evidence that a manifest listed a task when the command was written, and lost it in a later commit.
func earlierRemoval(m mention, now toolchain.Lookup) *claim.Fault {
	task, format := m.Claim.task, m.Claim.task.List.Format
	if now.Reach != toolchain.Nowhere || task.MayBeArgument {
		return nil
	}
	written := sync.OnceValue(func() *tree.Step { return m.WhenWritten(m.Text()) })
	for _, file := range formerHomes(m, now) {
		read := func(text *claim.Text) *toolchain.Manifest {
			return readAs(text, reading{m.Oldest().Manifests, format, file})
		}
		lists := func(text *claim.Text) bool { return text.Source != "" && read(text).Lists(task.Key) }
		if lost := m.LossSince(written(), file, lists); lost != nil {
			return removalFault(m, lost, read(m.TextAfter(written(), file)), now)
		}
	}
	return nil
}

type reading struct {
	manifests *toolchain.Manifests
	format    *toolchain.Format
	file      string
}

var readAs = claim.OnceEach(func(text *claim.Text, as reading) *toolchain.Manifest {
	return as.manifests.ReadAs(as.format, as.file, text.Source)
})

// formerHomes returns the manifests that history has changed or deleted, and that the command would have read.
func formerHomes(m mention, now toolchain.Lookup) []string {
	// Each costs a read of an old file, so in a large monorepo only those nearest the top are tried.
	const most = 12
	task := m.Claim.task
	switch dir, _ := m.Manifests.Folder(task, m.Doc.Home); {
	case now.Anywhere:
		all := changedManifests(m.Oldest(), task.List.Format)
		return all[:min(most, len(all))]
	case now.Manifest != nil:
		return []string{now.Manifest.Path}
	default:
		return slices.DeleteFunc(slices.Clone(changedManifests(m.Oldest(), task.List.Format)), func(file string) bool { return tree.Parent(file) != dir })
	}
}

// changedManifests lists, for a format, the files that history has changed, the shallowest first.
var changedManifests = claim.OnceEach(func(w *claim.World, format *toolchain.Format) (files []string) {
	for file := range w.History().ChangedPaths() {
		if format.Covers(file) {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, packages.TopFirst)
	return files
})
