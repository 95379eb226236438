package setup

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// meant returns the known name that an unknown one is a near miss of, or "". Any other may belong to a newer release.
func meant(written string, known []string) string {
	if slices.Contains(known, written) {
		return ""
	}
	if i := slices.IndexFunc(known, func(name string) bool { return Bare(name) == Bare(written) }); i >= 0 && !isSwitchedOff(written) {
		return known[i]
	}
	for _, name := range known {
		if isTypo(written, name) {
			return name
		}
	}
	return ""
}

// isSwitchedOff reports whether a name has a mark at its edge, which is how people comment out in JSON.
func isSwitchedOff(name string) bool { return strings.Trim(name, "_-/#") != name }

func isTypo(written, name string) bool {
	// Two slips, which is also what swapped letters count as, would turn one short word into another.
	const shortestWithTwoSlips = 10
	slips := 1
	if len(name) >= shortestWithTwoSlips {
		slips = 2
	}
	if len(written) < 3 || len(written) > len(name)+slips || isSwitchedOff(written) || !strings.EqualFold(written[:1], name[:1]) {
		return false
	}
	return levenshtein.ComputeDistance(strings.ToLower(written), strings.ToLower(name)) <= slips
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Bare drops the capitals and separators of a name.
func Bare(name string) string { return strings.ToLower(separators.Replace(name)) }
