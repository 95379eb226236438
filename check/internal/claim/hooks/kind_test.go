package hooks

import (
	"strings"
	"testing"
)

func FuzzHookScripts(f *testing.F) {
	for _, seed := range []string{`bash "$CLAUDE_PROJECT_DIR"/a/b.sh`, "cd; ./a.sh", "A=b", "a | $(b/c.sh) && [[ -f d ]]", `"$X/a.sh"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		for _, script := range scriptsIn(command) {
			if script == "" || script[0] == '/' || strings.ContainsAny(script, "$*") {
				t.Errorf("%q is no path in the project", script)
			}
		}
	})
}
