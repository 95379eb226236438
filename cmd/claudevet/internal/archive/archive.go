// Package archive writes changes to files after saving their originals, and takes them back.
package archive

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/claudevet/claudevet/internal/atomicfile"
)

// Archive holds the runs of `fix` in one repository, each in a numbered folder.
type Archive struct {
	root, dir string
}

// Open returns the archive of the repository at root. Nothing is created until something is saved.
func Open(root string) (*Archive, error) {
	state, err := stateDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find a folder for the archive: %w; set XDG_STATE_HOME", err)
	}
	return &Archive{root: root, dir: filepath.Join(state, "claudevet", "archive", digest([]byte(root))[:16])}, nil
}

// stateDir is not the cache folder, which users and cleaners empty at will.
func stateDir() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	if dir := os.Getenv("LocalAppData"); runtime.GOOS == "windows" && dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// Runs returns the runs, newest first.
func (a *Archive) Runs() ([]*Run, error) {
	numbers, err := a.numbers()
	var runs []*Run
	for _, number := range slices.Backward(numbers) {
		// The manifest is written after the originals and before any change, so a run without one changed nothing.
		if run := readRun(a.runDir(number), number); !errors.Is(run.Err, fs.ErrNotExist) {
			runs = append(runs, run)
		}
	}
	return runs, err
}

func (a *Archive) numbers() ([]int, error) {
	entries, err := os.ReadDir(a.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the archive: %w", err)
	}
	var numbers []int
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, nil
}

func (a *Archive) runDir(number int) string { return filepath.Join(a.dir, strconv.Itoa(number)) }

// lock makes the archive's folder and keeps other processes from writing the repository's files.
func (a *Archive) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(a.dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the archive: %w", err)
	}
	// A home folder may itself be a repository.
	if ignore := filepath.Join(a.dir, ".gitignore"); !exists(ignore) {
		if err := atomicfile.Write(ignore, []byte("*\n"), 0o600); err != nil {
			return nil, err
		}
	}
	return atomicfile.Lock(ctx, filepath.Join(a.dir, "lock"), "another `fix` or `undo` is still writing")
}

func (a *Archive) place(path string) string { return Place(a.root, path) }

// Place returns where a finding's path, which is relative to root or absolute, lies on disk. No path has no place.
func Place(root, path string) string {
	if path = filepath.FromSlash(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
