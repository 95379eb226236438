// Package atomicfile replaces a file in one step, so that a kill or a full disk leaves either the old content or the new.
package atomicfile

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The name of a temporary file, around a random part.
const tempPrefix, tempSuffix = ".claudevet-", ".tmp"

// Write puts data in the named file. An existing file keeps its mode and, where the system allows, its owner;
// a new one gets perm less the umask. A symlink stays and its target is written. A device or pipe is written in place.
func Write(name string, data []byte, perm fs.FileMode) error {
	if old, err := os.Stat(name); err == nil && !old.Mode().IsRegular() {
		return describe(name, os.WriteFile(name, data, perm))
	}
	staged, err := Stage(name, data, perm)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// Staged is content that is on the disk but not yet in its place. Staging several files first finds a full disk before any is replaced.
type Staged struct{ name, target, temp string }

// Stage does all of a regular file's Write but the last step.
func Stage(name string, data []byte, perm fs.FileMode) (*Staged, error) {
	old, err := os.Stat(name)
	if err == nil {
		perm = old.Mode().Perm()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, describe(name, err)
	}
	target, err := follow(name)
	if err != nil {
		return nil, describe(name, err)
	}
	s := &Staged{name: name, target: target, temp: filepath.Join(filepath.Dir(target), tempPrefix+rand.Text()+tempSuffix)}
	temp, err := os.OpenFile(s.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, describe(name, err)
	}
	if err := fill(temp, data, old); err != nil {
		s.Discard()
		return nil, describe(name, err)
	}
	return s, nil
}

// Commit puts the content in its place.
func (s *Staged) Commit() error {
	if err := os.Rename(s.temp, s.target); err != nil {
		s.Discard()
		return describe(s.name, err)
	}
	// Some systems cannot sync a folder, and the file is in place either way.
	if folder, err := os.Open(filepath.Dir(s.target)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

// Discard drops the content, unless it was committed.
func (s *Staged) Discard() { _ = os.Remove(s.temp) }

// Sweep removes what killed processes left staged in a folder. The caller must know that none is writing there now.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix) {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}

// describe names the file that was asked for instead of the temporary one.
func describe(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", name, cmp.Or(errors.Unwrap(err), err))
}

func fill(file *os.File, data []byte, old fs.FileInfo) (err error) {
	defer func() { err = cmp.Or(err, file.Close()) }()
	if old != nil {
		_ = file.Chown(Owner(old)) // only root may give a file away; others then own it
		if err := file.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Sync()
}

// follow returns the file that a chain of links ends in, which need not exist. The caller has ruled out a loop.
func follow(name string) (string, error) {
	for {
		folder, base := filepath.Split(name)
		dir, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		name = filepath.Join(dir, base)
		if info, err := os.Lstat(name); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return name, nil //nolint:nilerr // a file that is not there is created
		}
		if name, err = os.Readlink(name); err != nil {
			return "", err
		}
		if !filepath.IsAbs(name) {
			// Join would cancel a ".." against a link before it.
			name = dir + string(filepath.Separator) + name
		}
	}
}

// Lock waits for other processes that hold the named lock file. If that takes half a minute, it fails with busy.
func Lock(ctx context.Context, name, busy string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New(busy))
	defer cancel()
	lock := flock.New(name)
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", name, cmp.Or(context.Cause(ctx), err))
	}
	return func() { _ = lock.Unlock() }, nil
}
