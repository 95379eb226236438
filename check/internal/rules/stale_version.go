package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/versions"
)

var staleVersion = &Rule{
	ID: "stale-version", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A stated toolchain or framework version contradicts the manifest.",
	Explanation: "Claude writes code for the version that it is told. A version is reported when every manifest that pins the product disagrees:\n" +
		"`go.mod`, `pyproject.toml`, `package.json`, `.nvmrc`, `.ruby-version` or `Gemfile.lock`. Frameworks are compared by major version.\n" +
		"Talk of other versions, as in \"since Go 1.22\", stays quiet.\n" +
		"\n" +
		"Drop the number, since the manifest has it, or bring it up to date.",
	Example: "-- CLAUDE.md --\n" +
		"The web client uses React 18.\n" +
		"-- package.json --\n" +
		"{\"dependencies\": {\"react\": \"^19.1.0\"}}\n",
	Claims: []claim.Judge{versions.Kind},
}
