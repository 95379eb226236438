package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/refs"
)

var staleGlob = &Rule{
	ID: "stale-glob", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A pattern in `paths` matches no file.",
	Explanation: "A scoped rule or skill loads only when Claude reads or writes a matching file, so it falls silent when its folder is renamed. " +
		"It is reported when none of the patterns matches. Where others still do, a pattern is reported only if the folder or file that it names is not there.\n\n" +
		"Patterns for ignored files or submodules, spare patterns such as `**/*.jsx` beside `**/*.tsx`, and the user's own rules stay quiet.",
	Example: `-- .claude/rules/ledger.md --
---
paths:
  - "ledger/**/*.go"
---
Hold amounts as whole cents.
-- services/ledger/main.go --
`,
	Claims: []claim.Judge{refs.Globs},
}
