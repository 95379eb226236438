package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/refs"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/internal/textfile"
)

var ruleAlwaysLoads = &Rule{
	ID: "rule-always-loads", Kind: finding.Loading, Severity: finding.Med,
	Summary: "A rule that is meant for some files loads in every session.",
	Explanation: "Claude Code scopes a file in `.claude/rules` by the key `paths` alone, and loads it always when that is missing or unreadable: " +
		"under another tool's key (`globs`, `applyTo`), in YAML that fails (an unquoted `- **/*.ts`), or in frontmatter that does not start on line 1. " +
		"`paths: []` does not switch a rule off either. What a scoped rule imports also loads at launch, unless it has `paths` of its own.\n\n" +
		"A rule with `alwaysApply: true`, or whose patterns cover everything, stays quiet.",
	Example: `-- .claude/rules/sql.md --
---
globs: "db/**/*.sql"
---
Name every column in a select list.
-- db/accounts.sql --
`,
	Check: eachFile(checkRuleScope),
}

// scopeKeys are, without capitals and separators, what other tools and people write for `paths`.
var scopeKeys = []string{"paths", "path", "globs", "glob", "applyto", "appliesto", "filematchpattern", "filepatterns", "pathpatterns"}

func checkRuleScope(p *Pass, doc *load.Document) {
	if doc.Type != load.Rule || doc.Loads == load.Never || doc.Flaw != load.NoFlaw {
		return
	}
	if doc.Scope != nil {
		checkScopedImports(p, doc)
		return
	}
	f := finding.Finding{Subject: "scope", TokensSaved: textfile.Tokens(doc.Sent())}
	if doc.Front.Fault != load.FrontSound && namesAScope(doc) {
		reportFrontFault(p, doc, f, "this rule always loads")
		return
	}
	for _, field := range doc.Front.Fields {
		if slices.Contains(scopeKeys, setup.Bare(field.Key)) && doc.Front.Get("alwaysApply").Value != "true" && describeScopeKey(doc, field, &f) {
			reportKey(p, doc, field, f)
			break
		}
	}
}

// namesAScope looks for a key of scope in frontmatter that could not be read.
func namesAScope(doc *load.Document) bool {
	opened := false
	for line := range strings.Lines(doc.Text.Source) {
		if key, _, ok := strings.Cut(line, ":"); ok && slices.Contains(scopeKeys, setup.Bare(key)) {
			return true
		}
		if strings.HasPrefix(line, "---") {
			if opened {
				break
			}
			opened = true
		}
	}
	return false
}

func describeScopeKey(doc *load.Document, field load.Field, f *finding.Finding) bool {
	if field.Key == "paths" && field.IsList && len(field.List) == 0 {
		f.Message, f.Suggestion = "`paths` is an empty list, so this rule always loads", "list its patterns, remove the key if it should always load, or move the file out of `.claude/rules`"
		if doc.Front.Get("alwaysApply").Value != "false" {
			f.Severity = finding.Low // some write this to mean "everywhere"
		}
		return true
	}
	if field.Key == "paths" {
		f.Message, f.Suggestion = "`paths` is not a list of patterns, so this rule always loads", "list the patterns under it, each in quotes after a dash"
		return !field.IsText && len(field.List) == 0 && (field.Value != "" || field.IsMap)
	}
	scope := load.ScopeOf(field)
	if scope == nil || slices.ContainsFunc(scope.Globs, func(g load.Glob) bool { return g.Text == "**/*" || g.Text == "*" }) {
		return false
	}
	f.Message = fmt.Sprintf("Claude Code ignores `%s`, so this rule always loads", field.Key)
	f.Suggestion = "write `paths`"
	// Another tool that reads the file through a link still needs its own key.
	f.Edits, f.SureFix = renameKey(doc, field, "paths"), len(doc.Aliases) == 0 && !scope.Dead()
	return true
}

func checkScopedImports(p *Pass, doc *load.Document) {
	for _, imp := range doc.Imports {
		if target := imp.Document; target != nil && target.ImportedBy == doc && target.Loads == load.AtLaunch && target.Type == load.Imported {
			written := doc.Text.Source[imp.Start:imp.End]
			p.ReportAt(doc, imp.Start, imp.End, finding.Finding{
				Ref: written, TokensSaved: textfile.Tokens(target.Sent()),
				Message:    fmt.Sprintf("`%s` loads at launch: a rule's `paths` do not cover what it imports", written),
				Suggestion: "give that file the same `paths`, or drop the `@` so that Claude opens it when needed",
			})
		}
	}
}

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
		p.Report(doc, f)
		return
	}
	if text, ok := doc.RespellGlob(glob, better); ok {
		f.Edits = []finding.Edit{replace(doc, start, end, text)}
	}
	p.ReportAt(doc, start, end, f)
}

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
