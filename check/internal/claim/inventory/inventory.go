// Package inventory finds what a repository's manifests declare, or once declared, by the names that people call it.
package inventory

import (
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Item is a declaration and the manifest that holds it.
type Item struct {
	toolchain.Entry
	File string
	// Until is set on an item of Earlier: a step of history before which the manifest held it.
	Until *tree.Step
}

// Inventory is what some manifests declare.
type Inventory struct {
	byFile map[string][]toolchain.Entry
	byKey  map[string][]Item
	// damaged holds the manifests that could not be read or parsed.
	damaged map[string]bool
}

func newInventory() *Inventory {
	return &Inventory{byFile: map[string][]toolchain.Entry{}, byKey: map[string][]Item{}, damaged: map[string]bool{}}
}

func (inv *Inventory) add(w *claim.World, item Item) {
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
	for _, file := range files {
		raw, err := w.Tree.Read(file)
		if err == nil {
			inv.byFile[file], err = parse(w, file, textfile.Source(raw))
		}
		inv.damaged[file] = err != nil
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
var BeforeChange = claim.Once(func(w *claim.World) *Inventory {
	if w.Base == nil {
		return &Inventory{}
	}
	var edited []string
	for _, file := range w.Change.Diff() {
		if isProjectManifest(file.OldPath) && !isSample(file.OldPath) {
			edited = append(edited, file.OldPath)
		}
	}
	return read(w.Base, edited)
})

const (
	foreignFolders vocab.Words = " node_modules vendor third_party third-party Pods .venv venv fixtures fixture __fixtures__ testdata test-fixtures "
	sampleFolders  vocab.Words = " example examples sample samples template templates demo demos playground benchmarks skills "
)

// IsForeign reports whether a file is someone else's code, test data or archived, and so says nothing of what the project uses.
func IsForeign(file string) bool {
	return foreignFolders.NamePartOf(file) || vocab.InArchive(file)
}

func isProjectManifest(file string) bool { return toolchain.IsManifest(file) && !IsForeign(file) }

// isSample is true for a manifest that may keep a statement true, but whose changes make none false.
func isSample(file string) bool {
	return sampleFolders.NamePartOf(file)
}

// IsEmpty reports whether nothing is declared.
func (inv *Inventory) IsEmpty() bool { return len(inv.byKey) == 0 }

// Named returns the items that go by a Key. The caller must not change the list.
func (inv *Inventory) Named(key string) []Item { return inv.byKey[key] }

// In returns what one manifest declares.
func (inv *Inventory) In(file string) []toolchain.Entry { return inv.byFile[file] }

// IsDamaged reports whether a manifest is there but could not be read.
func (inv *Inventory) IsDamaged(file string) bool { return inv.damaged[file] }
