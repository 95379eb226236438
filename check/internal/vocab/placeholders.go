package vocab

import (
	"slices"
	"strings"
)

const (
	// placeholderWords stand in for a name in examples.
	placeholderWords Words = " foo bar baz qux xxx xxxx xxxxx yyy zzz xyz abc x y n nn nnn nnnn my your some something whatever placeholder specific" +
		" filename yyyy yyyymmdd yyyymmddhhmmss mycommand myfeature mymodule myfile mycomponent myservice mytool myapp newfeature "
	// placeholderNames are placeholders only as a whole name, and placeholderEnds only as its last word.
	placeholderNames Words = " file path name module feature component example sample a b thing test_file test_name test_module test_example script" +
		" feature-name feature_name featurename component-name componentname module-name module_name modulename package-name file-name file_name" +
		" new-feature new_feature service-name skill-name agent-name command-name input output "
	placeholderEnds Words = " feature name description example "
)

// HasPlaceholder reports whether a path or a name holds a word that people make up for examples.
func HasPlaceholder(p string) bool {
	if HoldsAny(p, "path/to", "[", "]", "XX", "YY", "X.Y") {
		return true
	}
	for name := range strings.SplitSeq(p, "/") {
		stem, _, _ := strings.Cut(name, ".")
		parts := SplitName(stem)
		endsInPlaceholder := len(parts) > 0 && placeholderEnds.Has(parts[len(parts)-1])
		if placeholderNames.Has(strings.ToLower(stem)) || slices.ContainsFunc(parts, placeholderWords.Has) || endsInPlaceholder {
			return true
		}
	}
	return false
}
