package symbols

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim/code"
)

// wanted is the names that one pass over some files looks for.
type wanted struct {
	bySpelling map[string][]*record
	// finder is made for the first file, and dropped are the names that it has yet to forget.
	finder  *code.Finder
	dropped []*record
}

func (s *survey) pick(picks func(*record) bool) *wanted {
	w := &wanted{bySpelling: map[string][]*record{}}
	for _, r := range s.records {
		if picks(r) {
			for _, spelling := range r.sort.spellings(r.text) {
				w.bySpelling[spelling] = append(w.bySpelling[spelling], r)
			}
		}
	}
	return w
}

func (w *wanted) isEmpty() bool { return len(w.bySpelling) == 0 }

// drop leaves a name out from the next file on.
func (w *wanted) drop(r *record) { w.dropped = append(w.dropped, r) }

func (w *wanted) forgetDropped() {
	for _, r := range w.dropped {
		for _, spelling := range r.sort.spellings(r.text) {
			w.bySpelling[spelling] = slices.DeleteFunc(w.bySpelling[spelling], func(other *record) bool { return other == r })
			if len(w.bySpelling[spelling]) == 0 {
				delete(w.bySpelling, spelling)
				w.finder.Forget(spelling)
			}
		}
	}
	w.dropped = w.dropped[:0]
}

// visit hands on each occurrence in a file, for the records that are still open.
func (w *wanted) visit(file string, content []byte, isOpen func(*record) bool, visit func(*record, *code.Occurrence)) {
	if w.finder == nil {
		w.finder = code.NewFinder(maps.Keys(w.bySpelling))
	}
	if w.forgetDropped(); !code.IsText(file, content) {
		return
	}
	isFirst := true
	for spelling, offset := range w.finder.In(content) {
		if isFirst && code.IsOwnReport(file, content) {
			return
		}
		isFirst = false
		for _, r := range w.bySpelling[spelling] {
			if !isOpen(r) {
				continue
			}
			// In lower case, only a string stands for a shouted identifier.
			if o := code.At(file, content, offset, spelling); r.sort != identifiers || spelling == r.text || o.IsQuoted() {
				visit(r, &o)
			}
		}
	}
}

// componentsIn returns the names that a file defines by its own name.
func (w *wanted) componentsIn(file string) []*record {
	if !slices.Contains([]string{".vue", ".svelte", ".astro", ".razor"}, path.Ext(file)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.bySpelling[stemOf(file)]), func(r *record) bool { return r.sort != identifiers })
}

func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}
