package configured

import (
	"fmt"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Script is a file that a hook or a server is sure to run, with the way in which its path starts.
type Script struct {
	Command setup.Command
	// Literal holds the path without quotes. It bounds the path if IsSpelt, and else the string that holds it.
	setup.Literal
	IsSpelt bool
	// Unset is a variable at its start that Claude Code leaves without a value, or "".
	Unset string
	// IsRelative is set where it starts in whatever folder the command is run in.
	IsRelative bool
}

// PluginRoot is the variable in which Claude Code gives a plugin's folder.
const PluginRoot = "CLAUDE_PLUGIN_ROOT"

// otherVariables are set by other agents and by editors, or are only thought to exist.
const otherVariables vocab.Words = " PLUGIN_ROOT CODEX_PLUGIN_ROOT CURSOR_PLUGIN_ROOT DROID_PLUGIN_ROOT extensionPath workspaceFolder workspaceRoot" +
	" CODEX_PROJECT_DIR CURSOR_PROJECT_DIR GEMINI_PROJECT_DIR FACTORY_PROJECT_DIR CLAUDE_PROJECT_ROOT CLAUDE_PLUGIN_DIR "

// Scripts returns the scripts of a document's hooks and servers.
func Scripts(doc *load.Document) (scripts []Script) {
	for _, command := range doc.Commands() {
		if command.Role != setup.HookCommand && command.Role != setup.ServerCommand {
			continue
		}
		entersFolder := strings.Contains(command.Value, "cd ") || strings.Contains(command.Value, "pushd ")
		for _, a := range namedFiles(command) {
			if a.file.Role != toolchain.Run || a.call.When == shell.Perhaps || a.call.AfterTest {
				continue
			}
			s := Script{Command: command, Literal: holderOf(command, a.file.Word)}
			s.Unset = unsetVariable(doc, s.Value, a.file.Value)
			s.IsRelative = isPlainPath(a.file.Value) && a.file.Dir == "" && !entersFolder
			if written := doc.Text.Source[s.Start:s.End]; strings.Count(written, a.file.Text) == 1 && !strings.ContainsAny(a.file.Text, `"'`) {
				s.Start += strings.Index(written, a.file.Text)
				s.End, s.IsSpelt = s.Start+len(a.file.Text), true
			}
			s.Value = a.file.Value
			scripts = append(scripts, s)
		}
	}
	return scripts
}

// unsetVariable returns the variable that a path starts with, if nothing gives it a value. holder is the string that the path stands in.
func unsetVariable(doc *load.Document, holder, p string) string {
	first, _, _ := strings.Cut(p, "/")
	name := strings.TrimSuffix(strings.TrimPrefix(first, "${"), "}")
	hasOwnValue := strings.Contains(holder, name+":") || strings.Contains(holder, name+"-") || strings.Contains(holder, name+"=") ||
		strings.Contains(doc.Text.Source, `"`+name+`":`)
	if first != "${"+name+"}" || hasOwnValue {
		return ""
	}
	kind := doc.Setup().Kind
	// A .mcp.json deeper down may be that of a plugin without a manifest.
	isProjectServer := kind == setup.Servers && doc.Home == ""
	if otherVariables.Has(name) || name == PluginRoot && kind == setup.Settings || name == shell.ProjectDir && isProjectServer {
		return name
	}
	return ""
}

// Rooted returns the text that makes a script's path start at a variable, or "" if its place or its quotes leave that unclear.
func (s Script) Rooted(doc *load.Document, variable, below string) string {
	if doc.Settings == nil || !s.IsSpelt {
		return "" // YAML has too many ways to quote
	}
	before, below := doc.Text.Source[s.Command.Start:max(s.Start, s.Command.Start)], path.Clean(below)
	switch {
	case s.Command.Direct:
		return fmt.Sprintf("${%s}/%s", variable, below)
	case strings.Count(before, "'")%2 == 1, strings.Contains(before, "$("):
		return ""
	case strings.Count(before, `\"`)%2 == 1:
		return fmt.Sprintf("$%s/%s", variable, below)
	}
	return fmt.Sprintf(`\"$%s\"/%s`, variable, below)
}
