package vocab

import (
	"slices"
	"strings"
)

// HoldsAny reports whether one of some parts occurs in a text.
func HoldsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// StartsWith reports whether a text has one of some starts.
func StartsWith(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

// EndsWith reports whether a text has one of some ends.
func EndsWith(text string, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(text, end) })
}
