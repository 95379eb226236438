package rules

import (
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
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
