package tree

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// maxLinks is where Linux gives up too.
const maxLinks = 40

// Resolve follows the links in a path, which may hold ".." or be absolute, and returns the real path and its kind.
// For Missing the path is where the target would be.
func (t *Tree) Resolve(p string) (string, Kind) {
	if t.isDirect(p) {
		if kind := t.listed(p); kind != Missing || !t.unlisted {
			return p, kind
		}
	}
	at, rest := t.startOf("", p)
	kind := Dir
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		if name == "" || name == "." {
			continue
		}
		if kind == Submodule {
			return Join(at, name, rest), Submodule
		}
		if kind != Dir {
			return Join(at, name, rest), Missing
		}
		next := t.step(at, name)
		switch kind = t.Stat(next); kind {
		case Outside:
			return Join(next, rest), Outside
		case Symlink:
			if links++; links > maxLinks {
				return next, Loop
			}
			target, err := t.Link(next)
			if err != nil {
				return next, Special
			}
			at, rest = t.startOf(at, target+"/"+rest)
			kind = Dir
		default:
			at = next
		}
	}
	if IsAbs(at) && !t.repo.options.Outside {
		return at, Outside
	}
	return at, kind
}

// isDirect reports whether a path is clean, and neither a link nor a submodule lies on its way. Nearly all are, and need no walk.
func (l *listing) isDirect(p string) bool {
	l.detours.once.Do(func() {
		l.detours.paths = map[string]bool{}
		for _, e := range l.entries {
			if e.kind != File {
				l.detours.paths[e.path] = true
			}
		}
	})
	isClean := fs.ValidPath(p) && p != "." && !IsAbs(p)
	return isClean && (len(l.detours.paths) == 0 || !anyLevel(p, false, func(p string, _ bool) bool { return l.detours.paths[p] }))
}

// startOf returns the folder that a walk along p starts from, and the rest of the way.
func (t *Tree) startOf(dir, p string) (at, rest string) {
	if !IsAbs(p) {
		return dir, p
	}
	// Without leave to look outside, an absolute path is foreign even where it happens to lead back in: a commit knows no root.
	if inside := t.Rel(p); !IsAbs(inside) && t.repo.options.Outside {
		return "", inside
	}
	top := filepath.ToSlash(filepath.VolumeName(p)) + "/"
	return top, p[len(top):]
}

func (t *Tree) step(at, name string) string {
	if IsAbs(at) || at == "" && name == ".." {
		next := path.Join(filepath.ToSlash(t.Abs(at)), name)
		if t.repo.options.Outside {
			return t.Rel(next)
		}
		return next
	}
	if name == ".." || at == "" {
		return Join(at, name)
	}
	return at + "/" + name
}

// Link returns what a symlink points to, as written.
func (t *Tree) Link(p string) (string, error) {
	if e := t.find(p); e != nil && !e.onDisk {
		target, err := t.repo.object(e.id, nil)
		return string(target), err
	}
	target, err := os.Readlink(t.Abs(p))
	if err != nil && t.Tracked(p) {
		// Where git may not make links, it writes the target into a plain file.
		content, err := readRegular(t.Abs(p))
		return string(content), err
	}
	return filepath.ToSlash(target), withoutPath(err)
}
