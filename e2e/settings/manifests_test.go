//go:build e2e

package settings

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/claudemock"
)

// variants returns a value with each of its parts, in turn, replaced or left out.
func variants(v any) (all []any) {
	others := []any{"zz", "", 7, 0, 1.5, true, []any{}, object{}, nil}
	switch v := v.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			for _, other := range slices.Concat(others, []any{absent{}}, variants(v[key])) {
				all = append(all, with(v, key, other))
			}
		}
	case []any:
		for _, other := range slices.Concat(others, variants(v[0])) {
			all = append(all, []any{other})
		}
	}
	return all
}

// variantsOf returns some objects, which are given as JSON, and their variants.
func variantsOf(t *testing.T, texts ...string) (all []any) {
	for _, text := range texts {
		var v any
		must(t, json.Unmarshal([]byte(text), &v))
		all = slices.Concat(all, []any{v}, variants(v))
	}
	return all
}

// launched is the first message of a session.
type launched struct {
	Subtype string
	Plugins []struct{ Path string }
	Servers []struct{ Name string }         `json:"mcp_servers"`
	Errors  []struct{ Type, Plugin string } `json:"plugin_errors"`
}

func launch(t *testing.T, server *claudemock.Server, dir string, args ...string) (first launched) {
	out := server.Command(t, dir, t.TempDir(), append([]string{"-p", "hello", "--output-format", "stream-json", "--verbose"}, args...)...)
	for line := range strings.Lines(out) {
		if json.Unmarshal([]byte(line), &first) == nil && first.Subtype == "init" {
			return first
		}
	}
	t.Fatalf("no session started: %s", out)
	return first
}

func TestPluginsAreLostExactlyWhereReported(t *testing.T) {
	const option, monitor = `{"type": "string", "title": "t", "description": "d"}`, `{"name": "n", "command": "true", "description": "d"}`
	manifests := variantsOf(t,
		`{"version": "1", "description": "d", "author": {"name": "a"}, "keywords": ["a"], "defaultEnabled": true, "settings": {}}`,
		`{"userConfig": {"port": {"type": "number", "title": "t", "description": "d", "default": 1, "required": false, "multiple": false, "sensitive": false, "min": 1, "max": 2}}}`,
		`{"commands": {"c": {"content": "x", "description": "d", "argumentHint": "a", "model": "m", "allowedTools": ["Read"]}}}`,
		`{"commands": {"c": {"source": "./c.md"}}}`,
		`{"lspServers": {"go": {"command": "true", "args": ["a"], "extensionToLanguage": {".go": "go"}, "transport": "socket", "env": {"A": "b"},
			"workspaceFolder": "a", "startupTimeout": 5, "shutdownTimeout": 5, "restartOnCrash": false, "maxRestarts": 1}}}`,
		`{"lspServers": [{"go": {"command": "true", "extensionToLanguage": {".go": "go"}}}]}`,
		`{"channels": [{"server": "s", "displayName": "d"}]}`,
		`{"monitors": [{"name": "n", "command": "true", "description": "d", "when": "on-skill-invoke:a"}]}`,
		`{"experimental": {"monitors": [`+monitor+`]}}`,
		`{"themes": ["./t"], "workflows": ["./t"], "outputStyles": ["./t"]}`,
		`{"dependencies": [{"name": "p0"}]}`,
	)
	for _, text := range []string{
		`{"name": "@a/b"}`, `{"name": "a:b"}`, `{"name": "a b"}`, `{"name": "A_b.c"}`, `{"name": ""}`, `{"monitors": "./m.json"}`, `{"monitors": "./m"}`,
		`{"userConfig": {"a-b": ` + option + `}}`, `{"commands": {"c": {"content": "x", "source": "./c.md"}}}`, `{"dependencies": ["a b"]}`,
		`{"lspServers": {"go": {"command": "a b", "extensionToLanguage": {".go": "go"}}}}`, `{"lspServers": {"go": {"command": "a", "extensionToLanguage": {"go": "go"}}}}`,
	} {
		manifests = append(manifests, variantsOf(t, text)[0])
	}
	dir, files, lost := t.TempDir(), map[string]string{}, map[string]bool{}
	var args []string
	fileOf := func(plugin string) string { return plugin + "/.claude-plugin/plugin.json" }
	for i, manifest := range manifests {
		name := fmt.Sprint("p", i)
		if manifest.(object)["name"] == nil {
			manifest = with(manifest, "name", name)
		}
		files[fileOf(name)], lost[fileOf(name)], args = encode(t, manifest), true, append(args, "--plugin-dir", name)
	}
	write(t, dir, files)
	session := launch(t, claudemock.NewServer(t, claudemock.Script(claudemock.Say("done"))), dir, args...)
	for _, plugin := range session.Plugins {
		lost[fileOf(filepath.Base(plugin.Path))] = false
	}
	// A sound manifest may depend on a plugin that is not there.
	for _, failure := range session.Errors {
		if name, _, _ := strings.Cut(failure.Plugin, "@"); failure.Type == "dependency-unsatisfied" {
			lost[fileOf(name)] = false
		}
	}
	compare(t, dir, "invalid-plugin", files, lost)
}

func TestServersAreSkippedExactlyWhereReported(t *testing.T) {
	server := claudemock.NewServer(t, claudemock.Script(claudemock.Say("done")))
	remote := `"url": "` + server.URL + `/mcp", "headers": {"A": "b"}, "timeout": 5000, "alwaysLoad": false, "oauth": {"clientId": "a", "callbackPort": 8000, "scopes": "a"}`
	all := object{}
	for i, variant := range variantsOf(t,
		`{"type": "stdio", "command": "true", "args": ["a"], "env": {"A": "b"}, "timeout": 5000, "alwaysLoad": false, "cwd": "."}`,
		`{"type": "http", "headersHelper": "true", `+remote+`}`, `{"type": "sse", `+remote+`}`,
	) {
		all[fmt.Sprint("s", i)] = variant
	}
	for _, name := range []string{"workspace", "claude-in-chrome", "computer-use", "ide"} {
		all[name] = object{"command": "true", "args": []string{name}}
	}
	all["sdk"] = object{"type": "sdk", "name": "sdk"}

	project, files, lost := t.TempDir(), map[string]string{}, map[string]bool{}
	write(t, project, map[string]string{".mcp.json": encode(t, object{"mcpServers": all})})
	for name, variant := range all {
		files[name+"/.mcp.json"], lost[name+"/.mcp.json"] = encode(t, object{"mcpServers": object{name: variant}}), true
	}
	for _, kept := range launch(t, server, project).Servers {
		lost[kept.Name+"/.mcp.json"] = false
	}
	dir := t.TempDir()
	write(t, dir, files)
	compare(t, dir, "dead-mcp-server", files, lost)
}
