package tree

import (
	"path"
	"path/filepath"
	"strings"
)

// IsAbs reports whether a path of a tree lies beyond the repository.
func IsAbs(p string) bool { return strings.HasPrefix(p, "/") || filepath.IsAbs(p) }

// Join joins and cleans paths; the root is "".
func Join(parts ...string) string {
	if p := path.Join(parts...); p != "." {
		return p
	}
	return ""
}

// Parent returns the folder that holds a path; the root is "".
func Parent(p string) string {
	if dir := path.Dir(p); dir != "." {
		return dir
	}
	return ""
}

// Within reports whether p is dir or lies below it.
func Within(p, dir string) bool {
	if dir == "" {
		return !IsAbs(p)
	}
	return strings.HasPrefix(p, dir) && (len(p) == len(dir) || p[len(dir)] == '/' || dir == "/")
}

// Relative returns the way from the folder dir to p.
func Relative(dir, p string) string {
	way, err := filepath.Rel(filepath.FromSlash(path.Join("/", dir)), filepath.FromSlash(path.Join("/", p)))
	if err != nil {
		return p
	}
	return filepath.ToSlash(way)
}
