// Package memory reads a memory folder as an index and the topics that it leads to. It touches neither the disk nor git.
package memory

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Folder is a memory folder, read.
type Folder struct {
	*load.Memory
	// Index is nil where the folder has none that can be read.
	Index *File
	// Topics leave out what cannot be read and what lies in an archive folder.
	Topics []*File

	byPath map[string]*File
	// byName holds the topics by folded file name without extension, and by the name in their frontmatter.
	byName map[string][]*File
}

// File is an index or a topic.
type File struct {
	*load.Document
	Folder *Folder
	// Changed is zero where the file changed just now or at an unknown time.
	Changed time.Time
	// Refs are the files that this one names, and Inbound the places in the folder that name this one.
	Refs, Inbound []*Ref
	// Reached is set on a topic to which some chain of references leads from the index.
	Reached  bool
	Passages []*Passage
	// Mark is the word, such as RESOLVED, that retires the whole topic, or "". MarkLine is where it stands.
	Mark     string
	MarkLine int
}

// Paths lists the memory files of a project, for whoever dates them.
func Paths(p *load.Project) []string {
	var paths []string
	for _, doc := range p.Documents {
		if doc.IsMemory() {
			paths = append(paths, doc.Path)
		}
	}
	return paths
}

// Read reads the memory folders of a project, given when their files last changed.
func Read(p *load.Project, changed map[string]time.Time) []*Folder {
	var folders []*Folder
	for _, m := range p.Memories {
		f := &Folder{Memory: m, byPath: map[string]*File{}, byName: map[string][]*File{}}
		if m.Index != nil && m.Index.Flaw == load.NoFlaw {
			f.Index = f.add(m.Index)
		}
		for _, doc := range m.Topics {
			if doc.Flaw == load.NoFlaw && !isArchived(tree.Relative(m.Dir, doc.FoundAt())) {
				f.Topics = append(f.Topics, f.add(doc))
			}
		}
		for _, file := range f.Files() {
			file.Changed = changed[file.Path]
			file.readPassages()
			file.readRefs()
			file.readMark()
		}
		f.reach()
		folders = append(folders, f)
	}
	return folders
}

func (f *Folder) add(doc *load.Document) *File {
	file := &File{Document: doc, Folder: f}
	f.byPath[doc.Path], f.byPath[f.pathOf(doc)] = file, file
	if doc.Type == load.MemoryTopic {
		for _, name := range slices.Compact([]string{tree.Fold(file.Stem()), tree.Fold(doc.Front.Get("name").Value)}) {
			f.byName[name] = append(f.byName[name], file)
		}
	}
	return file
}

// pathOf is where a file lies in the folder, which differs from its real path if it is a link.
func (f *Folder) pathOf(doc *load.Document) string {
	switch {
	case tree.Within(doc.FoundAt(), f.Dir):
		return doc.FoundAt()
	case tree.Within(doc.Path, f.Dir):
		return doc.Path
	}
	return tree.Join(f.Dir, path.Base(doc.FoundAt()))
}

func isArchived(way string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(way), "/"), func(dir string) bool {
		return strings.HasPrefix(strings.ToLower(strings.TrimLeft(dir, "._")), "archive")
	})
}

// Files returns the index, if there is one, and the topics.
func (f *Folder) Files() []*File {
	if f.Index == nil {
		return f.Topics
	}
	return append([]*File{f.Index}, f.Topics...)
}

// HasName reports whether some topic answers to a file name, in any case or subfolder.
func (f *Folder) HasName(name string) bool {
	return len(f.byName[tree.Fold(strings.TrimSuffix(name, ".md"))]) > 0
}

// IsCodex is true of Codex's memory, which has a layout of its own and which Codex rewrites by itself.
func (f *Folder) IsCodex() bool { return f.Origin == "codex" }

// IsIndex reports whether the file is its folder's index.
func (f *File) IsIndex() bool { return f == f.Folder.Index }

// Way is the path to the file from its memory folder.
func (f *File) Way() string { return tree.Relative(f.Folder.Dir, f.Folder.pathOf(f.Document)) }

// Stem is the file's name without its extension.
func (f *File) Stem() string {
	name := path.Base(f.FoundAt())
	return strings.TrimSuffix(name, path.Ext(name))
}

// NamedFor reports whether the file's name holds one of some words.
func (f *File) NamedFor(words ...string) bool {
	return vocab.HoldsAny(strings.ToLower(f.Stem()), words...)
}

// Title is what a topic calls itself, in its frontmatter or its first heading, or else its Stem.
func (f *File) Title() string {
	if name := f.Front.Get("name").Value; name != "" {
		return name
	}
	if len(f.Passages) > 0 && f.Passages[0].Kind == markdown.Heading {
		return f.Markdown.Prose(f.Passages[0].Block)
	}
	return f.Stem()
}

// Body is the text after the frontmatter.
func (f *File) Body() string { return strings.TrimSpace(f.Text.Source[f.Front.End:]) }

// Types are the kinds of memory that Claude Code tells apart.
var Types = []string{"user", "feedback", "project", "reference"}

// Kind returns the `type` of a topic, at the top of its frontmatter or under `metadata`, and the line that gives it.
func (f *File) Kind() (kind string, line int) {
	if field := f.Front.Get("type"); field.Key != "" {
		return field.Value, field.Line
	}
	if metadata := f.Front.Get("metadata"); metadata.Key != "" {
		for line = metadata.Line; f.Text.LineStart(line) < f.Front.End; line++ {
			before, value, ok := strings.Cut(f.Text.Line(line), "type:")
			if ok && (strings.HasSuffix(before, " ") || strings.HasSuffix(before, "{")) {
				value, _, _ = strings.Cut(value, ",")
				return strings.Trim(value, ` "'}`), line
			}
		}
	}
	return "", 0
}

// Prefix returns the type with which a topic's file name starts, or "".
func (f *File) Prefix() string {
	if at := strings.IndexAny(f.Stem(), "_-"); at > 0 && slices.Contains(Types, f.Stem()[:at]) {
		return f.Stem()[:at]
	}
	return ""
}
