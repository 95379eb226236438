package check

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/secret"
)

// ContextHook is a hook that Claude Code registers.
type ContextHook struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
	// Type is "command", "prompt", "agent", "http" or "mcp_tool".
	Type string `json:"type"`
	// Action is the command, the prompt or the tool, with credentials masked. A URL is left out.
	Action string `json:"action,omitempty"`
	// Why is the condition for a hook that not every session has.
	Why string `json:"why,omitempty"`
}

// ContextServer is an MCP server that Claude Code starts or connects to, once the user has approved it.
type ContextServer struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Type is "stdio", "http", "sse" or "ws".
	Type string `json:"type"`
	// Why is the condition for a server that not every session has.
	Why string `json:"why,omitempty"`
}

func active(project *load.Project) ([]ContextHook, []ContextServer) {
	hooks, servers := []ContextHook{}, []ContextServer{}
	for _, file := range project.Active() {
		doc, why := file.Document, secret.Mask(file.When)
		for _, h := range file.Hooks {
			line, _ := doc.Text.Position(h.Start)
			hooks = append(hooks, ContextHook{Path: doc.Path, Line: line, Event: h.Event, Matcher: secret.Mask(h.Matcher), Type: h.Type, Action: secret.Mask(h.Action), Why: why})
		}
		for _, s := range file.Servers {
			line, _ := doc.Text.Position(s.Name.Start)
			servers = append(servers, ContextServer{Path: doc.Path, Line: line, Name: secret.Mask(s.Name.Value), Type: s.Type, Why: why})
		}
	}
	return hooks, servers
}

// ignoredSettings returns the item of a JSON file of which nothing takes effect, or none.
func ignoredSettings(doc *load.Document) []ContextItem {
	why := doc.Why
	if doc.Loads != load.Never {
		if !doc.Settings.Void {
			return nil
		}
		why = strings.ReplaceAll(doc.Settings.WhyVoid, "`", "")
	}
	return []ContextItem{{Path: doc.Path, Type: string(doc.Type), Why: secret.Mask(why)}}
}
