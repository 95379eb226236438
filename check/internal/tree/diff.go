package tree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/claudevet/claudevet/internal/textfile"
)

// Limits that keep the diff of any change to about a second.
const (
	// maxDiffFile is above nearly every file that people write by hand.
	maxDiffFile  = 512 << 10
	maxDiffBytes = 32 << 20
	maxDiffFiles = 2000
)

var errHugeChange = fmt.Errorf("the change has more than %d files or %d MiB", maxDiffFiles, maxDiffBytes>>20)

// FileDiff is what a change did to one file.
type FileDiff struct {
	// OldPath is "" for an added file and NewPath for a deleted one. They differ for a moved one.
	OldPath, NewPath string
	// Old and New are the decoded texts: empty on a side without the file, and on both sides where it was not compared.
	// That is so for a file that only moved, a link, a lock file, and one that is binary, very large or beyond the limits.
	Old, New *textfile.Text
	Hunks    []Hunk
}

// Hunk is a run of lines that were removed, added or replaced, without context and without line ends.
type Hunk struct {
	// OldLine and NewLine are the 1-based lines at which Removed and Added start, or would start.
	OldLine, NewLine int
	Removed, Added   []string
}

// Path is the file's new path, or the old one if it was deleted.
func (f *FileDiff) Path() string { return cmp.Or(f.NewPath, f.OldPath) }

// Diff returns the changed files of a Change from Compare, in the order of their paths. It is worked out once, and must not be modified.
//
// The texts are compared here rather than by git, so attributes and configuration have no say.
func (c *Change) Diff() []FileDiff { return c.diff() }

func (c *Change) diffFiles(base, head *Tree) []FileDiff {
	paths := Modified(base, head)
	for p := range head.repo.options.Overlay {
		if at, listed := slices.BinarySearch(paths, p); !listed && head.find(p) != nil {
			paths = slices.Insert(paths, at, p)
		}
	}
	// Manifests and configuration lie near the top, so the limits cut the deepest files.
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	var files []FileDiff
	paired, spent := map[string]bool{}, 0
	for i, p := range paths {
		if paired[p] {
			continue
		}
		withinLimits := i < maxDiffFiles && spent < maxDiffBytes
		if !withinLimits {
			head.repo.noteGap("the deepest changed files were not compared, so names that they lost are unchecked", errHugeChange)
		}
		f := c.sidesOf(p, base, head, withinLimits)
		paired[f.OldPath], paired[f.NewPath] = true, true
		if withinLimits {
			before, after, compared := readSides(base, head, &f)
			if spent += len(before) + len(after); compared && !f.compare(before, after) {
				continue
			}
		}
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b FileDiff) int { return strings.Compare(a.Path(), b.Path()) })
	return files
}

var noText = textfile.New("")

func (c *Change) sidesOf(p string, base, head *Tree, followMoves bool) FileDiff {
	f := FileDiff{OldPath: p, NewPath: p, Old: noText, New: noText}
	switch {
	case head.find(p) == nil:
		if f.NewPath = ""; followMoves {
			f.NewPath = c.MovedTo(p)
		}
	case base.find(p) == nil:
		if f.OldPath = ""; followMoves {
			f.OldPath = c.MovedFrom(p)
		}
	}
	return f
}

// readSides returns a file's two contents, and whether they are worth comparing.
func readSides(base, head *Tree, f *FileDiff) (before, after []byte, ok bool) {
	old, current := base.find(f.OldPath), head.find(f.NewPath)
	onlyMoved := old != nil && current != nil && old.id == current.id && !current.onDisk
	if onlyMoved || IsLockFile(f.Path()) {
		return nil, nil, false
	}
	if after, ok = head.readForDiff(current); ok {
		before, ok = base.readForDiff(old)
	}
	return before, after, ok
}

func (t *Tree) readForDiff(e *entry) ([]byte, bool) {
	if e == nil || e.kind != File {
		return nil, e == nil
	}
	content, err := t.read(e)
	if errors.Is(err, ErrMissingBlob) {
		t.repo.noteGap("some changed files could not be compared with the base", err)
	}
	return content, err == nil && len(content) <= maxDiffFile
}

// compare fills in the texts and hunks, and reports whether the file changed in more than its encoding or line ends.
func (f *FileDiff) compare(before, after []byte) bool {
	old, current := textfile.Decode(before), textfile.Decode(after)
	if old.Source == current.Source {
		return f.OldPath != f.NewPath
	}
	if binary := strings.ContainsRune(old.Source, 0) || strings.ContainsRune(current.Source, 0); !binary {
		f.Old, f.New, f.Hunks = old, current, hunks(old.Source, current.Source)
	}
	return true
}

// hunks uses an anchored diff, which takes n log n time and stays exact on the large edits at which go-udiff gives up.
func hunks(before, after string) []Hunk {
	terminated := func(text string) []byte {
		if text == "" || strings.HasSuffix(text, "\n") {
			return []byte(text)
		}
		return []byte(text + "\n")
	}
	var all []Hunk
	oldLine, newLine, inHunk := 0, 0, false
	for line := range strings.Lines(string(diff.Diff("", terminated(before), "", terminated(after)))) {
		mark, text := line[0], line[1:len(line)-1]
		switch {
		case mark == '@':
			var count int
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d,", &oldLine, &count, &newLine) // the library's own format
			oldLine, newLine, inHunk = max(oldLine, 1), max(newLine, 1), false
		case oldLine == 0: // the header
		case mark == ' ':
			oldLine, newLine, inHunk = oldLine+1, newLine+1, false
		default:
			if !inHunk {
				all, inHunk = append(all, Hunk{OldLine: oldLine, NewLine: newLine}), true
			}
			if h := &all[len(all)-1]; mark == '-' {
				h.Removed, oldLine = append(h.Removed, text), oldLine+1
			} else {
				h.Added, newLine = append(h.Added, text), newLine+1
			}
		}
	}
	return all
}
