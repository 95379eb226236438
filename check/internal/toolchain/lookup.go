package toolchain

import (
	"cmp"
	"path"

	"github.com/claudevet/claudevet/check/internal/tree"
)

// Reach says where a task is defined.
type Reach uint8

// The reaches, the nearest last.
const (
	Nowhere Reach = iota
	// Elsewhere is a manifest that the command would not read where it is said to run.
	Elsewhere
	Here
)

// Lookup is what a tree's manifests say of a task.
type Lookup struct {
	Reach Reach
	// Manifest defines the task or, failing that, is the one that the tool would read. It is nil if there is none.
	Manifest *Manifest
	// Open is set if a manifest that was looked at may define more than it shows.
	Open bool
}

// Find looks for a task that the instructions of a folder name. With exactDir, only the manifests at and above the task's own folder count.
func (m *Manifests) Find(task *Task, home string, exactDir bool) Lookup {
	format, name := task.Tool.Format, task.Name.Text
	unknownPackage := false
	if task.Workspace != "" && !task.AnyWorkspace {
		if picked := m.index(format).byMember()[path.Clean(task.Workspace)]; len(picked) > 0 {
			return findIn(picked, name)
		}
		unknownPackage = true
	}
	if task.AnyWorkspace {
		return findIn(m.All(format), name)
	}
	dir := tree.Join(home, task.Dir)
	if m.Tree.Stat(dir) != tree.Dir {
		dir = tree.Join(task.Dir)
	}
	above := m.Above(format, dir)
	found := findIn(above, name)
	if found.Reach == Here {
		return found
	}
	found.Open = found.Open || unknownPackage
	if exactDir && len(above) > 0 && tree.Parent(above[0].Path) == dir {
		return found
	}
	// A catch-all rule in some far corner says nothing of this task, so only names count.
	if others := m.index(format).byTask()[name]; len(others) > 0 {
		found = Lookup{Reach: Elsewhere, Manifest: others[0]}
	}
	found.Open = found.Open || m.Tree.Stat(dir) != tree.Dir
	return found
}

func findIn(manifests []*Manifest, task string) Lookup {
	var missing Lookup
	for _, manifest := range manifests {
		if manifest.Defines(task) {
			return Lookup{Reach: Here, Manifest: manifest}
		}
		missing.Manifest, missing.Open = cmp.Or(missing.Manifest, manifest), missing.Open || manifest.Open
	}
	return missing
}
