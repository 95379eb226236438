package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/claudevet/claudevet/check/internal/parallel"
)

// listCheckout lists the index as the disk bears it out, and the untracked files. Git's search for those is the dearest part,
// so it is made only once some folder turns out to hold more than the index knows. None does in a fresh clone.
func (r *Repo) listCheckout() ([]entry, error) {
	entries, err := r.listIndex()
	if err != nil {
		return nil, err
	}
	untracked := func() ([]entry, error) { return nil, nil }
	askGit := sync.OnceFunc(func() { untracked = Start(r.listUntracked) })
	for level := []indexedFolder{{entries: entries, exists: true}}; len(level) > 0; {
		below := make([][]indexedFolder, len(level))
		parallel.Each(len(level), func(i int) {
			var holdsMore bool
			if below[i], holdsMore = r.holdToDisk(level[i]); holdsMore {
				askGit()
			}
		})
		level = slices.Concat(below...)
	}
	others, err := untracked()
	return append(slices.DeleteFunc(entries, func(e entry) bool { return e.kind == Missing }), others...), err
}

func (r *Repo) listIndex() ([]entry, error) {
	args := []string{"ls-files", "-z", "-t", "--stage", "--cached"}
	if r.options.Edits {
		args = append(args, "--modified")
	}
	out, err := r.git(args...)
	entries := make([]entry, 0, strings.Count(out, "\x00"))
	for record := range strings.SplitSeq(out, "\x00") {
		about, p, ok := strings.Cut(record, "\t")
		switch last := len(entries) - 1; {
		case !ok:
		// A file's own record is followed by that of an edit, and of each further side of an unfinished merge.
		case last >= 0 && entries[last].path == p:
			entries[last].edited = entries[last].edited || about[0] == 'C'
		default:
			mode, rest, _ := strings.Cut(about[2:], " ")
			id, _, _ := strings.Cut(rest, " ")
			entries = append(entries, entry{path: p, id: id, kind: kindOfGitMode(mode), executable: mode == executableMode, sparse: about[0] == 'S'})
		}
	}
	return entries, err
}

// indexedFolder is a folder with the index's entries below it.
type indexedFolder struct {
	// prefix is its path and a slash, and "" for the root.
	prefix  string
	entries []entry
	// exists is false behind a link too, as it is to git.
	exists bool
}

// holdToDisk corrects the entries that lie right in a folder, and returns the folders in it. One listing is quicker than a look at each file.
func (r *Repo) holdToDisk(folder indexedFolder) (below []indexedFolder, holdsMore bool) {
	var found []fs.DirEntry
	if folder.exists {
		found, _ = os.ReadDir(filepath.Join(r.Root, folder.prefix)) // git too takes what it cannot see for deleted
		found = slices.DeleteFunc(found, func(e fs.DirEntry) bool { return e.Name() == ".git" })
	}
	known := 0
	for name, entries := range children(folder.entries, len(folder.prefix)) {
		first, end := &entries[0], len(folder.prefix)+len(name)
		kind, isFolder := Missing, len(first.path) > end
		if i, isListed := slices.BinarySearchFunc(found, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) }); isListed {
			kind = kindOfMode(found[i].Type())
			if shouldBeFolder := isFolder || first.kind == Submodule; shouldBeFolder == (kind == Dir) {
				known++
			}
		} else if len(found) > 0 {
			// A disk that ignores case or accents may spell it otherwise.
			kind = diskKind(filepath.Join(r.Root, first.path[:end]))
		}
		if isFolder {
			below = append(below, indexedFolder{prefix: first.path[:end+1], entries: entries, exists: kind == Dir})
		} else {
			*first = r.asOnDisk(*first, kind)
		}
	}
	return below, known < len(found)
}

// asOnDisk returns an entry of the index as `git add` would leave it, given what is at its path.
func (r *Repo) asOnDisk(e entry, found Kind) entry {
	switch {
	case found == Missing && e.sparse:
		return e
	case found == Missing, found == Dir && e.kind != Submodule:
		return entry{}
	case found == e.kind, found == Dir, found == Special:
	case found == File && e.kind == Symlink && !r.isOn("core.symlinks", true):
		// Where git may not make links, it writes the target into a plain file.
	default:
		e = entry{path: e.path, kind: found}
	}
	e.onDisk = true
	return e
}

func (r *Repo) listUntracked() ([]entry, error) {
	args := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	for _, pattern := range r.options.Layout.Unignored {
		args = append(args, "--exclude="+pattern)
	}
	out, err := r.git(args...)
	var entries []entry
	for record := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		p, nested := strings.CutSuffix(record, "/")
		kind := Submodule
		if !nested {
			kind = diskKind(filepath.Join(r.Root, p))
		}
		entries = append(entries, entry{path: p, kind: kind, onDisk: true})
	}
	return entries, err
}
