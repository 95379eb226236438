package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

var invalidPlugin = &Rule{
	ID: "invalid-plugin", Kind: finding.Loading, Severity: finding.High,
	Summary: "A fault in `plugin.json` or `marketplace.json` keeps a plugin from loading.",
	Explanation: "A plugin is lost whole if its manifest is not strict JSON, lacks a `name` or has `@`, `:` or a slash in it, has a path without `./`, names a folder under `agents`, " +
		"or has a malformed option, command, language server, monitor, channel or dependency. " +
		"A marketplace cannot be added without a `name` and an `owner`. One of its plugins cannot be installed if its `source` lacks `./` " +
		"(a bare name needs `metadata.pluginRoot`), and does not load if an entry with `\"strict\": false` lists parts beside a `plugin.json`.\n\n" +
		"Unknown keys and plugins below a folder such as `archive` or `backups` stay quiet, and so does what `claude plugin validate` rejects but a session loads, such as `author` as a string in `plugin.json`.",
	Example: `-- .claude-plugin/plugin.json --
{"name": "lantern", "agents": "./agents"}
-- agents/reviewer.md --
---
name: reviewer
description: Reviews SQL. Use after a query changes.
---
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		reportSetupFaults(p, doc, setup.OfPlugin)
		if doc.Settings != nil {
			checkTwoManifests(p, doc)
		}
	}),
}

func checkTwoManifests(p *Pass, doc *load.Document) {
	for _, plugin := range doc.Settings.Plugins {
		listsParts := slices.ContainsFunc(plugin.Parts, func(part setup.Part) bool { return slices.Contains([]string{"skills", "commands", "agents"}, part.Key) })
		if plugin.Sole == nil || !listsParts {
			continue
		}
		own := tree.Join(doc.Home, plugin.Folder, ".claude-plugin/plugin.json")
		if _, kind := p.Tree.Resolve(own); kind == tree.File {
			p.ReportAt(doc, plugin.Sole.Start, plugin.Sole.End, finding.Finding{
				Subject: plugin.Name + " strict", Suggestion: "remove `\"strict\": false`, or list the parts in one of the two files only",
				Message: fmt.Sprintf("the plugin `%s` installs but does not load: with `\"strict\": false` this entry lists its parts, and `%s` exists too", plugin.Name, own),
				Related: []finding.Place{{File: own, Line: 1}},
			})
		}
	}
}

var pluginReference = &Rule{
	ID: "plugin-reference", Kind: finding.Loading, Severity: finding.Med,
	Summary: "A plugin's text looks for one of its parts where Claude Code does not have it.",
	Explanation: "An installed skill is told only its own folder. Its links and `${CLAUDE_SKILL_DIR}` start there, and `${CLAUDE_PLUGIN_ROOT}` at the plugin's root. " +
		"A path is reported if its file exists only from the other of the two. So is a `subagent_type` with the plugin's own prefix that names none of its subagents.\n\n" +
		"The subagents of other plugins stay quiet.",
	Example: `-- .claude-plugin/plugin.json --
{"name": "lantern"}
-- references/style.md --
# Style
-- skills/review/SKILL.md --
---
description: Reviews SQL. Use after a query changes.
---
Follow [the style](references/style.md).
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.InPlugin && doc.Settings == nil && doc.Flaw == load.NoFlaw {
			checkOwnSubagents(p, doc)
			checkSkillPaths(p, doc)
		}
	}),
}

var (
	subagentCall = lazy.Regexp("subagent_type[\"'`]?\\s*[:=]\\s*[\"'`]?([\\w.-]+):([\\w:-]*\\w)(?:[\"'`,)\\s]|$)")
	skillPath    = lazy.Regexp(`(\]\((?:\./)?|\$\{CLAUDE_SKILL_DIR\}/|\$\{CLAUDE_PLUGIN_ROOT\}/)(\w[\w.-]*/[\w./-]*\.\w+)`)
)

func checkOwnSubagents(p *Pass, doc *load.Document) {
	manifest, source := p.At(tree.Join(doc.Home, ".claude-plugin/plugin.json")), doc.Text.Source
	if manifest == nil || manifest.Settings == nil || len(manifest.Settings.Plugins) == 0 || !strings.Contains(source, "subagent_type") {
		return
	}
	for _, at := range subagentCall().FindAllStringSubmatchIndex(source, mostFindings) {
		plugin, called := source[at[2]:at[3]], source[at[4]:at[5]]
		name := called[strings.LastIndexByte(called, ':')+1:]
		isDefined := slices.ContainsFunc(p.Documents, func(other *load.Document) bool {
			return other.Type == load.Subagent && other.Home == doc.Home && (other.Name == name || path.Base(other.Path) == name+".md")
		})
		if plugin == manifest.Settings.Plugins[0].Name && !isDefined {
			p.ReportAt(doc, at[2], at[5], finding.Finding{
				Ref: source[at[2]:at[5]], Message: fmt.Sprintf("this call fails: the plugin `%s` has no subagent `%s`", plugin, called),
				Suggestion: "name one that lies in `" + tree.Join(doc.Home, "agents") + "/`, or add it there",
			})
		}
	}
}

func checkSkillPaths(p *Pass, doc *load.Document) {
	source := doc.Text.Source
	if doc.Type != load.Skill || !vocab.HoldsAny(source, "](", "${CLAUDE_") {
		return
	}
	for _, at := range skillPath().FindAllStringSubmatchIndex(source, mostFindings) {
		lead, written := source[at[2]:at[3]], source[at[4]:at[5]]
		start, sought, found, better := at[2], doc.Bundle, doc.Home, "${CLAUDE_PLUGIN_ROOT}/"
		if strings.Contains(lead, "PLUGIN") {
			sought, found, better = doc.Home, doc.Bundle, "${CLAUDE_SKILL_DIR}/"
		} else if lead[0] == ']' {
			start, better = start+len("]("), strings.Repeat("../", strings.Count(tree.Relative(doc.Home, doc.Bundle), "/")+1)
		}
		// A link in code is an example of one.
		block := doc.Markdown.BlockAt(start)
		if _, kind := p.Tree.Resolve(tree.Join(sought, written)); kind != tree.Missing || lead[0] == ']' && (block == nil || block.IsCode()) {
			continue
		}
		if p.Tree.Stat(tree.Join(found, written)) == tree.File && !p.Tree.Ignored(tree.Join(sought, written), false) {
			p.ReportAt(doc, start, at[5], finding.Finding{
				Ref: written, Suggestion: "write `" + better + written + "`", Edits: []finding.Edit{replace(doc, start, at[4], better)},
				Message: fmt.Sprintf("once the plugin is installed this leads to `%s`, but the file is `%s`", tree.Join(sought, written), tree.Join(found, written)),
			})
		}
	}
}
