package rules

import (
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

var credential = &Rule{
	ID: "credential", Kind: finding.Security, Severity: finding.High,
	Summary: "An instruction or memory file holds what looks like a working credential.",
	Explanation: "The file is sent to the model and kept in transcripts, and anyone who can read the repository can read it. Tokens with an issuer's prefix, private keys, " +
		"passwords in URLs of remote hosts, and random values given to names such as `API_KEY` count. Placeholders, vendors' published examples, test keys and " +
		"keys that are public by design stay quiet, as does a settings file that git does not hold. No output shows the value.\n\n" +
		"Revoke the credential, since history keeps it, and name an environment variable instead. Dismissing a sample covers that value only.",
	// The example is in two parts so that scanners pass over this file.
	Example: `-- CLAUDE.md (quoted) --
"Reach the staging database at postgres://lantern:"
"Zq7wK2mV9xR4tB6n@db.lantern.io/app\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Type == load.Settings && !p.isShared(doc) {
			return
		}
		for _, c := range secret.Credentials(doc.Text.Source, p.sourceAtBase(doc)) {
			p.ReportAt(doc, c.Start, c.End, finding.Finding{
				Ref: c.Sort, Subject: c.Label,
				Message: "this looks like " + c.Kind, Suggestion: "revoke it, and name an environment variable instead",
			})
		}
	}),
}

// sourceAtBase returns the text that a file had before the change, and "" without one.
func (p *Pass) sourceAtBase(doc *load.Document) string {
	if p.Base == nil {
		return ""
	}
	if old := load.Find(p.Base.Documents, doc.Path); old != nil {
		return old.Text.Source
	}
	return ""
}

// isShared reports whether a file is, or is about to be, in everyone's checkout.
func (p *Pass) isShared(doc *load.Document) bool {
	if tree.IsAbs(doc.Path) || doc.User {
		return false
	}
	personal := doc.Type == load.LocalMD || strings.HasSuffix(doc.Path, ".local.json") || strings.Contains(doc.Path, "/agent-memory-local/")
	return p.Tree.Tracked(doc.Path) || !personal && !p.Tree.Ignored(doc.Path, false)
}
