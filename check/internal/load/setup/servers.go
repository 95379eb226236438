package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Server is an MCP server.
type Server struct {
	Name Literal
	// Type is "stdio", "http", "sse" or "ws".
	Type string
	// Target is the command with its arguments, or the URL. It tells a renamed server from a new one, and may hold a token.
	Target string
	// Lost is set where a fault keeps this server from starting.
	Lost bool
}

// reservedServers are the names that Claude Code keeps for itself. A plugin's servers get a prefix.
var reservedServers = []string{"claude-in-chrome", "computer-use", "workspace"}

// serverFile reads a .mcp.json.
func (r *reader) serverFile(root *value) {
	if servers := root.get("mcpServers"); servers != nil {
		for _, f := range r.misfits(servers, &shape{kinds: object}, "mcpServers") {
			if !servers.isEmpty() {
				r.void(f)
			}
		}
		r.servers(servers)
		return
	}
	switch other := slices.IndexFunc(root.items, holdsServers); {
	case holdsServers(root) && r.Kind == PluginServers:
		r.servers(root)
	case holdsServers(root):
		r.void(at(root, Fault{Subject: "wrapper", Cause: "they stand outside `mcpServers`", Advice: "put them inside `{\"mcpServers\": …}`", Fix: r.wrapped(root, "mcpServers")}))
		r.servers(root)
	case other >= 0:
		key := root.items[other].key
		r.void(at(key, Fault{Subject: "wrapper", Cause: fmt.Sprintf("Claude Code reads `mcpServers`, not `%s`", key.Value), Advice: "write `mcpServers`", Fix: key.becomes("mcpServers")}))
		r.servers(root.items[other])
	}
}

func holdsServers(v *value) bool {
	for _, server := range v.members() {
		if server.get("command") != nil || server.get("url") != nil {
			return true
		}
	}
	return false
}

func (r *reader) servers(v *value) {
	for name, server := range v.members() {
		if !server.is(object) && (isSwitchedOff(name) || strings.HasPrefix(name, "$")) {
			continue // a comment
		}
		faults := r.serverFaults(server)
		for _, f := range faults {
			f.Subject = name + " " + f.Subject
			// In a manifest, a server of the wrong shape fails all of it. One that cannot start does not.
			if isManifest := r.Kind == Plugin || r.Kind == Marketplace; isManifest && f.Cause != causeOfGluedArguments {
				f.Cause = fmt.Sprintf("in the server `%s`, %s", name, f.Cause)
				r.void(f)
			} else {
				r.lose(OfServer, fmt.Sprintf("the server `%s` never starts", name), f)
			}
		}
		typ := transport(server)
		r.Servers = append(r.Servers, Server{Name: server.key.Literal, Type: typ, Target: action(server) + server.get("url").scalar(), Lost: len(faults) > 0})
		if command := server.get("command"); command.is(text) && typ == "stdio" && len(faults) == 0 {
			r.addCommand(Command{Literal: command.Literal, Role: ServerCommand, Direct: true, Args: server.get("args").texts(), HasCwd: server.get("cwd") != nil})
		}
	}
}

func transport(server *value) string {
	return strings.TrimPrefix(cmp.Or(server.get("type").scalar(), "stdio"), "streamable-")
}

const causeOfGluedArguments = "`command` is one program, and no shell splits off its arguments"

func (r *reader) serverFaults(server *value) []Fault {
	if !server.is(object) {
		return []Fault{at(server.key, Fault{Cause: "it must be an object, not " + server.kind.String(), Advice: "give it a `command`, or a `type` and a `url`"})}
	}
	if faults := r.misfits(server, shapes()["server"], ""); len(faults) > 0 {
		return faults
	}
	switch url, command := server.get("url"), server.get("command"); {
	case r.Kind == Servers && slices.Contains(reservedServers, server.key.Value):
		return []Fault{at(server.key, Fault{Subject: "name", Cause: "Claude Code keeps this name for itself", Advice: "rename the server"})}
	case server.get("type") == nil && command == nil && url != nil:
		added := `"type": "http"`
		if strings.HasSuffix(strings.TrimSuffix(url.scalar(), "/"), "/sse") {
			added = `"type": "sse"`
		}
		return []Fault{at(server.key, Fault{Subject: "type", Cause: "it has a `url` but no `type`", Advice: "add `" + added + "`", Fix: r.insertedBefore(url, added)})}
	case transport(server) == "stdio" && hasGluedArguments(command.scalar()):
		return []Fault{r.gluedArguments(server)}
	}
	return r.misfits(server, shapes()["server.="+transport(server)], "")
}

// hasGluedArguments tells `npx -y tides` from a program in a folder such as `C:\Program Files`.
func hasGluedArguments(program string) bool {
	first, _, hasMore := strings.Cut(strings.TrimSpace(program), " ")
	return hasMore && (!strings.ContainsAny(first, `/\$`) || strings.Contains(program, " -"))
}

func (r *reader) gluedArguments(holder *value) Fault {
	command := holder.get("command")
	f := at(command, Fault{Subject: "command", Cause: causeOfGluedArguments, Advice: "move them to `args`"})
	if written := r.source[command.Start:command.End]; holder.get("args") == nil && !strings.ContainsAny(written, `\'&|;<>=`) {
		if words := strings.Fields(written); len(words) > 1 {
			f.Fix = command.becomes(words[0] + `", "args": ["` + strings.Join(words[1:], `", "`) + `"]`)
			f.Fix[0].End++ // the closing quote
		}
	}
	return f
}
