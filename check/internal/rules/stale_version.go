package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/packages"
)

var staleVersion = &Rule{
	ID: "stale-version", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A stated version contradicts the manifest.",
	Explanation: "Claude writes code for the version that it is told. A well-known toolchain or framework, such as Go, Node or React, is reported when\n" +
		"every manifest disagrees. Frameworks are compared by major version. That is med in an entry of a list or table, and low in a\n" +
		"sentence, which may say anything about a version.\n" +
		"\n" +
		"Any other version is reported when a manifest had it while the text stood and has another now: that of a dependency, of a toolchain\n" +
		"(\"MSRV 1.78\", `.tool-versions`), or the project's own (\"Current version: 2.6.0\", also in frontmatter and comments). These findings\n" +
		"are low, so an update or a release blocks no merge.\n" +
		"\n" +
		"Talk of other versions stays quiet: \"since Go 1.22\", \"added in 2.2\", \"UUID v5\".\n" +
		"\n" +
		"Drop the number, since the manifest has it, or bring it up to date.",
	Example: "-- CLAUDE.md --\n" +
		"The web client uses React 18.\n" +
		"-- package.json --\n" +
		"{\"dependencies\": {\"react\": \"^19.1.0\"}}\n",
	Claims: []claim.Judge{packages.Version},
}
