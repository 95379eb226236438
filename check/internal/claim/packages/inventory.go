// Package packages finds what a repository's manifests declare, or once declared, by the names that people call it, and judges stated versions.
package packages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Item is a declaration and the manifest that holds it.
type Item struct {
	toolchain.Entry
	// Folder is the one whose code the manifest is for.
	File, Folder string
	// Until is set on an item of Earlier: a step of history before which the manifest held it.
	Until *tree.Step
}

// Inventory is what some manifests declare.
type Inventory struct {
	byKey map[string][]Item
	// roles notes the keys of the project's own packages and of MCP servers.
	roles map[keyInRole]bool
	// damaged says why a manifest could not be read or parsed.
	damaged map[string]error
	places  lazy.Map[string, places]
}

type keyInRole struct {
	key  string
	role toolchain.Role
}

// places holds the positions of a key's items: under their own folders, and under each folder above those.
type places struct{ in, below map[string][]int }

func newInventory() *Inventory {
	return &Inventory{byKey: map[string][]Item{}, roles: map[keyInRole]bool{}, damaged: map[string]error{}}
}

func (inv *Inventory) add(w *claim.World, item Item) {
	item.Folder = folderOf(item.File)
	for _, key := range keysIn(w, item.Entry) {
		inv.byKey[key] = append(inv.byKey[key], item)
		if item.Role == toolchain.Own || item.Role == toolchain.Server {
			inv.roles[keyInRole{key, item.Role}] = true
		}
	}
}

// knownKeys spares work, since a monorepo and a manifest's history repeat most entries.
var knownKeys = claim.OnceEach(func(_ *claim.World, e toolchain.Entry) []string { return keysOf(e) })

func keysIn(w *claim.World, e toolchain.Entry) []string {
	if e.Role != toolchain.Own {
		e.Version = ""
	}
	return knownKeys(w.Oldest(), e)
}

func read(w *claim.World, files []string) *Inventory {
	files = slices.SortedFunc(slices.Values(files), TopFirst)
	inv, manifests := newInventory(), make([]parsed, len(files))
	w.Tree.Repo().Each(len(files), func(i int) {
		raw, err := w.Tree.Read(files[i])
		manifests[i] = parse(w.Oldest(), manifestText{files[i], textfile.Source(raw)})
		manifests[i].err = cmp.Or(err, manifests[i].err)
	})
	for i, file := range files {
		inv.damaged[file] = manifests[i].err
		for _, entry := range manifests[i].entries {
			inv.add(w, Item{Entry: entry, File: file})
		}
	}
	return inv
}

type (
	manifestText struct{ file, text string }
	parsed       struct {
		entries []toolchain.Entry
		err     error
	}
)

// parse reads each text of a manifest once, for both sides of a change and for history.
var parse = claim.OnceEach(func(_ *claim.World, manifest manifestText) (p parsed) {
	p.entries, p.err = toolchain.Declared(manifest.file, manifest.text)
	return p
})

// entriesIn returns what some text of a manifest declares. A damaged one shows nothing.
func entriesIn(w *claim.World, file, text string) []toolchain.Entry {
	return parse(w.Oldest(), manifestText{file, text}).entries
}

// Now returns what a world's manifests declare.
var Now = claim.Once(func(w *claim.World) *Inventory { return read(w, manifestsOf(w)) })

var manifestsOf = claim.Once(func(w *claim.World) (files []string) {
	for file, kind := range w.Tree.Files("") {
		if kind == tree.File && isProjectManifest(file) {
			files = append(files, file)
		}
	}
	return files
})

// BeforeChange returns what the manifests that the change edits or removes declared at the base. Without a base it is empty.
// A sample may keep a statement true, but its changes make none false.
var BeforeChange = claim.Once(func(w *claim.World) *Inventory {
	if w.Base == nil {
		return &Inventory{}
	}
	var edited []string
	for _, file := range w.Change.Diff() {
		if isProjectManifest(file.OldPath) && !tree.IsSample(file.OldPath) {
			edited = append(edited, file.OldPath)
		}
	}
	return read(w.Base, edited)
})

func isProjectManifest(file string) bool {
	return toolchain.IsManifest(file) && !tree.IsVendored(file) && !tree.IsFixture(file) && !tree.IsArchived(file)
}

// folderOf returns the folder whose code a manifest is for.
func folderOf(manifest string) string {
	folder := tree.Parent(manifest)
	for _, holder := range []string{"gradle/wrapper", "gradle", "requirements", ".claude-plugin", ".config"} {
		if rest, ends := strings.CutSuffix(folder, holder); ends && (rest == "" || strings.HasSuffix(rest, "/")) {
			return strings.TrimSuffix(rest, "/")
		}
	}
	return folder
}

// Home returns the folder that a page speaks of.
func Home(on *claim.Page) string {
	if tree.IsAbs(on.Doc.Home) {
		return ""
	}
	return on.Doc.Home
}

// TopFirst orders paths by their depth, and then by name.
func TopFirst(a, b string) int {
	return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
}

// IsEmpty reports whether nothing is declared.
func (inv *Inventory) IsEmpty() bool { return len(inv.byKey) == 0 }

// Named returns the items that go by a Key. The caller must not change the list.
func (inv *Inventory) Named(key string) []Item { return inv.byKey[key] }

// Near returns the items of a key in the manifests above or below a page's folder, those nearest to the top first.
func (inv *Inventory) Near(on *claim.Page, key string) (near []Item) {
	home, items := Home(on), inv.byKey[key]
	if home == "" || len(items) == 0 {
		return slices.Clone(items)
	}
	where := inv.places.Get(key, func() places { return placesOf(items) })
	positions := slices.Concat(where.below[home], where.in[home])
	for above := home; above != ""; {
		above = tree.Parent(above)
		positions = append(positions, where.in[above]...)
	}
	slices.Sort(positions)
	for _, i := range positions {
		near = append(near, items[i])
	}
	return near
}

func placesOf(items []Item) places {
	where := places{map[string][]int{}, map[string][]int{}}
	for i, item := range items {
		where.in[item.Folder] = append(where.in[item.Folder], i)
		for above := tree.Parent(item.Folder); above != ""; above = tree.Parent(above) {
			where.below[above] = append(where.below[above], i)
		}
	}
	return where
}

// Has reports whether one of the project's own packages, or an MCP server, goes by a Key.
func (inv *Inventory) Has(key string, role toolchain.Role) bool {
	return inv.roles[keyInRole{key, role}]
}

// Damage returns why a manifest that is there could not be read, or nil.
func (inv *Inventory) Damage(file string) error { return inv.damaged[file] }
