package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// heirOf returns the one new and similar identifier that stands where a name stood, on a line that is otherwise the same. Or it returns "".
func heirOf(w *claim.World, name string, lost *claim.Loss) string {
	if !mayQuote(w, lost.Path) {
		return ""
	}
	return heirsBy(w, fileEdit{lost.Path, lost.Step})[name]
}

type fileEdit struct {
	file string
	step *tree.Step
}

var heirsBy = claim.OnceEach(func(w *claim.World, edit fileEdit) map[string]string {
	before, after := w.TextBefore(edit.step, edit.file).Source, w.TextAfter(edit.step, edit.file).Source
	heirs, arrived := map[string]string{}, placesOfOwnNames(after, before)
	for place, left := range placesOfOwnNames(before, after) {
		if len(left) != 1 || len(arrived[place]) != 1 {
			continue
		}
		isShared := func(word string) bool { return len(word) > 3 && slices.Contains(vocab.SplitName(left[0]), word) }
		if heir := arrived[place][0]; slices.ContainsFunc(vocab.SplitName(heir), isShared) {
			heirs[left[0]] = min(heir, cmp.Or(heirs[left[0]], heir))
		}
	}
	return heirs
})

// placesOfOwnNames files the identifiers that a text has and another lacks under the rest of their lines.
func placesOfOwnNames(text, other string) map[[2]string][]string {
	// A longer line is generated.
	const longest = 300
	isInOther, places := map[string]bool{}, map[[2]string][]string{}
	for _, word := range code.Words(other, "") {
		isInOther[word] = true
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		for start, word := range code.Words(line, "") {
			if len(line) <= longest && !isInOther[word] {
				place := [2]string{line[:start], line[start+len(word):]}
				places[place] = append(places[place], word)
			}
		}
	}
	return places
}
