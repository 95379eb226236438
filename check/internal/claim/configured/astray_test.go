package configured

import (
	"testing"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/internal/textfile"
)

func TestARootedPathKeepsItsQuotesRight(t *testing.T) {
	for command, want := range map[string]string{
		`"bash a/b.sh"`:                   `\"$ROOT\"/a/b.sh`,
		`"jq '.a' | bash \"./a/b.sh\" x"`: `$ROOT/a/b.sh`,
		`"bash", "args": ["a/b.sh"]`:      `${ROOT}/a/b.sh`,
		`"bash 'a/b.sh'"`:                 "",
		`"echo \"$(bash a/b.sh)\""`:       "",
		`"bash a/b.sh --self a/b.sh"`:     "",
	} {
		text := textfile.New(`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": ` + command + `}]}]}}`)
		doc := &load.Document{Type: load.Settings, Content: &load.Content{Text: text}, Settings: setup.Parse(setup.Settings, text.Source)}
		scripts := Scripts(doc)
		if len(scripts) != 1 {
			t.Errorf("%s runs %+v", command, scripts)
		} else if got := scripts[0].Rooted(doc, "ROOT", "a/b.sh"); got != want {
			t.Errorf("%s is given %q, want %q", command, got, want)
		}
	}
}
