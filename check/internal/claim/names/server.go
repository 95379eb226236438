package names

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

const toolPrefix = "mcp__"

type toolOn = claim.Mention[*claim.Spot]

// Tool is the server in an MCP tool's name, `mcp__SERVER__TOOL`. A user has servers of their own, so only one that the change takes away is missed.
var Tool = &claim.Kind[*claim.Spot]{
	Name: "mcp-tool", Extract: func(on *claim.Page) []*claim.Spot { return toolsIn(on.Source) }, Resolve: resolveTool,
	Sought: func(m toolOn) string { return "the MCP server `" + serverOf(m.Claim) + "`" },
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Gone | prose.Banned}},
}

var toolName = lazy.Regexp(`mcp__[\w-]+`)

var toolsIn = claim.Once(func(source *claim.Source) (found []*claim.Spot) {
	text := source.Text.Source
	if !strings.Contains(text, toolPrefix) {
		return nil
	}
	for _, match := range toolName().FindAllStringIndex(text, -1) {
		// The pattern is far quicker for starting with plain text.
		start := match[0]
		if start > 0 && vocab.IsWordByte(text[start-1]) {
			continue
		}
		server, _, _ := strings.Cut(text[start+len(toolPrefix):match[1]], "__")
		found = append(found, &claim.Spot{
			Start: start, End: start + len(toolPrefix+server), Block: source.Markdown.BlockAt(start), Subject: toolPrefix + server, Tentative: true,
		})
	}
	return found
})

func serverOf(s *claim.Spot) string { return strings.TrimPrefix(s.Subject, toolPrefix) }

func resolveTool(m toolOn) claim.Resolution {
	name := serverOf(m.Claim)
	if server, ok := serversOf(m.World)[name]; ok {
		return claim.Holds(server.file)
	}
	var old server
	if m.Base != nil {
		old = serversOf(m.Base)[name]
	}
	switch {
	case old.file == "":
		return claim.Unknown("the repository does not declare it, but the user may have it")
	case !m.AboutRepository && !strings.HasPrefix(name, pluginPrefix):
		return claim.Unknown(claim.NotAboutRepository)
	case mayStillDeclare(m, old.file):
		return claim.Unknown("`" + old.file + "` cannot be read, or is now ignored by git")
	case m.Doc.Front.Get("mcpServers").Key != "":
		return claim.Unknown("this subagent declares servers of its own")
	}
	heir := renamedServer(m.World, old)
	fault := &claim.Fault{Evidence: claim.RemovedByChange, Report: func() claim.Report { return reportTool(m, name, old, heir) }}
	if heir != "" {
		// Beside the new name, the old one is kept on purpose.
		return claim.Missing(fault.WeakIf(strings.Contains(m.LineAt(m.Claim), toolPrefix+heir+"__")))
	}
	// A rule for a tool that is gone does no harm.
	return claim.Missing(fault.WeakIf(m.Doc.Settings != nil && slices.ContainsFunc(m.Doc.Settings.Permissions, func(rule setup.Permission) bool {
		return rule.Start <= m.Claim.Start && m.Claim.Start < rule.End
	})))
}

func mayStillDeclare(m toolOn, file string) bool {
	if now := m.PageAt(file); now != nil && now.Doc.Settings != nil {
		return now.Doc.Settings.Void || now.Doc.Settings.Limit != "" || now.Doc.Flaw.Unread()
	}
	return m.Tree.Ignored(file, false)
}

func reportTool(m toolOn, name string, old server, heir string) claim.Report {
	if heir == "" {
		return claim.Report{Message: fmt.Sprintf("this change removed the MCP server `%s` from `%s`", name, old.file), Suggestion: claim.Removal}
	}
	return claim.Report{
		Message:    fmt.Sprintf("this change renamed the MCP server `%s` to `%s`, and its tools with it", name, heir),
		Suggestion: "write `" + toolPrefix + heir + "`", Fixes: []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: toolPrefix + heir}},
		// In a file that has the new name too, the old one may need no successor.
		Unsure: strings.Contains(m.Doc.Text.Source, toolPrefix+heir+"__"),
	}
}

// pluginPrefix starts the name of a plugin's server, which goes on with the plugin's name.
const pluginPrefix = "plugin_"

type server struct{ file, target string }

// serversOf returns a world's servers, under the names that their tools carry.
var serversOf = claim.Once(func(w *claim.World) map[string]server {
	servers := map[string]server{}
	for _, doc := range w.Project.Documents {
		if doc.Settings == nil || doc.Flaw != load.NoFlaw || doc.Settings.Kind == setup.Marketplace {
			continue
		}
		for _, s := range doc.Settings.Servers {
			if doc.InPlugin {
				servers[asInToolName(pluginPrefix+pluginName(w, doc.Home)+"_"+s.Name.Value)] = server{doc.Path, s.Target}
			}
			if !doc.InPlugin || doc.Path == ".mcp.json" {
				servers[asInToolName(s.Name.Value)] = server{doc.Path, s.Target}
			}
		}
	}
	return servers
})

func pluginName(w *claim.World, root string) string {
	if manifest := w.Project.At(tree.Join(root, ".claude-plugin/plugin.json")); manifest != nil && manifest.Settings != nil && len(manifest.Settings.Plugins) == 1 {
		return manifest.Settings.Plugins[0].Name
	}
	return path.Base(root)
}

func asInToolName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r < 0x80 && vocab.IsWordByte(byte(r)) {
			return r
		}
		return '_'
	}, name)
}

// renamedServer returns the one server that the change adds with the command or URL of an old one, or "".
func renamedServer(w *claim.World, old server) string {
	var heirs []string
	for name, s := range serversOf(w) {
		if _, existed := serversOf(w.Base)[name]; !existed && s.target == old.target && s.target != "" {
			heirs = append(heirs, name)
		}
	}
	return claim.Sole(heirs)
}
