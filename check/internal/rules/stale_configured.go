package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/configured"
	"github.com/claudevet/claudevet/check/internal/claim/names"
)

var staleHook = &Rule{
	ID: "stale-hook", Kind: finding.Stale, Severity: finding.High,
	Summary: "A hook or status line runs a script that does not exist.",
	Explanation: "The hook then fails each time, and whatever it guarded or formatted goes through. Under `python3` it exits with 2 instead, which blocks every call that it matches. " +
		"A script is a path that the command or its `args` run, directly or through an interpreter, from `$CLAUDE_PROJECT_DIR`, `$CLAUDE_PLUGIN_ROOT` or the project's folder. " +
		"Hooks in settings, plugins and frontmatter count.\n\n" +
		"Ignored and built files, other variables, a fallback after `||`, and a command that first tests for the script or changes folder stay quiet. " +
		"Any other argument is reported only when a change removes it.",
	Example: `-- .claude/settings.json --
{"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "$CLAUDE_PROJECT_DIR/.claude/hooks/format.sh"}]}]}}
`,
	Claims: []claim.Judge{configured.Hooks},
}

var staleServer = &Rule{
	ID: "stale-mcp-server", Kind: finding.Stale, Severity: finding.High,
	Summary: "An MCP server runs a script that does not exist.",
	Explanation: "The server fails to start, and Claude goes on without its tools. Scripts are found as for `stale-hook`, in `command` and `args`.\n\n" +
		"Claude Code ignores `cwd`. Packages, ignored and built files and absolute paths stay quiet.",
	Example: `-- .mcp.json --
{"mcpServers": {"tickets": {"command": "node", "args": ["tools/tickets.js"]}}}
`,
	Claims: []claim.Judge{configured.Servers},
}

var staleTool = &Rule{
	ID: "stale-mcp-tool", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A change renames or removes an MCP server, and `mcp__SERVER__TOOL` still names it.",
	Explanation: "Instructions then ask for a tool that is gone, a subagent's `tools` lacks it, and permission rules and matchers no longer cover it. " +
		"A server counts as renamed if a new one has the same command or URL. A permission rule for a server that is simply gone is low.\n\n" +
		"It needs a base. A server that the repository never declared stays quiet, since it may be the user's own.",
	Example: `-- base/.mcp.json --
{"mcpServers": {"tickets": {"command": "tickets-server"}}}
-- base/CLAUDE.md --
Look a ticket up with mcp__tickets__search.
-- .mcp.json --
{"mcpServers": {"tracker": {"command": "tickets-server"}}}
`,
	Claims: []claim.Judge{names.Tool},
}

var stalePluginPath = &Rule{
	ID: "stale-plugin-path", Kind: finding.Stale, Severity: finding.High,
	Summary: "A marketplace or a plugin's manifest names a path that does not exist.",
	Explanation: "A plugin whose `source` is missing cannot be installed, though `claude plugin validate` passes it. A missing skill, command, subagent or hooks file is left out, and the rest loads. " +
		"Paths start at the plugin's folder, not at the marketplace's or at `.claude-plugin`.\n\n" +
		"A usual folder that never existed, such as `\"commands\": \"./commands\"`, is low. Ignored files, submodules and sources in other repositories stay quiet.",
	Example: `-- .claude-plugin/marketplace.json --
{"name": "lantern", "owner": {"name": "Lantern"}, "plugins": [{"name": "sql", "source": "./plugins/sql"}]}
`,
	Claims: []claim.Judge{configured.PluginPaths},
}

var failingSkillCommand = &Rule{
	ID: "failing-skill-command", Kind: finding.Loading, Severity: finding.High,
	Summary: "A command that a skill runs when it is used cannot succeed, so the skill is aborted.",
	Explanation: "Claude Code runs each code span that follows a space and a `!` in the body of a skill or command, in code blocks and comments too. " +
		"If one fails, Claude never gets the skill. It is reported if its script does not exist, if it is not valid shell, or if it is a stand-in such as `cmd`.\n\n" +
		"A missing file that is only read is low, unless it once existed, since an earlier step may write it. A command with a fallback after `||`, or a pipe, stays quiet.",
	Example: "-- .claude/commands/release.md --\nThe changes since the last tag: !`bash scripts/changes.sh`\n",
	Claims:  []claim.Judge{configured.Skills, configured.Examples},
}
