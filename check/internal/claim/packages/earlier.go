package packages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Update bots give a manifest thousands of versions, so history is sampled. These limits keep it to about 150 files, or 50 ms.
const (
	mostManifests = 48
	// mostSamples is for the manifest nearest to the top. The n-th gets an n-th of it, and at least fewestSamples.
	mostSamples   = 24
	fewestSamples = 2
)

// Earlier returns the names that manifests declared before the base, or without one before now. It is empty in a clone without old files.
func Earlier(w *claim.World) *Inventory { return earlierThan(w.Oldest()) }

var earlierThan = claim.Once(func(w *claim.World) *Inventory {
	inv := newInventory()
	if len(manifestsOf(w)) == 0 || !w.History().HasOldFiles() {
		return inv
	}
	var versions []tree.Version
	for rank, file := range editedManifests(w.History()) {
		versions = append(versions, sample(w.History().Versions(file), max(mostSamples/(rank+1), fewestSamples))...)
	}
	texts, seen := make([]string, len(versions)), map[Item]bool{}
	w.History().ReadEach(versions, func(i int, content []byte) bool {
		texts[i] = textfile.Source(content)
		return true
	})
	for i, text := range texts {
		if text == "" {
			text = w.TextOf(versions[i]).Source // this notes what the clone lacks, or has it fetched
		}
		for _, entry := range entriesIn(w, versions[i].Path, text) {
			entry.Version = ""
			if item := (Item{Entry: entry, File: versions[i].Path}); !seen[item] {
				seen[item] = true
				item.Until = versions[i].Until
				inv.add(w, item)
			}
		}
	}
	return inv
})

// editedManifests returns those that have earlier versions, the nearest to the top first.
func editedManifests(history *tree.History) (files []string) {
	for file, versions := range history.ChangedPaths() {
		if isProjectManifest(file) && !tree.IsSample(file) && !strings.HasSuffix(file, ".lock") && slices.ContainsFunc(versions, tree.Version.Exists) {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, TopFirst)
	return files[:min(len(files), mostManifests)]
}

// sample returns at most n of the versions that exist, evenly spread and with the oldest among them.
func sample(versions []tree.Version, n int) []tree.Version {
	versions = slices.DeleteFunc(slices.Clone(versions), func(v tree.Version) bool { return !v.Exists() })
	if len(versions) <= n {
		return versions
	}
	picked := make([]tree.Version, n)
	for i := range picked {
		picked[i] = versions[(i+1)*len(versions)/n-1]
	}
	return picked
}

// itemsIn returns the items of a key that some text of a manifest holds.
func itemsIn(w *claim.World, file string, text *claim.Text, key string) []Item {
	return slices.Clone(inventoryOf(text, manifestIn{w.Oldest(), file}).Named(key))
}

type manifestIn struct {
	world *claim.World
	file  string
}

var inventoryOf = claim.OnceEach(func(text *claim.Text, at manifestIn) *Inventory {
	inv := newInventory()
	for _, entry := range entriesIn(at.world, at.file, text.Source) {
		inv.add(at.world, Item{Entry: entry, File: at.file})
	}
	return inv
})

// Removal returns the step that took an item of Earlier out of its manifest, or nil.
func Removal(w *claim.World, item Item) *tree.Step {
	return w.StepThatEnded(&tree.Step{Age: item.Until.Age + 1}, item.File, func(text *claim.Text) bool {
		return slices.ContainsFunc(itemsIn(w, item.File, text, Key(item.Name)), func(e Item) bool { return e.Name == item.Name && e.Role == item.Role })
	})
}

// Arrivals returns the names, in the role of a lost item, that its manifest gained as it lost that, and that are still declared.
func Arrivals(w *claim.World, lost Item, loss *claim.Loss) []string {
	return arrivalsBy(w, manifestEdit{lost.File, cmp.Or(loss.MovedTo(), lost.File), loss.Step, lost.Role})
}

type manifestEdit struct {
	from, to string
	step     *tree.Step
	role     toolchain.Role
}

var arrivalsBy = claim.OnceEach(func(w *claim.World, edit manifestEdit) (names []string) {
	had := map[string]bool{}
	for _, entry := range entriesIn(w, edit.from, w.TextBefore(edit.step, edit.from).Source) {
		had[entry.Name] = true
	}
	for _, entry := range entriesIn(w, edit.to, w.TextAfter(edit.step, edit.to).Source) {
		if entry.Role == edit.role && !had[entry.Name] && len(Now(w).Named(Key(entry.Name))) > 0 {
			names = append(names, entry.Name)
		}
	}
	return slices.Compact(names)
})
