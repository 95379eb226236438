package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
)

var staleLink = &Rule{
	ID: "stale-link", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A Markdown link leads to no file.",
	Explanation: "Claude follows links to find detail, and gets nothing from this one. A link that is written from the root instead of its own\n" +
		"folder still counts as working. URLs are never fetched.\n" +
		"\n" +
		"Correct the link, or remove it.",
	Example: "-- CLAUDE.md --\n" +
		"Read [the release guide](docs/release.md) before tagging.\n" +
		"-- docs/setup.md --\n" +
		"# Setup\n",
	Claims: []claim.Judge{paths.Links},
}
