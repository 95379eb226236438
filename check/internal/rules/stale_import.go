package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/refs"
)

var staleImport = &Rule{
	ID: "stale-import", Kind: finding.Stale, Severity: finding.High,
	Summary: "An `@` import names a file that does not exist.",
	Explanation: "Claude Code skips a missing import without a word, so its guidance never arrives. Handles, decorators, scoped packages, ignored\n" +
		"files and `@~/` stay quiet.\n" +
		"\n" +
		"Correct the path, or remove the import.",
	Example: "-- CLAUDE.md --\n" +
		"@docs/style.md\n",
	Claims: []claim.Judge{refs.Imports},
}
