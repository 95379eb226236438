// Package archive writes changes to files after saving their originals, and takes them back.
package archive

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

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

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// formatVersion is the newest format that this release reads, and the one that it writes. Every earlier one must stay readable.
const formatVersion = 1

const manifestName = "manifest.json"

// Run is one run of `fix`. Its JSON form is the manifest.
type Run struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Root    string    `json:"root"`
	Groups  []*Group  `json:"groups"`

	Number int    `json:"-"`
	Dir    string `json:"-"`
	// Err says why the manifest cannot be used.
	Err error `json:"-"`
}

// Group is files that change together, such as a memory index and the topic that it links.
type Group struct {
	Files []File `json:"files"`
	// Folders were made for the files; each comes before its parent.
	Folders []string `json:"folders,omitempty"`
	Undone  bool     `json:"undone"`
}

// File records one change. From is "" for a file that was created, and To for one that was removed.
type File struct {
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Original names the copy in the run's folder.
	Original string      `json:"original,omitempty"`
	Mode     fs.FileMode `json:"mode,omitempty"`
	Modified time.Time   `json:"modified,omitzero"`
	// Before and After are SHA-256 sums.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// MadeExecutable is set where only the execute bit changed. To a release without this field, the file reads as unchanged.
	MadeExecutable bool `json:"made_executable,omitempty"`

	// content is the original, until it is saved.
	content []byte
}

// Path is the file's name before the run, or the one that the run gave it.
func (f File) Path() string { return cmp.Or(f.From, f.To) }

// Undone reports whether nothing of the run is left to take back.
func (r *Run) Undone() bool {
	return r.Err == nil && !slices.ContainsFunc(r.Groups, func(g *Group) bool { return !g.Undone })
}

func readRun(dir string, number int) *Run {
	run := &Run{Number: number, Dir: dir}
	raw, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err == nil {
		err = run.parse(raw)
	}
	if err != nil {
		return &Run{Number: number, Dir: dir, Err: fmt.Errorf("cannot read run %d in %s: %w", number, dir, err)}
	}
	return run
}

func (r *Run) parse(raw []byte) error {
	// A newer format may give other fields other types, so its version counts before any error.
	err := json.Unmarshal(raw, r)
	switch {
	case r.Version > formatVersion:
		return fmt.Errorf("format version %d needs a newer claudevet; this one reads up to %d", r.Version, formatVersion)
	case err != nil:
		return fmt.Errorf("%s is damaged: %w", manifestName, err)
	case r.Version < 1 || len(r.Groups) == 0 || slices.ContainsFunc(r.Groups, (*Group).incomplete):
		return fmt.Errorf("%s is damaged: it lacks its version or a file's record", manifestName)
	}
	return nil
}

func (g *Group) incomplete() bool {
	return g == nil || slices.ContainsFunc(g.Files, func(f File) bool {
		return f.Path() == "" || f.From != "" && (f.Before == "" || !filepath.IsLocal(f.Original)) || f.To != "" && f.After == ""
	})
}

func (r *Run) saveManifest() error {
	raw, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(r.Dir, manifestName), append(raw, '\n'), 0o600)
}
