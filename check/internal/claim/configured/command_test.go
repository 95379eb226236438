package configured

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/internal/textfile"
)

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{`bash "$CLAUDE_PROJECT_DIR"/a/b.sh`, "cd; ./a.sh", "A=b", "a | $(b/c.sh) && [[ -f d ]]", `"$X/a.sh"`, `echo "a" && npm run b`} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, line string, direct bool) {
		hook := map[string]any{"type": "command", "command": line}
		if direct {
			hook["command"], hook["args"] = "node", strings.Fields(line+" x")
		}
		source, _ := json.Marshal(hook)
		text := textfile.New(`{"hooks": {"Stop": [{"hooks": [` + string(source) + `]}]}}`)
		doc := &load.Document{Type: load.Settings, Content: &load.Content{Text: text}, Settings: setup.Parse(setup.Settings, text.Source)}
		for _, command := range doc.Commands() {
			for _, a := range argumentsOf(doc, command) {
				if a.Ref == "" || a.Ref[0] == '/' || strings.ContainsAny(a.Ref, "$*") || a.isSpelt && text.Source[a.Start:a.End] != a.Ref {
					t.Errorf("%q, placed at %q, is no path in the project", a.Ref, text.Source[a.Start:a.End])
				}
			}
		}
		for _, task := range Tasks(doc) {
			if placed := text.Source[task.Name.Start:task.Name.End()]; placed != task.Name.Text {
				t.Errorf("the task %q is placed at %q", task.Name.Text, placed)
			}
		}
	})
}
