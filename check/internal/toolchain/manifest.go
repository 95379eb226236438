package toolchain

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// Format is a kind of manifest.
type Format struct {
	// Names are those of its files, in any case.
	Names []string
	// Match, if set, picks its files instead, and Names are just what messages call them.
	Match func(file string) bool
	// ListsDependencies is set where the file changes mostly for other reasons than its tasks.
	ListsDependencies bool
	// Inactive holds the characters that start a comment or a line of a task's body, neither of which can define a name.
	Inactive string
	// Parse is nil for files that are only searched: any word in them counts as a name.
	Parse func(*Parser)
}

// filesWith makes the format of the files whose path, in lower case, holds one of some marks.
func filesWith(inactive string, marks ...string) *Format {
	return &Format{Inactive: inactive, Match: func(file string) bool {
		return vocab.HoldsAny(strings.ToLower(file), marks...)
	}}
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
	// Inert are names that the tool accepts, but that do nothing.
	Inert map[string]bool
	// Open is set where there may be more tasks than can be read.
	Open bool
	// Flaw is why the manifest is open, if a file of it could not be read or decoded.
	Flaw error
	// Damaged is the file that could not be decoded, if that is the flaw.
	Damaged string

	// byWord and byBody find tasks without a pass over all of them for each broken command.
	byWord, byBody func() map[string][]string
	// texts are the files that were read, the manifest's own first. With isWords, any word in them counts as a task.
	texts   []string
	isWords bool
}

// Mentions reports whether a word stands anywhere in the manifest's files.
func (m *Manifest) Mentions(word string) bool {
	return slices.ContainsFunc(m.texts, func(text string) bool { return HasWord(text, word) })
}

// HasWord reports whether a text holds a name, other than as a part of a longer one.
func HasWord(text, word string) bool {
	continues := func(i int) bool { return i >= 0 && i < len(text) && (vocab.IsWordByte(text[i]) || text[i] == '-') }
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		if i += from; !continues(i-1) && !continues(i+len(word)) {
			return true
		}
		from = i + 1
	}
	return false
}

// Lists reports whether the manifest has a task by its very name.
func (m *Manifest) Lists(task string) bool {
	if _, listed := m.Tasks[task]; listed || !m.isWords {
		return listed
	}
	// A namespace is written apart from the names in it.
	return !slices.ContainsFunc(strings.Split(task, ":"), func(word string) bool { return !m.Mentions(word) })
}

// dependencies returns the names of those that the manifest declares.
func (m *Manifest) dependencies() (names []string) {
	entries, _ := Declared(m.Path, m.texts[0]) // a damaged manifest is open already
	for _, entry := range entries {
		if entry.Role == Dependency {
			names = append(names, entry.Name)
		}
	}
	return names
}

// GainedDependency reports whether the manifest has a dependency that an older one lacked.
func (m *Manifest) GainedDependency(was *Manifest) bool {
	old := was.dependencies()
	return slices.ContainsFunc(m.dependencies(), func(name string) bool { return !slices.Contains(old, name) })
}

// Defines reports whether the manifest has a task, by name or by a pattern.
func (m *Manifest) Defines(task string) bool {
	return m.Lists(task) || slices.ContainsFunc(m.Patterns, func(pattern string) bool {
		start, end, _ := strings.Cut(pattern, "%")
		return strings.HasPrefix(task, start) && strings.HasSuffix(task, end)
	})
}

// Manifests reads one tree's manifests, each at most once. It is safe for concurrent use.
type Manifests struct {
	Tree    *tree.Tree
	read    lazy.Map[manifestKey, *Manifest]
	indexes lazy.Map[*Format, *index]
	holders lazy.Map[manifestKey, string]
}

type manifestKey struct {
	format     *Format
	path, text string
}

// Read returns the manifest at a path.
func (m *Manifests) Read(format *Format, file string) *Manifest {
	return m.read.Get(manifestKey{format: format, path: file}, func() *Manifest { return m.parse(format, file, nil) })
}

// ReadAs returns the manifest that a file would be with another text, such as an older one. What it includes is read from the tree.
func (m *Manifests) ReadAs(format *Format, file, text string) *Manifest {
	return m.read.Get(manifestKey{format, file, "as " + text}, func() *Manifest { return m.parse(format, file, &text) })
}

