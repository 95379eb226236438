package rules

import (
	"fmt"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

var nameClash = &Rule{
	ID: "name-clash", Kind: finding.Loading, Severity: finding.High,
	Summary: "A skill, command or subagent never loads, because another has its name.",
	Explanation: "Of two subagents with one `name`, one is dropped. A skill hides a command of its name, and a user's skill hides the project's. " +
		"A hidden copy with the same body, another version of the same subagent, and a user's file that replaces a project's or the reverse, are low.",
	Example: `-- .claude/skills/deploy/SKILL.md --
---
description: Deploys to staging. Use when the user asks for a preview.
---
Run the staging pipeline.
-- .claude/commands/deploy.md --
Run the production pipeline.
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		by := doc.HiddenBy
		if by == nil || doc.Type == load.AgentsMD {
			return
		}
		f := finding.Finding{
			Subject: "name", Message: fmt.Sprintf("this %s never loads: `%s` is also called `%s`, and takes its place", doc.Type, by.FoundAt(), doc.Name),
			Suggestion: "rename or remove one of them", Related: []finding.Place{{File: by.Path, Line: 1}},
		}
		// A command that only calls the skill of its name is left over from when skills could not be typed.
		if doc.Sent() == by.Sent() || doc.Type == load.Command && strings.Contains(strings.ToLower(doc.Sent()), "skill") {
			f.Severity = finding.Low
		}
		// Kits ship several versions of one subagent, each in a folder of its own. The one that loads does the same job.
		if path.Base(doc.Path) == path.Base(by.Path) && doc.Type == load.Subagent && doc.Front.Get("description").Value == by.Front.Get("description").Value {
			f.Severity = finding.Low
		}
		if doc.User != by.User {
			f.Severity, f.Scope = finding.Low, finding.ScopeCross
		}
		reportKey(p, doc, doc.Front.Get("name"), f)
	}),
}
