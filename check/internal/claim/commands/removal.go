package commands

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
)

// removal returns the evidence that a command ran at the base, or when it was written, if it did.
func removal(m mention, now toolchain.Lookup) []claim.Fault {
	if old := m.AtBase(); old != nil {
		was := lookUp(old, m.Claim)
		// A manifest that has become unreadable shows nothing.
		becameOpen := now.Open != nil && (!old.Exists(now.Open.Path) || !old.Manifests.Read(m.Claim.task.List.Format, now.Open.Path).Open)
		if was.Reach > now.Reach && !becameOpen {
			return removalFaults(m, m.NewLoss(was.Manifest.Path, nil), was.Manifest, now)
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
	if !task.DirByFlag || old == nil {
		return nil
	}
	dir, existed := old.Manifests.Folder(task, old.Doc.Home)
	if !existed || !m.Change.Removed(dir) || m.Exists(dir) {
		return nil
	}
	lost := m.NewLoss(dir, nil)
	return []claim.Fault{lost.Fault(func() claim.Report {
		r := claim.Report{Message: fmt.Sprintf("%s: `%s/` %s", opening(m, now, ""), dir, lost.Fate()), Suggestion: claim.Removal, MovedTo: lost.MovedTo()}
		if r.MovedTo != "" {
			r.Suggestion = fmt.Sprintf("run it in `%s/`", r.MovedTo)
		}
		return r
	})}
}

func removalFaults(m mention, lost *claim.Loss, was *toolchain.Manifest, now toolchain.Lookup) []claim.Fault {
	// A script such as "tsc": "tsc -b" stood in front of a program, which still runs.
	if program, _, _ := strings.Cut(was.Tasks[m.Claim.name], " "); m.Claim.task.MayBeProgram && program == m.Claim.name {
		return nil
	}
	doubt := cmp.Or(doubtOfReading(m, now), doubtOfRemoval(m, was, now))
	return []claim.Fault{lost.Fault(func() claim.Report { return reportRemoval(m, lost, was, now, doubt) }).WeakIf(doubt != "")}
}
