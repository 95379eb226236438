package rules

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

var brokenSymlink = &Rule{
	ID: "broken-symlink", Kind: finding.Loading, Severity: finding.High,
	Summary: "A symlink to instructions leads nowhere, or has become a text file.",
	Explanation: "Claude Code loads nothing through a link that dangles or loops, and a committed link to an absolute path works on one machine only. " +
		"A link that went through a zip file or a Windows checkout becomes a file that holds only the path, and Claude gets just that path.\n\n" +
		"A relative link that leaves the repository, or leads into a submodule or an ignored folder, is not followed and is listed as skipped.",
	Example: `-- CLAUDE.md --
AGENTS.md
-- AGENTS.md --
Store every timestamp in UTC.
`,
	Check: eachFile(checkBrokenSymlink),
}

func checkBrokenSymlink(p *Pass, doc *load.Document) {
	f := finding.Finding{Subject: "link", Suggestion: "point it at what it stands for, or remove it"}
	switch doc.Flaw {
	case load.Dangling:
		f.Ref, _ = p.Tree.Link(doc.Path) // it was read to find that it dangles
		f.Kind, f.Message = finding.Stale, fmt.Sprintf("this link leads to `%s`, which does not exist", f.Ref)
		if meant := strings.TrimSpace(f.Ref); meant != f.Ref {
			f.Message = fmt.Sprintf("this link leads nowhere, because its target `%s` has a line break or a space around it", meant)
			f.Suggestion = "make the link again; an editor that opens it as text adds a final newline"
		}
	case load.LinkLoop:
		f.Message = "this link leads round in a loop, so nothing loads"
	case load.LeadsOutside:
		f.Ref, _ = p.Tree.Link(doc.Path)
		f.Message = fmt.Sprintf("this link leads to `%s`, which other machines do not have", f.Ref)
		f.Suggestion = "commit the file, or link to it by a relative path"
	case load.Flattened:
		f.Ref = strings.TrimSpace(doc.Text.Source)
		f.Message = fmt.Sprintf("this file holds only the path `%s`, so Claude gets that path and not the instructions", f.Ref)
		f.Suggestion = "make it a symlink again"
		if doc.Type.FollowsImports() && isProseName(f.Ref) {
			start := strings.Index(doc.Text.Source, f.Ref)
			f.Suggestion = "write `@" + f.Ref + "`, which works on every system"
			f.Edits, f.SureFix = []finding.Edit{replace(doc, start, start+len(f.Ref), "@"+f.Ref)}, true
		}
	default:
		return
	}
	p.Report(doc, f)
}
