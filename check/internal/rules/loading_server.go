package rules

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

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
