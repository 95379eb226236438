// Package mcptools judges the names of MCP tools, `mcp__SERVER__TOOL`, against the servers that the repository declares.
package mcptools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

const prefix = "mcp__"

type mention = claim.Mention[*claim.Spot]

// Kind is the server in a tool's name. A user has servers of their own, so only one that the change takes away is missed.
var Kind = &claim.Kind[*claim.Spot]{
	Name: "mcp-tool", Extract: func(on *claim.Page) []*claim.Spot { return namesIn(on.Source) }, Resolve: claim.Each(resolve),
	Sought: func(m mention) string { return "the MCP server `" + serverOf(m.Claim) + "`" },
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Gone | prose.Banned}},
}

var toolName = lazy.Regexp(`mcp__[\w-]+`)

var namesIn = claim.Once(func(source *claim.Source) (found []*claim.Spot) {
	text := source.Text.Source
	if !strings.Contains(text, prefix) {
		return nil
	}
	for _, match := range toolName().FindAllStringIndex(text, -1) {
		// The pattern is far quicker for starting with plain text.
		if startsWord := match[0] == 0 || !vocab.IsWordByte(text[match[0]-1]); !startsWord {
			continue
		}
		server, _, _ := strings.Cut(text[match[0]+len(prefix):match[1]], "__")
		found = append(found, &claim.Spot{
			Start: match[0], End: match[0] + len(prefix+server), Block: source.Markdown.BlockAt(match[0]), Subject: prefix + server, Tentative: true,
		})
	}
	return found
})

func serverOf(s *claim.Spot) string { return strings.TrimPrefix(s.Subject, prefix) }

func resolve(m mention) claim.Resolution {
	name := serverOf(m.Claim)
	if server, ok := declared(m.World)[name]; ok {
		return claim.Holds(server.file)
	}
	var old server
	if m.Base != nil {
		old = declared(m.Base)[name]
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
	return claim.Missing(claim.Fault{Evidence: claim.RemovedByChange, Report: func() claim.Report { return report(m, name, old) }})
}

func mayStillDeclare(m mention, file string) bool {
	if now := m.PageAt(file); now != nil && now.Doc.Settings != nil {
		return now.Doc.Settings.Void || now.Doc.Settings.Limit != "" || now.Doc.Flaw.Unread()
	}
	return m.Tree.Ignored(file, false)
}

func report(m mention, name string, old server) claim.Report {
	heir := successor(m.World, old)
	if heir == "" {
		// A rule for a tool that is gone does no harm.
		isRule := m.Doc.Settings != nil && slices.ContainsFunc(m.Doc.Settings.Permissions, func(rule setup.Permission) bool {
			return rule.Start <= m.Claim.Start && m.Claim.Start < rule.End
		})
		return claim.Report{Message: fmt.Sprintf("this change removed the MCP server `%s` from `%s`", name, old.file), Suggestion: claim.Removal, Low: isRule}
	}
	return claim.Report{
		Message:    fmt.Sprintf("this change renamed the MCP server `%s` to `%s`, and its tools with it", name, heir),
		Suggestion: "write `" + prefix + heir + "`", Fixes: []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: prefix + heir}},
		// Beside the new name, the old one is kept on purpose or needs no successor.
		Low: strings.Contains(m.LineAt(m.Claim), prefix+heir+"__"), Unsure: strings.Contains(m.Doc.Text.Source, prefix+heir+"__"),
	}
}
