package report

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
)

// homeShortener writes "~" in the paths of the files that a result names. Other paths stay as they are, since a finding may be about one.
func homeShortener(r *check.Result) *strings.Replacer {
	paths := slices.Concat(
		mapped(r.Files, func(file check.File) string { return file.Path }),
		mapped(r.Skipped, func(skipped finding.Skipped) string { return skipped.File }),
		mapped(r.Notes, func(note finding.Note) string { return note.File }),
	)
	for _, f := range slices.Concat(r.Findings, r.Fixed) {
		paths = append(paths, f.File)
		for _, related := range f.Related {
			paths = append(paths, related.File)
		}
	}
	slices.Sort(paths)
	var pairs []string
	for _, path := range slices.Compact(paths) {
		if short := fromHome(path); isOutside(path) && short != path {
			pairs = append(pairs, path, short)
		}
	}
	return strings.NewReplacer(pairs...)
}