func (m *Manifests) parse(format *Format, file string, text *string) *Manifest {
	manifest := &Manifest{Path: file, Tasks: map[string]string{}, Inert: map[string]bool{}}
	p := &Parser{Manifest: manifest, Tree: m.Tree, format: format, ownText: text, visited: map[string]bool{}}
	if format.Parse == nil {
		p.words()
	} else {
		format.Parse(p)
	}
	words := func(task string) []string { return slices.Compact(slices.Sorted(slices.Values(vocab.SplitName(task)))) }
	body := func(task string) []string { return []string{manifest.Tasks[task]} }
	manifest.byWord = sync.OnceValue(func() map[string][]string { return fileBy(taskNames(manifest), words) })
	manifest.byBody = sync.OnceValue(func() map[string][]string { return fileBy(taskNames(manifest), body) })
	return manifest
}

// index finds one format's manifests without a pass over all of them, of which a monorepo has thousands.
type index struct {
	paths    []string
	byFolder map[string][]string
	// These read every manifest, so they wait until they are needed.
	all              func() []*Manifest
	byTask, byMember func() map[string][]*Manifest
	// loose are the manifests that may define a task without listing it.
	loose func() []*Manifest
}

func (m *Manifests) index(format *Format) *index {
	return m.indexes.Get(format, func() *index {
		x := &index{byFolder: map[string][]string{}}
		for _, p := range format.filesIn(m.Tree) {
			if !strings.Contains(p, "node_modules/") && m.Tree.Stat(p) != tree.Dir {
				x.paths, x.byFolder[tree.Parent(p)] = append(x.paths, p), append(x.byFolder[tree.Parent(p)], p)
			}
		}
		x.all = sync.OnceValue(func() []*Manifest { return m.readAll(format, x.paths) })
		x.byTask = sync.OnceValue(func() map[string][]*Manifest { return fileBy(x.all(), taskNames) })
		x.byMember = sync.OnceValue(func() map[string][]*Manifest { return fileBy(x.all(), memberNames) })
		x.loose = sync.OnceValue(func() []*Manifest {
			return slices.DeleteFunc(slices.Clone(x.all()), func(m *Manifest) bool { return !m.Open && !m.isWords && len(m.Patterns) == 0 })
		})
		return x
	})
}

// UsualName returns the name by which a message calls all manifests of a format. An override file or a task's script would not tell the reader.
func (m *Manifests) UsualName(format *Format) string {
	for _, file := range m.index(format).paths {
		if name := path.Base(file); slices.ContainsFunc(format.Names, func(usual string) bool { return strings.EqualFold(name, usual) }) {
			return name
		}
	}
	return format.Names[0]
}

// Covers reports whether a file is of the format.
func (f *Format) Covers(file string) bool {
	if f.Match != nil {
		return f.Match(file)
	}
	return slices.ContainsFunc(f.Names, func(name string) bool { return strings.EqualFold(name, path.Base(file)) })
}

func (f *Format) filesIn(t *tree.Tree) (files []string) {
	if f.Match == nil {
		for _, name := range f.Names {
			files = append(files, t.Named(name)...)
		}
		return files
	}
	for file := range t.Files("") {
		if f.Match(file) {
			files = append(files, file)
		}
	}
	return files
}

func (m *Manifests) readAll(format *Format, paths []string) []*Manifest {
	all := make([]*Manifest, len(paths))
	for i, p := range paths {
		all[i] = m.Read(format, p)
	}
	return all
}

func fileBy[T any](all []T, keys func(T) []string) map[string][]T {
	filed := map[string][]T{}
	for _, one := range all {
		for _, key := range keys(one) {
			filed[key] = append(filed[key], one)
		}
	}
	return filed
}

func taskNames(m *Manifest) []string { return slices.Collect(maps.Keys(m.Tasks)) }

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

// TasksWithWord returns, in no order, the tasks whose names hold a word. The caller must not change the list.
func (m *Manifest) TasksWithWord(word string) []string { return m.byWord()[word] }

// TasksThatRun returns, in no order, the tasks with a body. The caller must not change the list.
func (m *Manifest) TasksThatRun(body string) []string { return m.byBody()[body] }
