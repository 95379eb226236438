package rules

import (
	"fmt"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

var secretImport = &Rule{
	ID: "secret-import", Kind: finding.Security, Severity: finding.High,
	Summary: "An `@` import sends a file of credentials to the model.",
	Explanation: "Claude Code imports `.env`, `.git/config` and the like as it does any other file, so their values go into every request and transcript. " +
		"The import is reported whether or not the file exists, since a CI checkout lacks what a laptop has. " +
		"Samples such as `.env.example`, and names that Claude Code does not import, stay quiet.",
	Example: `-- CLAUDE.md --
The settings are in @.env
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		for _, imp := range doc.Imports {
			if !doc.IsStanding() || !imp.Exposes() {
				continue
			}
			written := doc.Text.Source[imp.Start:imp.End]
			p.ReportAt(doc, imp.Start, imp.End, finding.Finding{
				Ref: written, Message: fmt.Sprintf("`%s` sends that file's credentials to the model in every session", written),
				Suggestion: "drop the `@`, and list the names of the settings without their values",
				Edits:      []finding.Edit{replace(doc, imp.Start, imp.End, written[1:])},
				SureFix:    true,
			})
		}
	}),
}
