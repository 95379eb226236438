package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

var errNotRegular = errors.New("it is not a regular file")

func diskKind(abs string) Kind {
	info, err := os.Lstat(abs)
	if err != nil {
		return Missing
	}
	return kindOfMode(info.Mode())
}

// isIrregular is true for a link, a folder and the like, and false for what is missing.
func isIrregular(abs string) bool {
	kind := diskKind(abs)
	return kind != File && kind != Missing
}

func kindOfMode(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return File
	case mode.IsDir():
		return Dir
	case mode&fs.ModeSymlink != 0:
		return Symlink
	}
	return Special
}

// readRegular returns nil only with an error.
func readRegular(abs string) ([]byte, error) {
	content, err := readInto([]byte{}, abs)
	if err != nil {
		return nil, err
	}
	return content, nil
}

// readInto returns a file's content in the room of a buffer. It is empty after an error.
func readInto(buffer []byte, abs string) ([]byte, error) {
	buffer = buffer[:0]
	file, err := openItself(abs)
	if err != nil {
		return buffer, withoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return buffer, withoutPath(err)
	case !info.Mode().IsRegular():
		return buffer, errNotRegular
	case info.Size() > MaxFileSize:
		return buffer, ErrTooLarge
	}
	buffer = withRoom(buffer, int(info.Size()))
	if _, err := io.ReadFull(file, buffer[:info.Size()]); err != nil {
		return buffer, withoutPath(err)
	}
	return buffer[:info.Size()], nil
}

// withRoom returns an empty buffer for some bytes. Unlike slices.Grow, it copies nothing.
func withRoom(buffer []byte, size int) []byte {
	if size > cap(buffer) {
		return make([]byte, 0, max(size, 2*cap(buffer)))
	}
	return buffer[:0]
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// overlaid returns a work tree's entries as the overlay leaves them.
func (r *Repo) overlaid(entries []entry) []entry {
	if len(r.options.Overlay) == 0 {
		return entries
	}
	listed := map[string]bool{}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		content, covered := r.options.Overlay[e.path]
		if covered {
			listed[e.path] = true
		}
		return covered && content == nil
	})
	for p, content := range r.options.Overlay {
		if content != nil && !listed[p] && !IsAbs(p) {
			entries = append(entries, entry{path: p, kind: File, onDisk: true})
		}
	}
	return entries
}

// kindOnDisk says what a path names on disk, as the overlay leaves it.
func (t *Tree) kindOnDisk(p string) Kind {
	if content, covered := t.repo.options.Overlay[p]; covered {
		if content == nil {
			return Missing
		}
		return File
	}
	kind := diskKind(t.Abs(p))
	if kind == Missing && len(t.overlaidNames(p, nil)) > 0 {
		return Dir
	}
	return kind
}

// readFromDisk reads the file with the path p and the place abs, as the overlay leaves it.
func (r *Repo) readFromDisk(p, abs string) ([]byte, error) {
	content, covered := r.options.Overlay[p]
	switch {
	case !covered:
		return readRegular(abs)
	case content == nil:
		return nil, fs.ErrNotExist
	}
	return content, nil
}

// overlaidNames returns the sorted names that a folder on disk holds, as the overlay leaves them.
func (t *Tree) overlaidNames(dir string, names []string) []string {
	for p, content := range t.repo.options.Overlay {
		rest, below := strings.CutPrefix(p, dir+"/")
		name, _, _ := strings.Cut(rest, "/")
		switch at, found := slices.BinarySearch(names, name); {
		case below && content != nil && !found:
			names = slices.Insert(names, at, name)
		case below && content == nil && found && name == rest:
			names = slices.Delete(names, at, at+1)
		}
	}
	return names
}
