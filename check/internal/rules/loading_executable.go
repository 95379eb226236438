package rules

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim/configured"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var scriptNotExecutable = &Rule{
	ID: "script-not-executable", Kind: finding.Loading, Severity: finding.High,
	Summary: "A hook, server or skill runs a script directly, and git does not mark it executable.",
	Explanation: "On macOS and Linux the script then fails with \"permission denied\" in every fresh checkout. A guard that fails this way lets the call through, and Claude is not told. " +
		"`fix` sets the bit. Where git does not take it from the disk, as on Windows, run `git update-index --chmod=+x FILE`.\n\n" +
		"A script that is run through an interpreter, Windows scripts, and a file with a command that runs `chmod` stay quiet.",
	Example: `-- .claude/settings.json --
{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh"}]}]}}
-- .claude/hooks/guard.sh --
#!/bin/sh
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		for _, program := range configured.Programs(p.Tree, doc) {
			if vocab.EndsWith(strings.ToLower(program.Path), ".bat", ".cmd", ".exe", ".ps1") || !p.Tree.LacksExecuteBit(program.Path) {
				continue
			}
			p.ReportAt(doc, program.Start, program.End, finding.Finding{
				Ref: doc.Text.Source[program.Start:program.End], Subject: program.Path,
				Message:    fmt.Sprintf("this %s fails: it runs `%s` directly, which is not executable", commandNouns[program.Role], program.Path),
				Suggestion: fmt.Sprintf("run `chmod +x %[1]s`, or on Windows `git update-index --chmod=+x %[1]s`", program.Path),
				Edits:      []finding.Edit{{Op: finding.MakeExecutable, File: program.Path}}, SureFix: true,
			})
		}
	}),
}

var commandNouns = map[setup.Role]string{setup.HookCommand: "hook", setup.StatusLine: "status line", setup.ServerCommand: "server", setup.SkillCommand: "command"}
