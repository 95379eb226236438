package hook

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
)

// memoryDir is the project's auto memory, as Write takes it.
func (r *rig) memoryDir() string {
	dir, err := check.AutoMemoryDir(r.Dir)
	if err != nil {
		r.t.Fatal(err)
	}
	return "~" + filepath.ToSlash(strings.TrimPrefix(dir, r.Home))
}

func topic(name, text string) string {
	return "---\nname: " + name + "\ndescription: What to know of " + name + "\ntype: project\n---\n" + text + "\n"
}

func TestMemoryThatWasJustWrittenIsCheckedOnce(t *testing.T) {
	r := newRig(t, shop)
	index, old := r.memoryDir()+"/MEMORY.md", "- [Gone](gone.md) - an old fault\n- Deploy with "+token+"\n"
	r.Write(index, old)
	r.wantSilence("SessionStart")
	r.wantSilence("Stop")

	r.Write(index, old+"- [Storage](storage.md) - where sessions are kept\n")
	r.Write(r.memoryDir()+"/storage.md", topic("storage", "Sessions are kept by `src/db.ts`."))
	r.wantSilence("Stop")

	r.Write(index, old+"- [Storage](storage.md) - where sessions are kept\n- [Billing](billing.md) - how fees work\n")
	r.wantToldOnly("billing.md", "gone.md")
	r.wantSilence("Stop")
}

func TestTheFirstMemoryIsCheckedWhereTheUserKeepsIt(t *testing.T) {
	r := newRig(t, shop)
	r.Write("~/.claude/settings.json", `{"autoMemoryDirectory": "~/notes"}`)
	r.wantSilence("SessionStart")
	r.Write("~/notes/MEMORY.md", "- [Deploy](deploy.md) - how to deploy\n")
	r.Write("~/notes/deploy.md", topic("deploy", "Deploy with "+token+"."))
	if text := r.wantTold("your memory", "credential", "--memory-dir"); strings.Contains(text, token) {
		t.Errorf("shows the token:\n%s", text)
	}
}
