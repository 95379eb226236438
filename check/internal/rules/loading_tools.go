package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
)

var subagentAllTools = &Rule{
	ID: "subagent-all-tools", Kind: finding.Loading, Severity: finding.High,
	Summary: "A subagent limits its tools under the wrong key, and so gets all of them.",
	Explanation: "Subagents take `tools` and `disallowedTools`. A skill's `allowed-tools` and `disallowed-tools` are ignored there, " +
		"so a reviewer that is meant to be read-only can edit files and run commands.",
	Example: `-- .claude/agents/query-reviewer.md --
---
name: query-reviewer
description: Reviews SQL for missing indexes. Use after a query changes.
allowed-tools: Read, Grep
---
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Type == load.Subagent && doc.Flaw == load.NoFlaw && doc.Front.Get("tools").Key == "" {
			for _, field := range doc.Front.Fields {
				checkToolsKey(p, doc, field)
			}
		}
	}),
}

func checkToolsKey(p *Pass, doc *load.Document, field load.Field) {
	key, effect, tools := meantKey(doc, field), "gets all tools", field.Tools()
	if setup.Bare(field.Key) == "allowedtools" {
		key = "tools"
	} else if key == "disallowedTools" {
		effect = "keeps the tools that it is denied"
	}
	if key != "tools" && key != "disallowedTools" || len(tools) == 0 || slices.Contains(tools, "*") {
		return
	}
	f := finding.Finding{Ref: field.Key, Message: fmt.Sprintf("a subagent has no key `%s`, so this one %s", field.Key, effect), Suggestion: "write `" + key + "`"}
	// Under the right key, names that are no tools would leave the subagent with none.
	if slices.ContainsFunc(tools, func(tool string) bool { return !unicode.IsUpper(rune(tool[0])) && !strings.HasPrefix(tool, "mcp__") }) {
		f.Suggestion += ", and give each tool its full name, such as `Read` or `mcp__SERVER__TOOL`"
	} else {
		// In a skill `allowed-tools` only spares a question, so no limit may have been meant.
		f.Edits, f.SureFix = renameKey(doc, field, key), setup.Bare(field.Key) != "allowedtools"
	}
	reportKey(p, doc, field, f)
}
