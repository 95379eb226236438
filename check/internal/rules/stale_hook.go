package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/hooks"
)

var staleHook = &Rule{
	ID: "stale-hook", Kind: finding.Stale, Severity: finding.High,
	Summary: "A hook or status line in `.claude/settings.json` runs a script that does not exist.",
	Explanation: "The hook then fails each time, and whatever it guarded or formatted goes through. " +
		"A script is a path that the command runs, directly or through an interpreter, from `$CLAUDE_PROJECT_DIR` or the project's folder.\n\n" +
		"Ignored and built files, other variables, and a command that first tests for the script or changes folder stay quiet.",
	Example: `-- .claude/settings.json --
{"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "$CLAUDE_PROJECT_DIR/.claude/hooks/format.sh"}]}]}}
`,
	Claims: []claim.Judge{hooks.Kind},
}
