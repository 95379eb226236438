package fix

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
)

// resolve turns the starts of fingerprints into whole ones. Each must name one fault that has edits.
func resolve(starts []string, findings []finding.Finding) ([]string, error) {
	const fewestDigits = 4
	var whole []string
	for _, start := range starts {
		start = strings.ToLower(strings.TrimSpace(start))
		matches := byFault(where(findings, func(f finding.Finding) bool { return strings.HasPrefix(f.Fingerprint, start) }))
		switch {
		case len(start) < fewestDigits || len(matches) > 1:
			return nil, fmt.Errorf("%q does not single out a finding; give more digits of its fingerprint", start)
		case len(matches) == 0:
			return nil, fmt.Errorf("no finding has the fingerprint %q; give the folder and flags, such as --base or --user, with which it was reported", start)
		case len(matches[0].edits()) == 0:
			return nil, fmt.Errorf("%s has no automatic fix, so no file was changed", matches[0][0].Fingerprint)
		}
		whole = append(whole, matches[0][0].Fingerprint)
	}
	return whole, nil
}
