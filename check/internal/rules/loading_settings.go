package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/claudecli"
)

var invalidSettings = &Rule{
	ID: "invalid-settings", Kind: finding.Loading, Severity: finding.High,
	Summary: "One fault in `.claude/settings.json` makes Claude Code ignore all of it.",
	Explanation: "Every hook, permission rule and exclusion in the file is lost, and the session starts anyway. One comment or trailing comma is enough, " +
		"or a wrong value at a known key, `hooks` as a list, or a malformed or misplaced `PreToolUse` or `PermissionRequest` hook.\n\n" +
		"Which values do this is measured, key by key, on Claude Code " + claudecli.Version + ". Unknown keys, a byte-order mark and CRLF stay quiet.",
	Example: `-- .claude/settings.json --
{"cleanupPeriodDays": "30", "permissions": {"deny": ["Read(.env)"]}}
`,
	Check: setupFaults(setup.OfSettings),
}

var ignoredSetting = &Rule{
	ID: "ignored-setting", Kind: finding.Loading, Severity: finding.High,
	Summary: "A key in `.claude/settings.json` is misspelt, written twice or has a value that Claude Code passes over.",
	Explanation: "Claude Code ignores keys that it does not know, and of two keys with one name it keeps the last. At some keys, such as `effortLevel`, it drops a wrong value and keeps the file. " +
		"The finding is high where a wrong key loses hooks, `deny` or `ask` rules or the sandbox, and low otherwise.\n\n" +
		"An unknown key stays quiet unless it is a near miss of a known one.",
	Example: `-- .claude/settings.json --
{"permission": {"deny": ["Read(.env)"]}}
`,
	Check: setupFaults(setup.OfKey),
}

var deadHook = &Rule{
	ID: "dead-hook", Kind: finding.Loading, Severity: finding.High,
	Summary: "A hook never runs, because of how it is written.",
	Explanation: "A hook in settings, a plugin or frontmatter is lost to a misspelt or misplaced event, a malformed group or value, `if` on an event without a tool, " +
		"or a matcher that can never fire, such as `bash`, `Bash(git *)` or `mcp__github`. The message says what is lost.\n\n" +
		"A malformed `PreToolUse` or `PermissionRequest` hook takes the whole plugin or subagent with it, and in settings it is `invalid-settings`. " +
		"A `hooks.json` inside `.claude` or `.claude-plugin` is med, or low beside hooks that do run. " +
		"An unknown event that is no near miss is low, since a newer release may have it. Unknown keys and tools stay quiet.",
	Example: `-- .claude/settings.json --
{"hooks": {"PreToolUse": [{"matcher": "bash", "hooks": [{"type": "command", "command": "make guard"}]}]}}
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		reportSetupFaults(p, doc, setup.OfHook)
		if doc.Settings != nil && doc.Flaw == load.WrongPlace && len(doc.Settings.Hooks) > 0 {
			reportStrayHooks(p, doc)
		}
	}),
}

func reportStrayHooks(p *Pass, doc *load.Document) {
	f := finding.Finding{Subject: "place", Severity: finding.Med, Message: "these hooks never run: Claude Code does not look for this file", Suggestion: "move them to `" + doc.Belongs + "`"}
	// Beside hooks that do run, it may be their source or another tool's copy.
	if right := p.At(doc.Belongs); right != nil && right.Settings != nil && len(right.Settings.Hooks) > 0 || doc.Shipped {
		f.Severity = finding.Low
	}
	p.Report(doc, f)
}

var deadPermission = &Rule{
	ID: "dead-permission", Kind: finding.Loading, Severity: finding.High,
	Summary: "A permission rule is skipped or matches nothing.",
	Explanation: "Claude Code skips a rule with a tool in lower case, empty or unclosed brackets, text after the bracket, or a URL in `WebFetch`. " +
		"`Write(PATH)` and `Glob(PATH)` match nothing, since paths are held against `Edit` and `Read` rules alone. " +
		"Neither does `Bash(curl:* | sh)`, where `:*` is not at the end. A list outside `permissions` is not read.\n\n" +
		"In a path, braces, variables, quotes, backslashes and commas are plain characters, and `/etc` lies in the project: write `//etc`. " +
		"In `Bash`, so are a leading `^` and a star before a closing `:*`. Another agent's tool, such as `Shell`, is low.\n\n" +
		"The finding is low in `allow`, where the cost is a question, and rules with the same fault cost once. " +
		"Unknown tools stay quiet, and so does a rule that another in its list makes up for.",
	Example: `-- .claude/settings.json --
{"permissions": {"deny": ["Write(migrations/**)"]}}
`,
	Check: setupFaults(setup.OfPermission),
}

// setupFaults makes the check that reports the faults of one topic.
func setupFaults(topic setup.Topic) func(*Pass) {
	return eachFile(func(p *Pass, doc *load.Document) { reportSetupFaults(p, doc, topic) })
}

func reportSetupFaults(p *Pass, doc *load.Document, topic setup.Topic) {
	// Other rules say why a file is not read at all.
	if doc.Setup() == nil || doc.Flaw != load.NoFlaw && doc.Flaw != load.Dropped {
		return
	}
	for _, fault := range doc.Setup().Faults {
		if fault.Topic != topic || fault.Unless != "" && p.Tree.Stat(tree.Join(doc.Home, fault.Unless)) != tree.Missing {
			continue
		}
		f := finding.Finding{Subject: fault.Subject, Message: fault.Loss + ": " + fault.Cause, Suggestion: fault.Advice, SureFix: fault.Sure}
		if fault.Minor {
			f.Severity = finding.Low
		}
		for _, fix := range fault.Fix {
			f.Edits = append(f.Edits, replace(doc, fix.Start, fix.End, fix.Value))
		}
		p.ReportAt(doc, fault.Start, max(fault.End, fault.Start+1), f)
	}
}

