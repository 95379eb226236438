package tree

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/internal/lazy"
)

// Limits on what is read.
const (
	// MaxFileSize is above nearly every file that people write by hand.
	MaxFileSize = 4 << 20
	MaxFiles    = 2_000_000
)

// ErrTooLarge says that a file is over MaxFileSize.
var ErrTooLarge = errors.New("it is larger than 4 MiB")

// Kind is what a path names.
type Kind uint8

// The kinds of path.
const (
	Missing Kind = iota
	File
	Dir
	Symlink
	// Submodule is a submodule or a nested repository, or anything below one.
	Submodule
	// Special is a FIFO, socket or device.
	Special
	// Outside is beyond the repository, for a tree that may not look there.
	Outside
	// Loop is a chain of links without an end.
	Loop
)

// Tree is the files of a work tree or a commit. It is safe for concurrent use.
//
// Paths are clean, use forward slashes and are relative to the root, which is "". With Options.Outside,
// a path beyond the root is absolute.
type Tree struct {
	*listing
	// unlisted makes ignored files on disk visible.
	unlisted bool
	// replaced stands in for the content of some files, by real path.
	replaced map[string][]byte
}

type listing struct {
	repo    *Repo
	commit  string
	entries []entry // sorted by path
	// workTree says which files on disk lie outside git: itself, the head for a base, and nil for a lone commit.
	workTree *listing
	names    nameIndex
	ignores  ignoreCache
	// detours are the paths of all that is not a regular file.
	detours struct {
		once  sync.Once
		paths map[string]bool
	}
	// ignored is set in a work tree.
	ignored func() (map[string]bool, error)
	// unread holds, by path, why Read could not give a file's text.
	unread sync.Map
	// histories spares a further world of the same tree the walk through history.
	histories lazy.Map[string, *History]
}

type entry struct {
	path string
	// id is the object in the commit or the index, and empty for an untracked file.
	id     string
	kind   Kind
	onDisk bool
	// executable is the mode in the commit or the index.
	executable bool
	// edited is set, with Options.Edits, where the file on disk differs from id.
	edited bool
	// sparse is set on a file of the index that a sparse checkout leaves off the disk.
	sparse bool
}

// Repo returns the repository that the tree belongs to.
func (t *Tree) Repo() *Repo { return t.repo }

// Commit returns the tree's commit, or "" for a work tree.
func (t *Tree) Commit() string { return t.commit }

// WithIgnored returns a view in which Stat, Resolve and Read also find the ignored files of a work tree.
func (t *Tree) WithIgnored() *Tree {
	return &Tree{listing: t.listing, unlisted: true, replaced: t.replaced}
}

// With returns a view in which Read gives other contents for some files, as an edit would leave them.
func (t *Tree) With(contents map[string][]byte) *Tree {
	return &Tree{listing: t.listing, unlisted: t.unlisted, replaced: contents}
}

// Files yields, in order, the files, links and submodules below a folder.
func (t *Tree) Files(dir string) iter.Seq2[string, Kind] {
	return func(yield func(string, Kind) bool) {
		for _, e := range t.below(dir) {
			if !yield(e.path, e.kind) {
				return
			}
		}
	}
}

// Tracked reports whether git holds the file.
func (t *Tree) Tracked(p string) bool {
	e := t.find(p)
	return e != nil && e.id != ""
}

