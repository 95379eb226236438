package rules

import (
	"fmt"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

var committedLocalFile = &Rule{
	ID: "committed-local-file", Kind: finding.Security, Severity: finding.Med,
	Summary: "A CLAUDE.local.md is committed.",
	Explanation: "The file is for one person's preferences, sandbox addresses and test data. Once git holds it, it loads for everyone and nobody can keep their own.\n\n" +
		"Run `git rm --cached` on it and add it to `.gitignore`. Move what the team needs to CLAUDE.md.",
	Example: "-- CLAUDE.local.md --\nMy sandbox runs on port 4010.\n",
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Type == load.LocalMD && doc.Flaw == load.NoFlaw && doc.FoundAt() == doc.Path && p.Tree.Tracked(doc.Path) {
			p.Report(doc, finding.Finding{
				Message:    "this personal file is committed, so it loads for everyone",
				Suggestion: fmt.Sprintf("run `git rm --cached %s`, and add it to `.gitignore`", doc.Path),
			})
		}
	}),
}
