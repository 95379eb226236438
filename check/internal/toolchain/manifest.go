package toolchain

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Format is a kind of manifest.
type Format struct {
	// Names are those of its files, in any case.
	Names []string
	// ListsDependencies is set where the file changes mostly for other reasons than its tasks.
	ListsDependencies bool
	Parse             func(*Parser)
}

// Manifest is what one file lets a tool run.
type Manifest struct {
	Path string
	// Name is the package's own.
	Name string
	// Tasks holds what each task runs, or "" where that is not read.
	Tasks map[string]string
	// Patterns are task names with one "%" that stands for anything.
	Patterns []string
	// Open is set where there may be more tasks than can be read.
	Open bool
	// Dependencies holds the version that each package or toolchain is wanted in.
	Dependencies map[string]string

	related taskIndex
}

// Lists reports whether the manifest has a task by its very name.
func (m *Manifest) Lists(task string) bool {
	_, listed := m.Tasks[task]
	return listed
}

// Defines reports whether the manifest has a task, by name or by a pattern.
func (m *Manifest) Defines(task string) bool {
	return m.Lists(task) || slices.ContainsFunc(m.Patterns, func(pattern string) bool {
		start, end, _ := strings.Cut(pattern, "%")
		return strings.HasPrefix(task, start) && strings.HasSuffix(task, end)
	})
}

// Parser fills a manifest from its file and those that it includes.
type Parser struct {
	*Manifest
	Tree    *tree.Tree
	visited map[string]bool
}

// text returns a file of the manifest once, and "" after that. One that cannot be read leaves the manifest open.
func (p *Parser) text(file string) string {
	const mostFiles = 200
	if p.Open = p.Open || len(p.visited) == mostFiles; p.visited[file] || len(p.visited) == mostFiles {
		return ""
	}
	p.visited[file] = true
	raw, err := p.Tree.Read(file)
	p.Open = p.Open || err != nil
	return textfile.Decode(raw).Source
}

// Manifests reads one tree's manifests, each at most once. It is safe for concurrent use.
type Manifests struct {
	Tree    *tree.Tree
	read    sync.Map // by manifestKey
	indexes sync.Map // by *Format
}

type manifestKey struct {
	format *Format
	path   string
}

// Read returns the manifest at a path.
func (m *Manifests) Read(format *Format, file string) *Manifest {
	return once(&m.read, manifestKey{format, file}, func() *Manifest {
		p := &Parser{Manifest: &Manifest{Path: file, Tasks: map[string]string{}, Dependencies: map[string]string{}}, Tree: m.Tree, visited: map[string]bool{}}
		format.Parse(p)
		return p.Manifest
	})
}

func once[T any](known *sync.Map, key any, compute func() T) T {
	value, found := known.Load(key)
	if !found {
		value, _ = known.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() T)()
}

// index finds one format's manifests without a pass over all of them, of which a monorepo has thousands.
type index struct {
	paths    []string
	byFolder map[string][]string
	// These read every manifest, so they wait until they are needed.
	all              func() []*Manifest
	byTask, byMember func() map[string][]*Manifest
}

func (m *Manifests) index(format *Format) *index {
	return once(&m.indexes, format, func() *index {
		x := &index{byFolder: map[string][]string{}}
		for _, name := range format.Names {
			for _, p := range m.Tree.Named(name) {
				if !strings.Contains(p, "node_modules/") && m.Tree.Stat(p) != tree.Dir {
					x.paths, x.byFolder[tree.Parent(p)] = append(x.paths, p), append(x.byFolder[tree.Parent(p)], p)
				}
			}
		}
		x.all = sync.OnceValue(func() []*Manifest { return m.readAll(format, x.paths) })
		x.byTask = sync.OnceValue(func() map[string][]*Manifest { return fileBy(x.all(), taskNames) })
		x.byMember = sync.OnceValue(func() map[string][]*Manifest { return fileBy(x.all(), memberNames) })
		return x
	})
}

func (m *Manifests) readAll(format *Format, paths []string) []*Manifest {
	all := make([]*Manifest, len(paths))
	for i, p := range paths {
		all[i] = m.Read(format, p)
	}
	return all
}

func fileBy(all []*Manifest, keys func(*Manifest) []string) map[string][]*Manifest {
	filed := map[string][]*Manifest{}
	for _, manifest := range all {
		for _, key := range keys(manifest) {
			filed[key] = append(filed[key], manifest)
		}
	}
	return filed
}

func taskNames(m *Manifest) (names []string) {
	for name := range m.Tasks {
		names = append(names, name)
	}
	return names
}

// memberNames are what a filter may call a package: its name, with or without its scope, or the end of its folder's path.
func memberNames(m *Manifest) []string {
	names := []string{m.Name, path.Base(m.Name)}
	for folder, more := tree.Parent(m.Path), true; more; _, folder, more = strings.Cut(folder, "/") {
		names = append(names, folder)
	}
	return names
}

// All returns every manifest of a format. The caller must not change the list.
func (m *Manifests) All(format *Format) []*Manifest { return m.index(format).all() }

// Above returns the manifests in a folder and the folders above it, the nearest first.
func (m *Manifests) Above(format *Format, dir string) []*Manifest {
	var paths []string
	for ; !tree.IsAbs(dir); dir = tree.Parent(dir) {
		if paths = append(paths, m.index(format).byFolder[dir]...); dir == "" {
			break
		}
	}
	return m.readAll(format, paths)
}