// List returns the sorted names in a folder.
func (t *Tree) List(dir string) []string {
	var names []string
	// Memory often lies in a folder that git ignores, which like the outside is listed only with leave.
	if IsAbs(dir) || t.unlisted && t.workTree != nil && t.repo.options.Outside && len(t.below(dir)) == 0 {
		if t.repo.options.Outside {
			found, _ := os.ReadDir(t.Abs(dir))
			for _, e := range found {
				names = append(names, e.Name())
			}
		}
		return t.overlaidNames(dir, names)
	}
	for name := range children(t.below(dir), len(strings.TrimPrefix(dir+"/", "/"))) {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Stat says what a path names without following links.
func (t *Tree) Stat(p string) Kind {
	switch {
	case IsAbs(p) && !t.repo.options.Outside:
		return Outside
	case IsAbs(p):
		return t.kindOnDisk(p)
	}
	if kind := t.listed(p); kind != Missing || !t.unlisted || t.workTree == nil || t.workTree.listed(p) != Missing {
		return kind
	}
	// A disk that ignores case would find a tracked file under the wrong spelling.
	if kind := t.kindOnDisk(p); kind != Missing && (&Tree{listing: t.workTree}).OtherCase(p) == "" {
		return kind
	}
	return Missing
}

// Read returns the content of a file, following links.
func (t *Tree) Read(p string) ([]byte, error) {
	target, kind := t.Resolve(p)
	switch kind {
	case File:
	case Missing:
		return nil, fs.ErrNotExist
	case Outside:
		return nil, errors.New("it lies outside the repository")
	default:
		return nil, errNotRegular
	}
	if content, isReplaced := t.replaced[target]; isReplaced {
		return content, nil
	}
	content, err := t.read(cmp.Or(t.find(target), &entry{path: target, onDisk: true}))
	if t.NoteUnread(target, err); IsLFSPointer(content) {
		t.NoteUnread(target, ErrLFSPointer)
	}
	return content, err
}

func (l *listing) read(e *entry) ([]byte, error) {
	if e.onDisk {
		return l.repo.readFromDisk(e.path, l.Abs(e.path))
	}
	// Most of a base's files are on disk too, which is quicker than asking git.
	if l.workTree != nil && l.workTree != l {
		if same := l.workTree.find(e.path); same != nil && same.onDisk && same.id == e.id && !same.edited {
			if content, err := l.workTree.read(same); err == nil && isBlob(content, e.id) {
				return content, nil
			}
		}
	}
	return l.repo.object(e.id, func() []string { return l.namesakes(e) })
}

// namesakes returns the stored blobs of the files with an entry's name, such as all manifests of a kind.
func (l *listing) namesakes(e *entry) (ids []string) {
	for _, p := range (&Tree{listing: l}).Named(path.Base(e.path)) {
		if other := l.find(p); other != nil && other.kind == File && !other.onDisk {
			ids = append(ids, other.id)
		}
	}
	return ids
}

// Abs returns the place of a path on disk.
func (l *listing) Abs(p string) string {
	if IsAbs(p) {
		return filepath.FromSlash(p)
	}
	return filepath.Join(l.repo.Root, filepath.FromSlash(p))
}

// Rel turns a place on disk into a path of the tree: relative inside the repository, absolute beyond it.
func (t *Tree) Rel(abs string) string {
	p, root := filepath.ToSlash(abs), filepath.ToSlash(t.repo.Root)
	if p == root {
		return ""
	}
	return strings.TrimPrefix(p, strings.TrimSuffix(root, "/")+"/")
}

func (l *listing) search(p string) (int, bool) {
	i := sort.Search(len(l.entries), func(i int) bool { return l.entries[i].path >= p })
	return i, i < len(l.entries) && l.entries[i].path == p
}

func (l *listing) find(p string) *entry {
	if i, ok := l.search(p); ok {
		return &l.entries[i]
	}
	return nil
}

func (l *listing) below(dir string) []entry {
	if dir == "" {
		return l.entries
	}
	first, _ := l.search(dir + "/")
	end, _ := l.search(dir + "0") // the byte after '/'
	return l.entries[first:end]
}

// children yields each name in a folder, with the file's entry or the entries below it. The folder is the first bytes of all the paths.
func children(entries []entry, prefix int) iter.Seq2[string, []entry] {
	return func(yield func(string, []entry) bool) {
		for rest := entries; len(rest) > 0; {
			name, _, isFolder := strings.Cut(rest[0].path[prefix:], "/")
			count := 1
			if isFolder {
				folder := rest[0].path[:prefix+len(name)+1]
				count = sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].path, folder) })
			}
			if !yield(name, rest[:count]) {
				return
			}
			rest = rest[count:]
		}
	}
}

func (l *listing) listed(p string) Kind {
	i, found := l.search(p)
	switch {
	case found:
		return l.entries[i].kind
	case p == "":
		return Dir
	case i == len(l.entries) || !strings.HasPrefix(l.entries[i].path, p):
		return Missing
	// "src.go" sorts between "src" and what lies in it.
	case l.entries[i].path[len(p)] == '/' || len(l.below(p)) > 0:
		return Dir
	}
	return Missing
}
