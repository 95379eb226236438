package archive

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/claudevet/claudevet/internal/atomicfile"
	"github.com/claudevet/claudevet/internal/edit"
)

// operation is a change whose From and To are places on disk.
type operation struct {
	edit.Change
	// mode and modified, when set, are those of an original that comes back.
	mode     fs.FileMode
	modified time.Time
	staged   *atomicfile.Staged
}

// transaction writes all content beside its files before it replaces the first, so that a full disk changes none of them.
type transaction struct {
	operations []*operation
	// folders were made while staging; each comes before its parent.
	folders []string
}

func (t *transaction) stage() (err error) {
	for _, op := range t.operations {
		if op.To == "" {
			continue
		}
		t.folders = append(missingFolders(op.To), t.folders...)
		if err := os.MkdirAll(filepath.Dir(op.To), 0o755); err != nil {
			return err
		}
		if op.From == "" || !bytes.Equal(op.Before, op.After) {
			if op.staged, err = atomicfile.Stage(cmp.Or(op.From, op.To), op.After, cmp.Or(op.mode.Perm(), 0o644)); err != nil {
				return err
			}
		}
	}
	return nil
}

// discard drops what was staged and not committed, and the folders that stayed empty.
func (t *transaction) discard() {
	for _, op := range t.operations {
		if op.staged != nil {
			op.staged.Discard()
		}
	}
	for _, folder := range t.folders {
		_ = os.Remove(folder)
	}
}

// order lets files gain text before others lose it: after a kill, what was on the move is in two places rather than none.
func (t *transaction) order() {
	slices.SortStableFunc(t.operations, func(a, b *operation) int {
		return cmp.Or(cmp.Compare(a.phase(), b.phase()), cmp.Compare(len(a.Before)-len(a.After), len(b.Before)-len(b.After)))
	})
}

func (t *transaction) commit() error {
	t.order()
	for _, op := range t.operations {
		if err := op.commit(); err != nil {
			return err
		}
	}
	return nil
}

func (op *operation) phase() int {
	switch {
	case op.From == "":
		return 0
	case op.To == "":
		return 2
	case op.Bit != edit.KeepBit:
		return 3 // a staged copy has the mode from before
	}
	return 1
}

func (op *operation) commit() error {
	if op.To == "" {
		return os.Remove(op.From)
	}
	if op.Bit != edit.KeepBit {
		return op.changeBit()
	}
	if op.staged != nil {
		if err := op.staged.Commit(); err != nil {
			return err
		}
	}
	// Copying and removing would lose a file whose name changes only in case, on a disk that ignores case.
	if op.Moves() {
		if err := os.Rename(op.From, op.To); err != nil {
			return err
		}
	}
	// Both are best efforts, which some disks refuse. Claude Code tells a memory's age by its time.
	if op.From == "" && op.mode != 0 {
		_ = os.Chmod(op.To, op.mode)
	}
	if !op.modified.IsZero() {
		_ = os.Chtimes(op.To, time.Time{}, op.modified)
	}
	return nil
}

const executeBits fs.FileMode = 0o111

// changeBit lets those run a file who may read it, or leaves it the execute bits of its original.
func (op *operation) changeBit() error {
	info, err := os.Lstat(op.To)
	if err != nil {
		return err
	}
	mode := info.Mode().Perm()
	if op.Bit == edit.ClearBit {
		return os.Chmod(op.To, mode&^executeBits|op.mode&executeBits)
	}
	const readToExecute = 2
	return os.Chmod(op.To, mode|mode>>readToExecute&executeBits)
}

// missingFolders returns the folders that a file needs and that do not exist, innermost first.
func missingFolders(file string) []string {
	var missing []string
	for dir := filepath.Dir(file); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		missing = append(missing, dir)
	}
	return missing
}

func exists(place string) bool {
	_, err := os.Lstat(place)
	return err == nil
}

// Occupied reports whether putting a file at the place to would overwrite something; from is where it is now, if anywhere.
func Occupied(from, to string) bool {
	target, err := os.Lstat(to)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	source, err := os.Lstat(from)
	return err != nil || from == to || !os.SameFile(source, target) || spelled(to)
}

// spelled reports whether a folder lists a file by exactly this name, which Lstat does not say on a disk that ignores case.
func spelled(place string) bool {
	entries, _ := os.ReadDir(filepath.Dir(place))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == filepath.Base(place) })
}

var errNotRegular = errors.New("it is no longer a regular file")

func readRegular(place string) ([]byte, fs.FileInfo, error) {
	info, err := os.Lstat(place)
	if err != nil {
		return nil, nil, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errNotRegular
	}
	content, err := os.ReadFile(place)
	return content, info, errors.Unwrap(err)
}
