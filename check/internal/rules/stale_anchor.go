package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/refs"
)

var staleAnchor = &Rule{
	ID: "stale-anchor", Kind: finding.Stale, Severity: finding.Low,
	Summary: "A link points to a heading that does not exist.",
	Explanation: "The section was renamed or removed, so the link may no longer deliver what it promises. Only letters and digits are compared, since\n" +
		"sites make anchors in different ways.\n" +
		"\n" +
		"Link to a heading that exists, or drop the anchor.",
	Example: "-- CLAUDE.md --\n" +
		"Mind [the limits](#rate-limits).\n" +
		"\n" +
		"## Retry budget\n",
	Claims: []claim.Judge{refs.Anchors},
}
