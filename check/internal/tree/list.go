package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

var errTooManyFiles = fmt.Errorf("there are more than %d files; check a smaller folder", MaxFiles)

// WorkTree lists tracked and untracked files, and the ignored ones that the layout names.
func (r *Repo) WorkTree() (*Tree, error) {
	if r.Bare {
		return nil, fmt.Errorf("%s has no work tree; name a commit with --head", r.Root)
	}
	list := r.listFolder
	switch {
	case r.checkout != nil:
		list, r.checkout = r.checkout, nil
	case r.HasGit:
		list = r.listCheckout
	}
	entries, err := list()
	if err != nil {
		return nil, err
	}
	t, err := r.newTree("", r.overlaid(entries))
	if err == nil {
		t.workTree, t.ignored = t.listing, sync.OnceValues(t.findIgnored)
	}
	return t, err
}

// At lists a commit.
func (r *Repo) At(commit string) (*Tree, error) {
	if entries, known := r.listed[commit]; known {
		return &Tree{listing: &listing{repo: r, commit: commit, entries: slices.Clip(entries)}}, nil
	}
	out, err := r.git("ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil && r.isPartial() && r.ctx.Err() == nil {
		return nil, errLacksFilesOf(commit)
	}
	if err != nil {
		return nil, err
	}
	entries := make([]entry, 0, strings.Count(out, "\x00"))
	for record := range strings.SplitSeq(out, "\x00") {
		if about, p, ok := strings.Cut(record, "\t"); ok {
			entries = append(entries, entry{path: p, id: about[strings.LastIndexByte(about, ' ')+1:], kind: kindOfGitMode(about), executable: strings.HasPrefix(about, executableMode)})
		}
	}
	return r.newTree(commit, entries)
}

// Beside returns a commit's tree as the base of head. A work tree's ignored files are added, so that they count on both sides.
func (t *Tree) Beside(head *Tree) (*Tree, error) {
	if head.workTree == nil {
		return t, nil
	}
	isIgnored, err := head.ignored()
	if err != nil {
		return nil, err
	}
	var ignored []entry
	for p := range isIgnored {
		if e := head.find(p); e != nil && t.listed(p) == Missing {
			ignored = append(ignored, *e)
		}
	}
	if len(ignored) > 0 {
		if t, err = t.repo.newTree(t.commit, append(t.entries, ignored...)); err != nil {
			return nil, err
		}
	}
	t.workTree = head.workTree
	return t, nil
}

func (r *Repo) newTree(commit string, entries []entry) (*Tree, error) {
	if len(entries) > MaxFiles {
		return nil, errTooManyFiles
	}
	return &Tree{listing: &listing{repo: r, commit: commit, entries: sortedByPath(entries)}}, nil
}

// IsKeptOutOfGit reports whether a file of a work tree is one that git ignores, by any of the clone's and the user's rules.
// Where git cannot tell, every untracked file is.
func (t *Tree) IsKeptOutOfGit(p string) bool {
	if t.commit != "" || !t.repo.HasGit || IsAbs(p) || t.Tracked(p) {
		return false
	}
	ignored, err := t.ignored()
	return err != nil || t.find(p) == nil || ignored[p]
}

// findIgnored returns the listed files that git ignores, which are those that the layout names.
func (t *Tree) findIgnored() (map[string]bool, error) {
	var untracked []string
	for _, e := range t.entries {
		if e.id == "" {
			untracked = append(untracked, e.path)
		}
	}
	return t.repo.ignoredAmong(untracked)
}

// ignoredAmong returns those of some paths that git's rules cover, tracked or not.
func (r *Repo) ignoredAmong(paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// The leading dot keeps a name that starts with a colon from being read as a pathspec's magic.
	out, err := r.gitWithInput("./"+strings.Join(paths, "\x00./")+"\x00", "check-ignore", "--no-index", "-z", "--stdin")
	if isNone := exitCode(err) == 1; isNone {
		return nil, nil
	}
	ignored := map[string]bool{}
	for p := range strings.SplitSeq(out, "\x00") {
		ignored[strings.TrimPrefix(p, "./")] = true
	}
	return ignored, err
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return -1
}

func kindOfGitMode(mode string) Kind {
	switch {
	case strings.HasPrefix(mode, "12"):
		return Symlink
	case strings.HasPrefix(mode, "16"):
		return Submodule
	case strings.HasPrefix(mode, "04"):
		return Dir
	}
	return File
}

// listFolder walks a folder that git does not know, obeying its .gitignore files all the same.
func (r *Repo) listFolder() ([]entry, error) {
	var entries []entry
	var ignores ignoreCache
	overrides := ParsePatterns(append([]string{"node_modules", ".git"}, r.options.Layout.Unignored...))
	read := func(p string) ([]byte, error) { return readRegular(filepath.Join(r.Root, p)) }
	err := filepath.WalkDir(r.Root, func(abs string, found fs.DirEntry, err error) error {
		if abs == r.Root {
			return err
		}
		p := filepath.ToSlash(strings.TrimPrefix(abs[len(r.Root):], string(filepath.Separator)))
		ignored, decided := overrides.decide(p, found.IsDir())
		if !decided {
			ignored = ignores.covers(p, found.IsDir(), read)
		}
		switch {
		case r.ctx.Err() != nil:
			return r.ctx.Err()
		case len(entries) > MaxFiles:
			return errTooManyFiles
		case ignored && found.IsDir():
			return filepath.SkipDir
		case err != nil:
			return fmt.Errorf("cannot list %s: %w", p, withoutPath(err))
		case !ignored && !found.IsDir():
			entries = append(entries, entry{path: p, kind: kindOfMode(found.Type()), onDisk: true})
		}
		return nil
	})
	return entries, err
}

const executableMode = "100755"

// LacksExecuteBit reports whether a file, given by its real path, is known not to be executable in git, or would not be once added.
func (t *Tree) LacksExecuteBit(p string) bool {
	e := t.find(p)
	if e == nil || e.kind != File {
		return false
	}
	if !e.onDisk {
		return !e.executable
	}
	info, err := os.Lstat(t.Abs(p))
	setOnDisk := err != nil || info.Mode()&0o100 != 0 || slices.Contains(t.repo.options.Executable, p)
	if e.id != "" && setOnDisk == e.executable || t.repo.isOn("core.fileMode", runtime.GOOS != "windows") {
		return !setOnDisk
	}
	return e.id != "" && !e.executable
}

// isOn reads one of git's settings, once.
func (r *Repo) isOn(setting string, byDefault bool) bool {
	return r.settings.Get(setting, func() bool {
		value := r.answer("config", "--type=bool", setting)
		return value == "true" || value == "" && byDefault
	})
}
