package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim/configured"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var unreachableScript = &Rule{
	ID: "unreachable-script", Kind: finding.Loading, Severity: finding.High,
	Summary: "A hook or MCP server names its script by a path that does not always lead to it.",
	Explanation: "- A variable that Claude Code does not set, such as `PLUGIN_ROOT` or `workspaceFolder`, is high. So is `${CLAUDE_PROJECT_DIR}` in a project's `.mcp.json`.\n" +
		"- A plugin's relative path starts in the user's project, not in the plugin, and is high.\n" +
		"- A path in one person's home folder is med.\n" +
		"- A project's relative path is lost after Claude's first `cd`, since hooks run in its current folder. " +
		"That is med for `PreToolUse` and `PermissionRequest`, which then let the call through or block every one, and low otherwise. Such paths in a file cost once.\n\n" +
		"A variable with a default, a command that changes folder or tests for the script, and a relative path in `SessionStart`, `Setup` or a subagent with its own worktree stay quiet.",
	Example: `-- .claude/settings.json --
{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "bash .claude/hooks/guard.sh"}]}]}}
-- .claude/hooks/guard.sh --
exit 0
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Flaw != load.NoFlaw || doc.User || doc.Settings != nil && p.isOtherToolsServers(doc) {
			return
		}
		for _, script := range configured.Scripts(doc) {
			if f := p.judgeScript(doc, script); f.Message != "" {
				p.ReportAt(doc, script.Start, script.End, f)
			}
		}
	}),
}

// judgeScript returns a finding without a message if the path is sound.
func (p *Pass) judgeScript(doc *load.Document, s configured.Script) finding.Finding {
	f, noun := finding.Finding{Ref: s.Value}, commandNouns[s.Command.Role]
	// The servers of a plugin at the root are this project's too.
	inPlugin, variable := doc.InPlugin && doc.Path != ".mcp.json", shell.ProjectDir
	if inPlugin {
		variable = configured.PluginRoot
	}
	below := p.endIn(tree.Join(doc.Home, s.Command.Plugin), s.Value)
	isRelative := s.IsRelative && below == path.Clean(s.Value)
	switch event := s.Command.Event; {
	case s.Unset != "":
		f.Message = fmt.Sprintf("this %s cannot find its script: Claude Code gives `%s` no value here", noun, s.Unset)
	case startsInPersonalHome(s.Value) && p.isShared(doc):
		f.Severity, f.Message = finding.Med, fmt.Sprintf("this %s works on one person's machine only: it runs `%s`", noun, s.Value)
	case isRelative && inPlugin:
		f.Message = fmt.Sprintf("this %s cannot find `%s` once the plugin is installed: it runs in the user's project", noun, s.Value)
	case isRelative && s.Command.Role == setup.HookCommand && event != "SessionStart" && event != "Setup" && !p.HooksStayIn(doc):
		f.Severity, f.Subject = finding.Low, "relative"
		f.Message = fmt.Sprintf("this hook cannot find `%s` after Claude's first `cd`: it runs in the current folder", s.Value)
		if setup.IsGuard(event) {
			f.Severity, f.Subject, f.Message = finding.Med, "relative guard", strings.Replace(f.Message, "hook", "guard", 1)
		}
		// Where other folders have such a script too, the one in the current folder may be meant.
		f.SureFix = !slices.ContainsFunc(p.Tree.Named(path.Base(below)), func(other string) bool {
			return other != tree.Join(doc.Home, below) && strings.HasSuffix(other, "/"+below)
		})
	default:
		return finding.Finding{}
	}
	better := s.Rooted(doc, variable, below)
	f.Suggestion = "start the path with `\"$" + variable + "\"/`"
	if s.Command.Direct {
		f.Suggestion = "start the path with `${" + variable + "}/`"
	}
	if s.Command.Role == setup.ServerCommand && !inPlugin {
		f.Suggestion, better = "write the path from the project's folder", "./"+below
	}
	if below != "" && better != "" && s.IsSpelt {
		f.Edits = []finding.Edit{replace(doc, s.Start, s.End, better)}
	}
	return f
}

// endIn returns the longest end of a path that is a file in a folder, or "".
func (p *Pass) endIn(folder, written string) string {
	for end, more := path.Clean(written), true; more; _, end, more = strings.Cut(end, "/") {
		if _, kind := p.Tree.Resolve(tree.Join(folder, end)); !tree.IsAbs(end) && kind == tree.File {
			return end
		}
	}
	return ""
}

func startsInPersonalHome(written string) bool {
	for start := range homeFolders(written) {
		return start == 0
	}
	return false
}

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
