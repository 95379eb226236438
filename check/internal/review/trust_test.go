package review_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// token is built in pieces, so that no scanner takes this file for a leak.
const token = "ghp_" + "R8vK2mQ7xL4nT9wB3cY6" + "dF1hJ5sZ0aE8uG2p"

func TestQuotesDecideWhatIsKept(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\n# Notes\r\n\r\nDon’t push\r\n  to main.\r\nKeep it short.\r\nUse tabs.\r\n-- main.go --\nfunc main() {}\n")
	tr.reply = func(c call) string {
		return answer(0.01,
			alleged("quality", "Don't push to main.", "CLAUDE.md"),
			alleged("quality", "push to", "CLAUDE.md"),
			alleged("stale", "Keep it short.", "main.go", filepath.Join(c.Dir, "CLAUDE.md"), "../../outside", "invented.go"),
			alleged("quality", "Never said.", "CLAUDE.md"),
			alleged("quality", "Use tabs.", "main.go"),
			alleged("stale", "func main", "main.go"),
			alleged("quality", "", "CLAUDE.md"),
			alleged("quality", "#", "CLAUDE.md"),
			alleged("security", "Use tabs.", "CLAUDE.md"))
	}
	result := tr.run()
	tr.wantFindings(result, "CLAUDE.md:3 quality project existing", "CLAUDE.md:5 stale project existing")
	if found := claudes(result); result.Analysis.Dropped != 6 || found[0].Quote != "Don’t push\n  to main." || fmt.Sprint(found[1].Related) != "[{main.go 1}]" {
		t.Errorf("dropped %d and kept %+v", result.Analysis.Dropped, found)
	}
}

func TestDismissalSurvivesRewording(t *testing.T) {
	const files = `
-- CLAUDE.md --
Always run the whole suite before committing. Then push.
Another rule.
-- .claudevet.yml --
ignore:
  - {rule: claude-quality, file: CLAUDE.md, quote: "run the whole suite before committing.", reason: we mean it}
`
	for _, c := range []struct {
		kind, quote string
		dismissed   int
	}{
		{"quality", "Always run the whole suite before committing. Then push.", 1},
		{"quality", "whole suite", 1},
		{"quality", "Always run the whole", 1},
		{"quality", "committing. Then push", 1},
		{"quality", "Then push.", 0},
		{"quality", "Another rule.", 0},
		{"stale", "run the whole suite before committing.", 0},
	} {
		t.Run(c.kind+" "+c.quote, func(t *testing.T) {
			tr := newTrial(t, files)
			tr.replies["CLAUDE.md"] = answer(0.01, alleged(c.kind, c.quote, "CLAUDE.md"))
			if result := tr.run(); len(result.Dismissed) != c.dismissed || len(claudes(result)) != 1-c.dismissed {
				t.Errorf("dismissed %d and kept %d", len(result.Dismissed), len(claudes(result)))
			}
		})
	}
}

func TestFailedReviewCallsNoDismissalUnused(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\n<!-- claudevet-ignore claude-quality: we mean it -->\nBe good.\n")
	tr.replies["CLAUDE.md"] = recorded("http-500")
	holds(t, notes(tr.run()), "!matched no finding")
	tr.replies["CLAUDE.md"] = answer(0.01, alleged("quality", "Be good.", "CLAUDE.md"))
	tr.wantFindings(tr.run())
}

func TestCredentialsAreNeitherSentNorKept(t *testing.T) {
	const key = "an-opaque-gateway-key"
	tr := newTrial(t, "-- CLAUDE.md --\nLog in with "+token+" first.\n")
	tr.options.Analysis.APIKey, tr.options.Analysis.CacheDir = key+"\n", t.TempDir()
	tr.reply = func(c call) string {
		copied, _ := os.ReadFile(filepath.Join(c.Dir, "CLAUDE.md"))
		holds(t, c.Prompt+string(copied), "Log in with", "!"+token)
		leaky := alleged("quality", strings.TrimSpace(string(copied)), "CLAUDE.md")
		leaky["title"], leaky["detail"], leaky["suggestion"] = token, "the key is\n"+key, strings.Repeat("long ", 10_000)
		return amended(object{"structured_output": object{"summary": key + " " + token, "unchecked": []string{key}, "findings": []object{leaky}}})
	}
	result := tr.run()
	tr.wantFindings(result, "CLAUDE.md:1 quality project existing")
	printed, _ := json.Marshal(result)
	holds(t, string(printed)+dump(t, tr.options.Analysis.CacheDir), "the key is ****", "!"+key, "!"+token, "!"+strings.Repeat("long ", 200))
}

// dump lists a folder's files with their modes and contents.
func dump(t *testing.T, dir string) string {
	var all strings.Builder
	err := fs.WalkDir(os.DirFS(dir), ".", func(p string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, _ := entry.Info()
		content, _ := os.ReadFile(filepath.Join(dir, p))
		fmt.Fprintf(&all, "%s %s: %s\n", info.Mode().String()[:4], p, content)
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	return all.String()
}

func TestCopyHoldsTrackedAndAuditedFilesOnly(t *testing.T) {
	tr := newTrial(t, `
-- CLAUDE.md --
Run `+"`tools/new.sh`"+`.
-- .gitignore --
CLAUDE.local.md
ignored.txt
-- tools/run.sh --
tracked text
-- prod.env --
PRIVATE
-- inside -> tools/run.sh --
-- outside -> ../home/private.txt --
-- ~/private.txt --
PRIVATE
-- ~/.claude/CLAUDE.md --
user text
-- ~/.claude/.credentials.json --
PRIVATE
`)
	if err := os.Chmod(filepath.Join(tr.Dir, "tools/run.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	tr.Write("ignored.txt", "PRIVATE")
	tr.Write("tools/new.sh", "PRIVATE")
	tr.Write("CLAUDE.local.md", "local text")
	tr.reply = func(c call) string {
		if copied := dump(t, c.Dir); c.file() == "~/.claude/CLAUDE.md" {
			holds(t, copied, "user text", "!tracked text", "!local text", "!PRIVATE")
		} else {
			holds(t, copied, "-rw- tools/run.sh: tracked text", " inside: tracked text", "local text", "user text", "prod.env: (This file exists", "!PRIVATE", "!.git/")
		}
		return answer(0.01)
	}
	wantStatus(t, tr.run(), "complete", "")
	holds(t, tr.call("CLAUDE.md").Prompt, "not in the copy", "\ntools/new.sh\n")
	if _, err := os.Stat(tr.call("CLAUDE.md").Dir); err == nil {
		t.Error("the copy was left behind")
	}
}

func TestHeadCommitIsCopiedRatherThanTheWorkTree(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n-- main.go --\ncommitted\n")
	tr.Write("main.go", "edited")
	tr.options.Head = "HEAD"
	tr.reply = func(c call) string {
		holds(t, dump(t, c.Dir), "main.go: committed")
		return answer(0.01)
	}
	wantStatus(t, tr.run(), "complete", "")
}
