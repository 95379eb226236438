package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/lists"
)

var staleAbsence = &Rule{
	ID: "stale-absence", Kind: finding.Stale, Severity: finding.Med,
	Summary: "Instructions say that there are no tests or no linter, and there are.",
	Explanation: "Claude believes it, and skips them. Only a bare denial about the whole project is reported, against three or more test files or a\n" +
		"linter's configuration. Fewer test files that a workflow runs, and a denial in a list (\"no bundler, linter or test suite\"), are low.\n" +
		"\n" +
		"Give the command that runs them instead.",
	Example: "-- CLAUDE.md --\n" +
		"There is no linter configured.\n" +
		"-- eslint.config.js --\n" +
		"export default [];\n",
	Claims: []claim.Judge{lists.Denials},
}
