package setup

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// repaired applies a fault's fix.
func repaired(source string, f Fault) string {
	for _, fix := range slices.Backward(f.Fix) {
		source = source[:fix.Start] + fix.Value + source[fix.End:]
	}
	return source
}

var repairs = []struct {
	kind          Kind
	before, after string
}{
	{Settings, `{"claudeMdExcludes": ["a",],}`, `{"claudeMdExcludes": ["a"]}`},
	{Settings, `{"cleanupPeriodDays": "30"}`, `{"cleanupPeriodDays": 30}`},
	{Settings, `{"verbose": "true"}`, `{"verbose": true}`},
	{Settings, `{"permissions": {"deny": "Read(a)"}}`, `{"permissions": {"deny": ["Read(a)"]}}`},
	{Settings, `{"permissions": {"defaultMode": "accept-edits"}}`, `{"permissions": {"defaultMode": "acceptEdits"}}`},
	{Settings, `{"permissions": {"Deny": ["Bash"]}}`, `{"permissions": {"deny": ["Bash"]}}`},
	{Settings, `{"permissions": {"deny": ["Bash(rm)*"]}}`, `{"permissions": {"deny": ["Bash(rm*)"]}}`},
	{Settings, `{"permissions": {"ask": ["WebFetch(https://a.io/*)"]}}`, `{"permissions": {"ask": ["WebFetch(domain:a.io)"]}}`},
	{Settings, `{"hooks": {"stop": [{"hooks": []}]}}`, `{"hooks": {"Stop": [{"hooks": []}]}}`},
	{Settings, `{"hooks": {"Stop": [{"type": "command", "command": "a"}]}}`, `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a"}]}]}}`},
	{Settings, "{\"hooks\": {\"Stop\": [{\"hooks\": [{\n  \"command\": \"a\"}]}]}}", "{\"hooks\": {\"Stop\": [{\"hooks\": [{\n  \"type\": \"command\",\n  \"command\": \"a\"}]}]}}"},
	{Settings, `{"hooks": {"PreToolUse": [{"matcher": ["Edit", "Write"], "hooks": []}]}}`, `{"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": []}]}}`},
	{Settings, `{"hooks": {"PreToolUse": [{"matcher": "edit|write", "hooks": []}]}}`, `{"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": []}]}}`},
	{Servers, `{"servers": {"a": {"command": "b"}}}`, `{"mcpServers": {"a": {"command": "b"}}}`},
	{Servers, `{"a": {"command": "b"}}`, `{"mcpServers": {"a": {"command": "b"}}}`},
	{Servers, `{"mcpServers": {"a": {"url": "u/sse"}}}`, `{"mcpServers": {"a": {"type": "sse", "url": "u/sse"}}}`},
	{Servers, `{"mcpServers": {"a": {"command": "npx -y b"}}}`, `{"mcpServers": {"a": {"command": "npx", "args": ["-y", "b"]}}}`},
	{PluginHooks, `{"Stop": []}`, `{"hooks": {"Stop": []}}`},
	{Plugin, `{"name": "a", "version": 2}`, `{"name": "a", "version": "2"}`},
	{Plugin, `{"name": "a", "skills": ["./b/SKILL.md"]}`, `{"name": "a", "skills": ["./b"]}`},
	{Marketplace, `{"name": "a", "owner": {"name": "b"}, "plugins": [{"name": "c", "source": "c"}]}`, `{"name": "a", "owner": {"name": "b"}, "plugins": [{"name": "c", "source": "./c"}]}`},
}

func TestAFixLeavesASoundFile(t *testing.T) {
	for _, c := range repairs {
		faults := Parse(c.kind, c.before).Faults
		if len(faults) != 1 || repaired(c.before, faults[0]) != c.after {
			t.Errorf("%s has the faults %+v, want one that makes it %s", c.before, faults, c.after)
		}
		if left := Parse(c.kind, c.after).Faults; len(left) > 0 {
			t.Errorf("%s has the faults %+v", c.after, left)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range repairs {
		f.Add(uint8(c.kind), c.before)
	}
	for _, seed := range []string{"// a\n{}", `{"a" 1}`, `{} // a`, "{\"a\":\n", `[]`} {
		f.Add(uint8(Settings), seed)
	}
	f.Fuzz(func(t *testing.T, kind uint8, source string) {
		file, isJSON := Parse(Kind(kind)%SkillHooks, source), json.Valid([]byte(source))
		if !file.Void && file.Limit == "" && strings.TrimSpace(source) != "" && !isJSON {
			t.Error("it passes for JSON")
		}
		for _, fault := range file.Faults {
			if fault.Start > fault.End || fault.End > len(source) || fault.Loss == "" || fault.Cause == "" || fault.Advice == "" {
				t.Errorf("a fault is incomplete: %+v", fault)
			}
			if after := repaired(source, fault); isJSON && !json.Valid([]byte(after)) {
				t.Errorf("a fix leaves %s", after)
			}
		}
		for _, c := range file.Commands {
			if source[c.Start-1] != '"' || source[c.End] != '"' {
				t.Errorf("%q is placed at %q", c.Value, source[c.Start:c.End])
			}
		}
	})
}
