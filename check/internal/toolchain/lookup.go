package toolchain

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
	// Open is a manifest that was looked at and may define more than it shows, or nil.
	Open *Manifest
	// Anywhere is set if every manifest counted alike.
	Anywhere bool
	// Adrift is set if the command's folder or package is not there, so that its manifest is unknown.
	Adrift bool
}

// Folder returns the folder that a task runs in, when the instructions of home name it, and whether that exists.
func (m *Manifests) Folder(task *Task, home string) (string, bool) {
	for _, dir := range []string{tree.Join(home, task.Dir), tree.Join(task.Dir)} {
		if resolved, kind := m.Tree.Resolve(dir); kind == tree.Dir {
			return resolved, true
		}
	}
	return tree.Join(task.Dir), false
}

// Find looks for a task that the instructions of a folder name. With exactDir, only the manifests at and above the task's own folder count.
func (m *Manifests) Find(task *Task, home string, exactDir bool) Lookup {
	format := task.List.Format
	dir, dirExists := m.Folder(task, home)
	if task.OrNearest {
		if nearest := findIn(m.Above(format, dir), task.Key); nearest.Reach == Here {
			return nearest
		}
	}
	switch {
	case task.AnyWorkspace, task.List.Shared && task.Workspace == "":
		return m.findAnywhere(format, task.Key)
	case task.RootMark != "":
		return m.findInRoots(task)
	case task.Workspace == "":
		found := m.findFrom(task, dir, exactDir)
		found.Adrift = !dirExists
		return found
	}
	if picked := m.index(format).byMember()[path.Clean(task.Workspace)]; len(picked) > 0 {
		return findIn(picked, task.Key)
	}
	found := m.findAnywhere(format, task.Key)
	found.Adrift = true
	return found
}

func (m *Manifests) findFrom(task *Task, dir string, exactDir bool) Lookup {
	above := m.Above(task.List.Format, dir)
	hasOwn := len(above) > 0 && tree.Parent(above[0].Path) == dir
	if hasOwn && task.DirByFlag && task.List.OwnFolder {
		return findIn(slices.DeleteFunc(above, func(other *Manifest) bool { return tree.Parent(other.Path) != dir }), task.Key)
	}
	found := findIn(above, task.Key)
	if found.Reach == Here || exactDir && hasOwn {
		return found
	}
	// A catch-all rule in some far corner says nothing of this task, so only names count.
	if others := m.index(task.List.Format).byTask()[task.Key]; len(others) > 0 {
		found.Reach, found.Manifest = Elsewhere, others[0]
	}
	return found
}

func (m *Manifests) findAnywhere(format *Format, name string) Lookup {
	x := m.index(format)
	found := findIn(x.byTask()[name], name)
	if found.Reach == Nowhere && len(x.paths) > 0 {
		found = findIn(x.loose(), name)
		found.Manifest = cmp.Or(found.Manifest, x.all()[0])
	}
	found.Anywhere = true
	return found
}

func (m *Manifests) findInRoots(task *Task) Lookup {
	var roots []string
	for _, mark := range m.Tree.Named(task.RootMark) {
		roots = append(roots, m.index(task.List.Format).byFolder[tree.Parent(mark)]...)
	}
	slices.SortStableFunc(roots, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	if len(roots) == 0 {
		return m.findAnywhere(task.List.Format, task.Key)
	}
	return findIn(m.readAll(task.List.Format, roots), task.Key)
}

func findIn(manifests []*Manifest, task string) Lookup {
	var missing Lookup
	for _, manifest := range manifests {
		if manifest.Defines(task) {
			return Lookup{Reach: Here, Manifest: manifest}
		}
		if missing.Manifest = cmp.Or(missing.Manifest, manifest); manifest.Open {
			missing.Open = cmp.Or(missing.Open, manifest)
		}
	}
	return missing
}

// InFolder returns the one manifest whose folder has a name, or nil.
func (m *Manifests) InFolder(format *Format, name string) *Manifest {
	found := slices.Compact(slices.Clone(m.index(format).byMember()[name]))
	if len(found) != 1 || path.Base(tree.Parent(found[0].Path)) != name {
		return nil
	}
	return found[0]
}

// Lists reports whether any manifest of a format lists a name.
func (m *Manifests) Lists(format *Format, name string) bool {
	return len(m.index(format).byTask()[name]) > 0
}

// Holder returns one of the tool's files in which a missing task's name occurs, or "".
func (m *Manifests) Holder(task *Task) string {
	// A namespace is written apart from the names in it.
	list, word := task.List, task.Key[strings.LastIndexByte(task.Key, ':')+1:]
	if !list.Exact {
		return cmp.Or(m.holder(list.Format, word), m.holder(list.Kin, word))
	}
	picksManifest := task.Workspace != "" || task.DirByFlag
	if others := m.index(list.Format).byTask()[task.Key]; len(others) > 0 && !picksManifest {
		return others[0].Path
	}
	return m.holder(list.Kin, word)
}

// holder returns the first file of a format in which a word stands, or "".
func (m *Manifests) holder(format *Format, word string) string {
	if format == nil {
		return ""
	}
	return m.holders.Get(manifestKey{format: format, text: word}, func() string {
		for _, file := range m.index(format).paths {
			if m.Read(format, file).Mentions(word) {
				return file
			}
		}
		return ""
	})
}

// hasFile reports whether a path with one of some endings leads to a file.
func (m *Manifests) hasFile(stem string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		_, kind := m.Tree.Resolve(stem + ending)
		return kind == tree.File
	})
}
