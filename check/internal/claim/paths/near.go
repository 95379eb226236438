package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// nearMatch returns the one path that a missing one is so like that it was probably meant, or "".
func (m *mention) nearMatch(g gap) string {
	t, name := m.page.Tree, path.Base(m.name)
	var near []string
	switch {
	case !m.looksLikePath():
	case m.isBareName():
		for _, variant := range variantsOf(name) {
			near = append(near, t.Ending(variant)...)
		}
	case m.isFile() && g.depth > 0 && g.onlyLastName():
		variants := variantsOf(name)
		for _, sibling := range t.List(g.folder) {
			if slices.Contains(variants, sibling) || isMisspelling(name, sibling) {
				near = append(near, tree.Join(g.folder, sibling))
			}
		}
	case m.place != inDrawing && !usualFolders.Has(name) && (m.isFolder || m.isDistinctive()):
		// The name is right and the way to it wrong, though it starts in a folder of the project's own.
		if first, _, _ := strings.Cut(m.path(), "/"); !usualFolders.Has(first) && !vocab.LooksLikeFile(first) && len(t.Ending(first)) > 0 {
			near = t.Ending(name)
		}
	}
	return claim.Sole(near)
}

// sisterExtensions are those that a file takes in turn. A `.js` beside a `.ts` is more often its build.
var sisterExtensions = []vocab.Words{" yml yaml ", " json jsonc ", " js cjs mjs jsx ", " ts tsx mts cts ", " md mdx "}

// variantsOf returns the names that differ from a distinctive file's by a sister extension, or by lacking one of three or more words.
func variantsOf(name string) (variants []string) {
	stem := strings.TrimSuffix(name, path.Ext(name))
	for _, sisters := range sisterExtensions {
		if sisters.Has(vocab.Extension(name)) && strings.ContainsAny(stem, "-_.") {
			for extension := range strings.FieldsSeq(string(sisters)) {
				variants = append(variants, stem+"."+extension)
			}
		}
	}
	first, rest, isFile := strings.Cut(name, ".")
	for _, mark := range []string{"-", "_"} {
		words := strings.Split(first, mark)
		for i := 1; isFile && len(words) >= 3 && i < len(words); i++ {
			variants = append(variants, strings.Join(slices.Concat(words[:i], words[i+1:]), mark)+"."+rest)
		}
	}
	return variants
}

// isMisspelling reports whether two long names differ by a slip, rather than by a number.
func isMisspelling(name, other string) bool {
	const shortest, mostSlips = 12, 2
	isAlike := len(name) >= shortest && name[0] == other[0] && path.Ext(name) == path.Ext(other) && !strings.ContainsAny(name, "0123456789")
	return isAlike && max(len(name)-len(other), len(other)-len(name)) <= mostSlips && levenshtein.ComputeDistance(name, other) <= mostSlips
}
