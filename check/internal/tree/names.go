package tree

import (
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/claudevet/claudevet/internal/lazy"
)

// nameIndex finds files and folders by their last name, whatever its case or Unicode form.
type nameIndex struct {
	once  sync.Once
	paths map[string][]string
	// endings remembers the answers of Ending, since a monorepo has many files of one name and many references to them.
	endings lazy.Map[string, []string]
}

// Named returns the files and folders whose last name is name, apart from case and Unicode form. The caller must not change the list.
func (t *Tree) Named(name string) []string {
	t.names.once.Do(func() {
		t.names.paths = make(map[string][]string, len(t.entries))
		previous := ""
		for _, e := range t.entries {
			// Entries are sorted, so a folder is new exactly when the previous entry lies outside it.
			for p := e.path; p != "" && !Within(previous, p); {
				slash := strings.LastIndexByte(p, '/')
				key := Fold(p[slash+1:])
				t.names.paths[key] = append(t.names.paths[key], p)
				p = p[:max(slash, 0)]
			}
			previous = e.path
		}
	})
	return t.names.paths[Fold(name)]
}

// Ending returns, in order, the files and folders whose path ends in the given names. The caller must not change the list.
func (t *Tree) Ending(end string) []string {
	return t.names.endings.Get(end, func() []string {
		paths := slices.DeleteFunc(slices.Clone(t.Named(path.Base(end))), func(p string) bool { return !EndsWith(p, end) })
		slices.Sort(paths)
		return paths
	})
}

// EndsWith reports whether the last names of a path are the given ones, which are in Unicode form C.
func EndsWith(p, end string) bool {
	p = Composed(p)
	return strings.HasSuffix(p, end) && (len(p) == len(end) || p[len(p)-len(end)-1] == '/')
}

// OtherCase returns the existing path that differs from p only in case or Unicode form, or "".
func (t *Tree) OtherCase(p string) string {
	folded := Fold(p)
	for _, other := range t.Named(p[strings.LastIndexByte(p, '/')+1:]) {
		if other != p && Fold(other) == folded {
			return other
		}
	}
	return ""
}

// Fold maps the spellings of a name that some disk takes for equal to one.
func Fold(name string) string { return strings.ToLower(Composed(name)) }

// Composed returns a name in Unicode form C; macOS tools often store form D.
func Composed(name string) string { return norm.NFC.String(name) }
