package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

var unmatchableGlob = &Rule{
	ID: "unmatchable-glob", Kind: finding.Loading, Severity: finding.High,
	Summary: "A pattern in `paths` is written so that no file can match it.",
	Explanation: "Patterns are `.gitignore` lines, relative to the folder that holds `.claude`. Nothing matches a leading `./`, an absolute path, " +
		"backslashes between folders, an extended glob, patterns parted by spaces or line ends, an unquoted `[**/*.ts]`, or negations alone. " +
		"A folder such as `app/[id]` needs its brackets escaped.\n\nIt is high where the rule or skill never loads, and med where another pattern still works.",
	Example: `-- .claude/rules/api.md --
---
paths: ["./src/api/**"]
---
Validate every request body.
-- src/api/users.ts --
`,
	Check: eachFile(checkUnmatchableGlobs),
}

func checkUnmatchableGlobs(p *Pass, doc *load.Document) {
	if doc.Scope == nil || doc.Flaw != load.NoFlaw || doc.Limit != "" || doc.Loads == load.AtLaunch {
		return
	}
	if first := doc.Scope.Globs[0]; !slices.ContainsFunc(doc.Scope.Globs, func(g load.Glob) bool { return !g.Negated() }) {
		reportGlob(p, doc, first, "", finding.Finding{
			Message: "`paths` only takes files out, so this file never loads", Suggestion: "put the patterns that it applies to, or `**/*`, first",
		})
	}
	for _, glob := range doc.Scope.Globs {
		why, better := glob.Unmatchable()
		if glob.Negated() || why == "" {
			continue
		}
		f := finding.Finding{Severity: finding.Med, Message: fmt.Sprintf("no file can match `%s`: %s", glob.Text, why), Suggestion: "rewrite it as a `.gitignore` pattern"}
		if doc.Scope.Dead() {
			f.Severity, f.Message = finding.High, "this file never loads, since "+f.Message
		}
		if better != "" {
			// A space may part two patterns or belong to a name.
			f.Suggestion, f.SureFix = "write `"+better+"`", !strings.Contains(glob.Text, " ")
		}
		reportGlob(p, doc, glob, better, f)
	}
}

// reportGlob reports at a pattern, with an edit to the better one where the source spells the pattern plainly.
func reportGlob(p *Pass, doc *load.Document, glob load.Glob, better string, f finding.Finding) {
	f.Ref, f.Line = glob.Text, glob.Line
	start, end, found := doc.FindGlob(glob)
	if !found {
		f.SureFix = false
		p.Report(doc, f)
		return
	}
	if text, ok := doc.RespellGlob(glob, better); ok {
		f.Edits = []finding.Edit{replace(doc, start, end, text)}
	}
	f.SureFix = f.SureFix && f.Edits != nil
	p.ReportAt(doc, start, end, f)
}
