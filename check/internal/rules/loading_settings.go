package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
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
		f := finding.Finding{Subject: fault.Subject, Message: fault.Loss + ": " + fault.Cause, Suggestion: fault.Advice, SureFix: fault.Sure && fault.Fix != nil}
		if fault.Minor {
			f.Severity = finding.Low
		}
		for _, fix := range fault.Fix {
			f.Edits = append(f.Edits, replace(doc, fix.Start, fix.End, fix.Value))
		}
		p.ReportAt(doc, fault.Start, max(fault.End, fault.Start+1), f)
	}
}
