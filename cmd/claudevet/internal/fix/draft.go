package fix

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/internal/edit"
)

// draft is what the fixes so far come to, from the files on disk.
type draft struct {
	// changes are kept under the path that a file has now, or had when it was removed.
	changes map[string]edit.Change
	// executable holds the files that get their execute bit.
	executable []string
}

func newDraft() *draft { return &draft{changes: map[string]edit.Change{}} }

// with returns the draft that further changes make of this one.
func (d *draft) with(changes []edit.Change) *draft {
	next := &draft{changes: maps.Clone(d.changes), executable: slices.Clone(d.executable)}
	for _, c := range changes {
		if c.Bit == edit.SetBit {
			next.executable = append(next.executable, c.To)
			continue
		}
		last := cmp.Or(c.To, c.From)
		if earlier, changed := next.changes[c.From]; changed {
			delete(next.changes, c.From)
			c.From, c.Before = earlier.From, earlier.Before
		}
		if c.From != c.To || c.To != "" && !bytes.Equal(c.Before, c.After) {
			next.changes[last] = c
		}
	}
	return next
}

func (d *draft) overlay() map[string][]byte {
	overlay := map[string][]byte{}
	for _, c := range d.changes {
		if c.From != "" && c.From != c.To {
			overlay[c.From] = nil
		}
		if c.To != "" {
			overlay[c.To] = append([]byte{}, c.After...) // an empty file is not nil
		}
	}
	return overlay
}

// places returns a function that says where the draft leaves a file.
func (d *draft) places() func(path string) string {
	movedTo := map[string]string{}
	for _, c := range d.changes {
		if c.Moves() {
			movedTo[c.From] = c.To
		}
	}
	return func(path string) string { return cmp.Or(movedTo[path], path) }
}

// ties returns a function that gives one name to all files that fixes change together.
func ties(fixes []Fix) func(path string) string {
	parent := map[string]string{}
	leader := func(path string) string {
		for parent[path] != "" {
			path = parent[path]
		}
		return path
	}
	for _, fix := range fixes {
		edits := editsOf(fix)
		for _, e := range edits {
			for _, path := range []string{e.File, cmp.Or(e.To, e.File)} {
				if a, b := leader(path), leader(edits[0].File); a != b {
					parent[max(a, b)] = min(a, b)
				}
			}
		}
	}
	return leader
}

// groups parts the changes so that no fix has files in two parts.
func (d *draft) groups(fixes []Fix) [][]edit.Change {
	leader := ties(fixes)
	var groups [][]edit.Change
	at := map[string]int{}
	add := func(path string, c edit.Change) {
		name := leader(path)
		if _, seen := at[name]; !seen {
			at[name], groups = len(groups), append(groups, nil)
		}
		groups[at[name]] = append(groups[at[name]], c)
	}
	for _, path := range slices.Sorted(maps.Keys(d.changes)) {
		add(path, d.changes[path])
	}
	for _, path := range d.executable {
		add(path, edit.Change{From: path, To: path, Bit: edit.SetBit})
	}
	return groups
}
