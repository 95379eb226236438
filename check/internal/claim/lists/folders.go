package lists

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// grownFolders returns the folders to which the change adds entries, once for each sort: folders, or files with one extension.
func grownFolders(w *claim.World) []*growth {
	type key struct{ folder, sort string }
	grown, seen := map[key]*growth{}, map[string]bool{}
	for _, file := range w.Change.Diff() {
		top := newEntry(w, file.NewPath)
		isRenamed := file.OldPath != "" && tree.Within(file.OldPath, tree.Parent(top)) && !w.Exists(entryBelow(tree.Parent(top), file.OldPath))
		if top == "" || seen[top] || isRenamed || !isMember(top) {
			continue
		}
		seen[top] = true
		k := key{tree.Parent(top), sortOf(w, top)}
		if grown[k] == nil {
			grown[k] = &growth{place: "what is in " + folderName(k.folder), subject: k.folder + "/", members: membersOf(w, k.folder, k.sort)}
		}
		grown[k].added = append(grown[k].added, path.Base(top))
	}
	all := slices.SortedFunc(maps.Values(grown), func(a, b *growth) int { return strings.Compare(a.subject+a.added[0], b.subject+b.added[0]) })
	return slices.DeleteFunc(all, func(g *growth) bool { return len(g.members) < fewestMembers })
}

func folderName(folder string) string {
	if folder == "" {
		return "the root"
	}
	return "`" + folder + "/`"
}

// newEntry returns the topmost part of a path that the base lacks, or "".
func newEntry(w *claim.World, file string) (top string) {
	for p := file; p != "" && w.Base.Tree.Stat(p) == tree.Missing; p = tree.Parent(p) {
		top = p
	}
	return top
}

// entryBelow returns the entry of a folder that holds a path.
func entryBelow(folder, p string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(p[len(folder):], "/"), "/")
	return tree.Join(folder, name)
}

func sortOf(w *claim.World, p string) string {
	if w.Tree.Stat(p) == tree.Dir {
		return "/"
	}
	return path.Ext(p)
}

// unlisted are the entries that a list leaves out without being incomplete.
const unlisted vocab.Words = " index mod __init__ main lib readme claude agents license types utils "

func isMember(p string) bool {
	name := path.Base(p)
	isTestAmongCode := tree.IsTest(name) && !tree.IsTest(tree.Parent(p))
	return name[0] != '.' && name[0] != '_' && !unlisted.Has(strings.ToLower(stemOf(name))) && !isTestAmongCode
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func membersOf(w *claim.World, folder, sort string) []string {
	return slices.DeleteFunc(w.Base.Tree.List(folder), func(name string) bool {
		p := tree.Join(folder, name)
		return !isMember(p) || !w.Exists(p) || sortOf(w, p) != sort
	})
}