var deadExclude = &Rule{
	ID: "dead-exclude", Kind: finding.Loading, Severity: finding.Med,
	Summary: "A pattern in `claudeMdExcludes` cannot match, so the file that it means still loads.",
	Explanation: "The patterns are matched against the absolute paths of files. A relative pattern such as `legacy/CLAUDE.md`, one that starts with `~`, " +
		"and one that names a folder do nothing. A pattern that could match on another machine stays quiet.",
	Example: `-- .claude/settings.json --
{"claudeMdExcludes": ["legacy/CLAUDE.md"]}
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Settings == nil {
			return
		}
		for _, pattern := range doc.Settings.Excludes {
			why, better := whyExcludeIsDead(p, pattern.Value)
			if why == "" {
				continue
			}
			quoted := load.Quote(better)
			p.ReportAt(doc, pattern.Start, pattern.End, finding.Finding{
				Ref: pattern.Value, Message: fmt.Sprintf("`%s` excludes nothing: %s", pattern.Value, why), Suggestion: "write `" + better + "`",
				// Without a folder in it, the better pattern would take every file of that name.
				Edits: []finding.Edit{replace(doc, pattern.Start, pattern.End, quoted[1:len(quoted)-1])}, SureFix: strings.Count(better, "/") > 1 && pattern.Value[0] != '~' && pattern.Value[0] != '.',
			})
		}
	}),
}

func whyExcludeIsDead(p *Pass, pattern string) (why, better string) {
	isAbsolute := pattern == "" || pattern == "**" || strings.HasPrefix(pattern, "**/") || strings.ContainsAny(pattern[:1], `/\{(!@`) || len(pattern) > 1 && pattern[1] == ':'
	if better = pattern; !isAbsolute {
		for _, lead := range []string{"./", "~/", "*/"} {
			better = strings.TrimPrefix(better, lead)
		}
		why, better = "patterns are matched against absolute paths", "**/"+better
	}
	covers := func(pattern string) bool {
		return slices.ContainsFunc(p.Documents, func(doc *load.Document) bool { return p.Covers(pattern, doc.FoundAt()) })
	}
	if below := strings.TrimSuffix(better, "/") + "/**"; pattern != "" && !strings.HasSuffix(better, "*") && !covers(better) && (strings.HasSuffix(better, "/") || covers(below)) {
		return "patterns are matched against the absolute paths of files, not folders", below
	}
	return why, better
}

var deadServer = &Rule{
	ID: "dead-mcp-server", Kind: finding.Loading, Severity: finding.High,
	Summary: "An MCP server never starts, because of how or where it is declared.",
	Explanation: "Every server in `.mcp.json` is lost if the file is not strict JSON, or has `servers` or nothing in the place of `mcpServers`. " +
		"One server is lost if it has a `url` without a `type`, arguments inside `command`, a reserved name such as `workspace`, or a value of the wrong type, such as a number under `env`.\n\n" +
		"Claude Code reads no servers from a settings file or from inside `.claude`. A file there is med, since `--mcp-config` can name it. " +
		"Unset variables, a plugin's file without `mcpServers`, and another tool's file in a folder that Claude Code is not set up for stay quiet.",
	Example: `-- .mcp.json --
{"mcpServers": {"tickets": {"url": "https://tickets.example.com/mcp"}}}
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		switch {
		case doc.Settings != nil && doc.Flaw == load.WrongPlace:
			checkMisplacedServers(p, doc)
		case doc.Settings == nil || !p.isOtherToolsServers(doc):
			reportSetupFaults(p, doc, setup.OfServer)
		}
	}),
}

// isOtherToolsServers reports whether a .mcp.json in another layout may be meant for Visual Studio, or for a plugin without a manifest.
func (p *Pass) isOtherToolsServers(doc *load.Document) bool {
	if doc.Settings.Kind != setup.Servers || !slices.ContainsFunc(doc.Settings.Faults, func(f setup.Fault) bool { return f.Subject == "wrapper" }) {
		return false
	}
	names := p.Tree.List(doc.Home)
	hasSolution := slices.ContainsFunc(names, func(name string) bool { return vocab.EndsWith(strings.ToLower(name), ".sln", ".slnx") })
	if hasSolution && strings.Contains(doc.Text.Source, `"servers"`) {
		return true
	}
	return doc.Home != "" && !slices.Contains(names, ".claude") && !slices.Contains(names, "CLAUDE.md")
}

func checkMisplacedServers(p *Pass, doc *load.Document) {
	servers := slices.Clone(doc.Settings.Servers)
	if right := p.At(doc.Belongs); right != nil && right.Settings != nil {
		servers = slices.DeleteFunc(servers, func(server setup.Server) bool {
			return slices.ContainsFunc(right.Settings.Servers, func(other setup.Server) bool { return other.Name.Value == server.Name.Value })
		})
	}
	if len(servers) == 0 {
		return
	}
	f := finding.Finding{
		Subject: "place", Severity: finding.Med, Suggestion: "move them to `" + doc.Belongs + "`",
		Message: "these servers start only with `--mcp-config`: Claude Code does not look for them inside `.claude`",
	}
	if p.Tree.Stat(doc.Belongs) == tree.Missing && len(doc.Aliases) == 0 {
		f.Edits = []finding.Edit{{Op: finding.Move, File: doc.Path, To: doc.Belongs}}
	}
	p.ReportAt(doc, servers[0].Name.Start, servers[0].Name.End, f)
}
