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
	byFile map[string][]toolchain.Entry
	byKey  map[string][]Item
	// damaged says why a manifest could not be read or parsed.
	damaged map[string]error
}

func newInventory() *Inventory {
	return &Inventory{byFile: map[string][]toolchain.Entry{}, byKey: map[string][]Item{}, damaged: map[string]error{}}
}

func (inv *Inventory) add(w *claim.World, item Item) {
	item.Folder = folderOf(item.File)
	for _, key := range keysIn(w, item.Entry) {
		inv.byKey[key] = append(inv.byKey[key], item)
	}
}

// knownKeys spares work, since a monorepo and a manifest's history repeat most entries.
var knownKeys = claim.Once(func(*claim.World) *lazy.Map[toolchain.Entry, []string] { return &lazy.Map[toolchain.Entry, []string]{} })

func keysIn(w *claim.World, e toolchain.Entry) []string {
	if e.Role != toolchain.Own {
		e.Version = ""
	}
	return knownKeys(w.Oldest()).Get(e, func() []string { return keysOf(e) })
}

func read(w *claim.World, files []string) *Inventory {
	inv := newInventory()
	for _, file := range slices.SortedFunc(slices.Values(files), topFirst) {
		raw, err := w.Tree.Read(file)
		if err == nil {
			inv.byFile[file], err = parse(w, file, textfile.Source(raw))
		}
		inv.damaged[file] = err
		for _, entry := range inv.byFile[file] {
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

var parsedIn = claim.Once(func(*claim.World) *lazy.Map[manifestText, parsed] { return &lazy.Map[manifestText, parsed]{} })

// parse reads each text of a manifest once, for both sides of a change and for history.
func parse(w *claim.World, file, text string) ([]toolchain.Entry, error) {
	p := parsedIn(w.Oldest()).Get(manifestText{file, text}, func() (p parsed) {
		p.entries, p.err = toolchain.Declared(file, text)
		return p
	})
	return p.entries, p.err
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

func topFirst(a, b string) int {
	return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
}

// IsEmpty reports whether nothing is declared.
func (inv *Inventory) IsEmpty() bool { return len(inv.byKey) == 0 }

// Named returns the items that go by a Key. The caller must not change the list.
func (inv *Inventory) Named(key string) []Item { return inv.byKey[key] }

// Near returns the items of a key in the manifests above or below a page's folder, those nearest to the top first.
func (inv *Inventory) Near(on *claim.Page, key string) (near []Item) {
	home := Home(on)
	for _, item := range inv.byKey[key] {
		if tree.Within(item.Folder, home) || tree.Within(home, item.Folder) {
			near = append(near, item)
		}
	}
	return near
}

// HasOwn reports whether one of the project's own packages has a name.
func (inv *Inventory) HasOwn(name string) bool {
	return slices.ContainsFunc(inv.byKey[Key(name)], func(item Item) bool { return item.Role == toolchain.Own })
}

// Damage returns why a manifest that is there could not be read, or nil.
func (inv *Inventory) Damage(file string) error { return inv.damaged[file] }
