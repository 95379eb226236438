package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
)

var droppedSubagent = &Rule{
	ID: "dropped-subagent", Kind: finding.Loading, Severity: finding.High,
	Summary: "Claude Code drops a subagent without a word.",
	Explanation: "A file in `.claude/agents` registers only with frontmatter that opens on line 1, can be read, and holds a `name` and a `description`. " +
		"The name may not hold a colon or start with a hyphen. The usual cause is a description with `<example>` lines that are not indented.\n\n" +
		"A file without any frontmatter stays quiet where it looks like notes: a README, a name in capitals or with a leading underscore, or a file in a subfolder.",
	Example: `-- .claude/agents/query-reviewer.md --
---
description: Reviews SQL for missing indexes. Use after a query changes.
---
Name each slow query.
`,
	Check: eachFile(checkDroppedSubagent),
}

func checkDroppedSubagent(p *Pass, doc *load.Document) {
	if doc.Flaw != load.Dropped || doc.Loads != load.Never || doc.Limit != "" || isNotesAmongSubagents(doc) {
		return
	}
	if doc.FrontHooks != nil && doc.FrontHooks.Void {
		return // `dead-hook` shows where
	}
	f := finding.Finding{Subject: "dropped"}
	if doc.Front.Fault != load.FrontSound {
		reportFrontFault(p, doc, f, "Claude Code drops this subagent")
		return
	}
	f.Message, f.Suggestion = "Claude Code drops this subagent: "+doc.WhyDropped(), "give it frontmatter with a `name`, and a `description` that says when to use it"
	name, stem := doc.Front.Get("name"), strings.TrimSuffix(path.Base(doc.Path), ".md")
	switch hasDescription := doc.Front.Get("description").IsText; {
	case hasDescription && name.IsText:
		f.Suggestion = "call it `" + strings.TrimLeft(strings.ReplaceAll(name.Value, ":", "-"), "-") + "`"
	case hasDescription && name.Key == "":
		f.Suggestion = "add `name: " + stem + "`"
		f.Edits = []finding.Edit{replace(doc, doc.Text.LineStart(2), doc.Text.LineStart(2), "name: "+stem+"\n")}
	}
	for _, field := range doc.Front.Fields {
		if key := meantKey(doc, field); key == "name" || key == "description" {
			f.Suggestion, f.Edits, f.SureFix, name = fmt.Sprintf("write `%s` for `%s`", key, field.Key), renameKey(doc, field, key), true, field
		}
	}
	reportKey(p, doc, name, f)
}

func isNotesAmongSubagents(doc *load.Document) bool {
	if doc.Front.Fault != load.FrontSound || doc.Front.Get("name").Key != "" || doc.Front.Get("description").Key != "" {
		return false
	}
	stem := strings.TrimSuffix(path.Base(doc.FoundAt()), ".md")
	return stem == strings.ToUpper(stem) || strings.EqualFold(stem, "readme") || strings.EqualFold(stem, "index") || strings.HasPrefix(stem, "_") ||
		path.Base(tree.Parent(doc.FoundAt())) != "agents"
}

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
