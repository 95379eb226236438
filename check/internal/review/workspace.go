package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

const (
	// outsideFolder holds the copies of audited files that lie outside the repository.
	outsideFolder = "_outside_"
	// standIn keeps a file's name in the copy, so that nobody calls a reference to it stale.
	standIn = "(This file exists. Its content is left out of this copy.)\n"
)

// workspace is scratch space. Claude Code reads nothing beyond its working directory, so what is not copied there stays private.
type workspace string

// newWorkspace names the folder by its real path, as reviewers will when they cite files.
func newWorkspace() (workspace, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if temp, err = filepath.EvalSymlinks(temp); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(temp, "claudevet-review-")
	return workspace(dir), err
}

// dirFor keeps the reviewers of the user's files away from the repository.
func (w workspace) dirFor(ofUser bool) string {
	if ofUser {
		return w.folder("user")
	}
	return w.folder("repository")
}

func (w workspace) folder(name string) string { return filepath.Join(string(w), name) }

// nameInCopy is the path by which a reviewer knows a file.
func nameInCopy(p string) string {
	if tree.IsAbs(p) {
		return path.Join(outsideFolder, strings.Replace(p, ":/", "/", 1))
	}
	return p
}

// copied reports whether a file of the repository goes into the copy although it is not audited.
func copied(t *tree.Tree, p string) bool {
	inGitFolder := slices.Contains(strings.Split(strings.ToLower(p), "/"), ".git")
	return (t.Tracked(p) || !t.Repo().HasGit && t.Stat(p) != tree.Missing) && filepath.IsLocal(p) && !inGitFolder
}

// shareable returns what reviewers see of a file that is not audited, with its secrets masked, and "" where they see none.
func shareable(t *tree.Tree, p string) string {
	if !copied(t, p) || t.Stat(p) != tree.File {
		return ""
	}
	if secret.IsFile(p) {
		return standIn
	}
	content, err := t.Read(p)
	if err != nil || bytes.IndexByte(content, 0) >= 0 {
		return standIn
	}
	return secret.MaskFile(p, string(content))
}

// fill copies what a job's reviewer may read. No file is executable, and no link leads out.
func (w workspace) fill(ctx context.Context, s *Subject, ofUser bool) error {
	if err := os.Mkdir(w.dirFor(ofUser), 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(w.dirFor(ofUser))
	if err != nil {
		return err
	}
	defer root.Close()
	c := &copier{root: root}
	if !ofUser {
		if err := c.copyTree(ctx, s.Tree); err != nil {
			return err
		}
	}
	for _, doc := range s.Documents {
		if reviewable(doc) && (doc.User || !ofUser) {
			if err := c.write(nameInCopy(doc.Path), secret.MaskFile(doc.Path, doc.Text.Source)); err != nil {
				return err
			}
		}
	}
	if !ofUser {
		c.copyLinks(s.Tree)
	}
	return nil
}

type copier struct {
	root    *os.Root
	lastDir string
}

func (c *copier) copyTree(ctx context.Context, t *tree.Tree) error {
	for p, kind := range t.Files("") {
		var err error
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !copied(t, p):
		case kind == tree.File:
			err = c.write(p, shareable(t, p))
		case kind == tree.Submodule:
			err = c.write(p+"/SUBMODULE", "(This folder is a submodule. Its files are left out of this copy.)\n")
		}
		// On a disk that ignores case, a file can be in the way of a folder.
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// copyLinks comes last, so that nothing is written through a link. A link that cannot be made only leaves a claim unchecked.
func (c *copier) copyLinks(t *tree.Tree) {
	for p, kind := range t.Files("") {
		if kind != tree.Symlink || !copied(t, p) {
			continue
		}
		if target, kind := t.Resolve(p); (kind == tree.File || kind == tree.Dir) && !tree.IsAbs(target) {
			_ = c.root.MkdirAll(path.Dir(p), 0o700)
			_ = c.root.Symlink(tree.Relative(tree.Parent(p), target), p)
		} else {
			_ = c.write(p, standIn)
		}
	}
}

func (c *copier) write(p, content string) (err error) {
	if dir := path.Dir(p); dir != c.lastDir {
		c.lastDir, err = dir, c.root.MkdirAll(dir, 0o700)
	}
	if err == nil {
		err = c.root.WriteFile(p, []byte(content), 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot copy %s: %w", p, err)
	}
	return nil
}
