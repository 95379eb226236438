package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/atomicfile"
)

// workspace is the job's folder, and the current one. A pull request decides what lies in it, and the action runs as root.
type workspace struct {
	dir  string
	info fs.FileInfo
}

func openWorkspace() (ws workspace, err error) {
	if ws.dir, err = filepath.Abs(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), ".")); err != nil {
		return ws, err
	}
	if ws.info, err = os.Stat(ws.dir); err != nil {
		return ws, err
	}
	// With PWD, absolute paths keep the spelling that the runner gave them, even through a link.
	return ws, errors.Join(os.Chdir(ws.dir), os.Setenv("PWD", ws.dir))
}

// relative turns a path into one that later steps can use, since the workspace lies elsewhere for them.
func (ws workspace) relative(name string) string {
	abs, _ := filepath.Abs(name) // the current folder is known
	if way, err := filepath.Rel(ws.dir, abs); name != "" && err == nil && filepath.IsLocal(way) {
		return way
	}
	return name
}

// vetInputs refuses paths through which the repository could make the action read or write something else.
func (ws workspace) vetInputs(in *actionInputs) error {
	errs := []error{
		named("path", ws.vetInside(in.check.Dir)), named("config", ws.vetInside(in.check.Config)), named("policy", ws.vetInside(in.check.Policy)),
		named("analysis-cache", ws.vetPath(in.analysis.CacheDir)),
	}
	inputOf := map[string]string{}
	for _, input := range slices.Sorted(maps.Keys(in.reports)) {
		name := ws.relative(in.reports[input])
		if err := ws.vetFile(name); err != nil {
			errs = append(errs, named(input, err))
		} else if inputOf[name] != "" {
			errs = append(errs, fmt.Errorf("%s and %s name the same file", inputOf[name], input))
		}
		inputOf[name] = input
	}
	return errors.Join(errs...)
}

// vetInside lets a path in the workspace follow links as long as it stays there.
func (ws workspace) vetInside(name string) error {
	if name = ws.relative(name); !filepath.IsLocal(name) {
		return nil
	}
	target, err := filepath.EvalSymlinks(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist in the workspace; check the spelling, and that actions/checkout runs first", name)
	case err == nil && !filepath.IsLocal(ws.relative(target)):
		return fmt.Errorf("%s leads out of the workspace", name)
	}
	return err
}

// vetPath refuses a path in the workspace that has a link or git's own folder in it.
func (ws workspace) vetPath(name string) error {
	for part := ws.relative(name); filepath.IsLocal(part) && part != "."; part = filepath.Dir(part) {
		if strings.EqualFold(filepath.Base(part), ".git") {
			return fmt.Errorf("%s lies in .git", name)
		}
		if info, err := os.Lstat(part); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symlink, which the action does not follow; remove it or name another path", part)
		}
	}
	return nil
}

func (ws workspace) vetFile(name string) error {
	if err := ws.vetPath(name); err != nil {
		return err
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", name)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (ws workspace) save(name string, write func(io.Writer, *check.Result) error, result *check.Result) error {
	return ws.create(name, func() error {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		return writeFile(name, 0o644, func(w io.Writer) error { return write(w, result) })
	})
}

// create lets a function make a file or folder, and then hands it, with any new folder above it, to the workspace's owner.
// Otherwise later steps could not read all of it, nor a self-hosted runner clean up.
func (ws workspace) create(name string, produce func() error) error {
	name = ws.relative(name)
	if temp := os.Getenv("RUNNER_TEMP"); !filepath.IsLocal(name) && (temp == "" || !strings.HasPrefix(name, temp+"/")) {
		return produce()
	}
	top := name
	for parent := filepath.Dir(top); parent != top; top, parent = parent, filepath.Dir(parent) {
		if _, err := os.Lstat(parent); err == nil {
			break
		}
	}
	user, group := atomicfile.Owner(ws.info)
	defer filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error { //nolint:errcheck // the function returns none
		_ = os.Lchown(path, user, group) // only root may
		return nil
	})
	return produce()
}
