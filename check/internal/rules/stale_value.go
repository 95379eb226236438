package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/names"
)

var staleValue = &Rule{
	ID: "stale-value", Kind: finding.Stale, Severity: finding.Low,
	Summary: "The change altered a port, limit or default, and the instructions still give the old one.",
	Explanation: "It is reported when the change replaces one value on a line of code or configuration, and a line of the instructions has the old value " +
		"beside the same name, or as a port. It needs a base. A port that other code still uses, and a line that gives both values, stay quiet. " +
		"No value is taken from a file that is untracked, ignored or made for secrets.\n\n" +
		"Write the new value, or point to the file that holds it.",
	Example: `-- base/CLAUDE.md --
Uploads are limited by MAX_UPLOAD_MB (default: 25).
-- base/config.py --
MAX_UPLOAD_MB = 25
-- config.py --
MAX_UPLOAD_MB = 100
`,
	Claims: []claim.Judge{names.Value},
}
