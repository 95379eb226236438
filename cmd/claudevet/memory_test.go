package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/claudevet/claudevet/internal/testrepo"
)

// rememberingRepo is a repository whose home holds auto memory of it, and of a project that is gone.
func rememberingRepo(t *testing.T) (repo *testrepo.Repo, project string) {
	repo = testrepo.New(t, `
-- CLAUDE.md --
Never push to the main branch.
-- ~/.claude/projects/-no-memory/session.jsonl --
-- ~/.claude/projects/-gone/memory/MEMORY.md (quoted) --
"- [Deploys](deploys.md)\n"
"- The token is ghp_"
"q7ZwK2mV9xR4tB6nJ3cL8dF5gH1sA0pYeUiO \x1b[31m\n"
-- ~/.claude/projects/-gone/memory/deploys.md (quoted) --
"DEPLOY "
4999 * "😀"
-- ~/.codex/memories/memory_summary.md (quoted) --
250 * "- note {N}\n"
-- ~/.codex/memories/MEMORY.md (quoted) --
300 * "- note {N}\n"
"- RESOLVED: the deploy hung\n"
-- ~/.codex/memories_v2/memory_summary.md (quoted) --
1000 * "- the note {N}\n"
`)
	repo.UseHome()
	project = regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(repo.Dir, "-")
	dir := "~/.claude/projects/" + project + "/memory/"
	repo.Write(dir+"MEMORY.md", "- [Deploys](deploys.md)\n- [Gone](gone.md)\n- NEVER push to the main branch.\n- `ALWAYS` is a flag.\n")
	repo.Write(dir+"deploys.md", "You MUST deploy from CI.\n")
	repo.Write(dir+"alone.md", "Unlisted.\n")
	return repo, project
}

func runMemory(t *testing.T, args ...string) (stdout, stderr string, err error) {
	var out, complaints bytes.Buffer
	root := rootCommand()
	root.SetArgs(append([]string{"memory"}, args...))
	root.SetOut(&out)
	root.SetErr(&complaints)
	err = root.ExecuteContext(t.Context())
	return out.String(), complaints.String(), err
}

func TestMemoryCommands(t *testing.T) {
	repo, _ := rememberingRepo(t)
	gone := filepath.Join(repo.Home, ".claude", "projects", "-gone", "memory")
	for _, c := range []struct {
		args       []string
		want, lack string
	}{
		{[]string{"review", repo.Dir}, `3 files, .*index 4 of 200 lines.*med memory-dead-link  1 finding, saves ~\d+ tokens.*fix: remove the entry.*low memory-duplicate.*low memory-orphan.*fix --user \S+ offers edits for 3 findings\nMemory score 95/100`, "deploys"},
		{[]string{"review", repo.Dir, "--format", "json"}, `"inventory".*"line": 3,\s+"text": "- NEVER push.*"keyword": "MUST"`, "is a flag"},
		{[]string{"review", repo.Dir, "--user=false"}, `^No memory was found`, "score"},
		{[]string{"review", repo.Dir, "--memory-dir", gone, "--format", "json"}, `"score": 89.*"rule": "credential"`, "q7ZwK2|alone"},
		{[]string{"review", repo.Dir, "--runtime", "codex"}, `med memory-truncated  1 finding.*memories_v2/memory_summary.md:\d+: Codex cuts the middle.*memory-resolved.*2 findings`, "200 lines|offers edits"},
		{[]string{"list"}, `\n +95 +3 +3 .* 4/200 .*repo\n +89 +2 +2 .*-gone  \(its folder was not found\)`, "no-memory"},
		{[]string{"list", "--runtime", "codex"}, `\n +99 +1 +2 .*memories\n +97 +1 +1 .*memories_v2\n`, "gone"},
		{[]string{"search", "deploy"}, `^-gone\n  MEMORY.md:1: .*deploys.md:1: DEPLOY.*repo\n.*4 lines in 2 projects`, "hung"},
		{[]string{"search", "the", "token"}, `ghp_\*+ <U\+001B>`, "q7ZwK2|\x1b"},
		{[]string{"search", "q7ZwK2", "--format", "json"}, `"matches": \[\]`, "gone"},
		{[]string{"search", "(.*"}, `No memory holds`, "gone"},
	} {
		out, _, err := runMemory(t, c.args...)
		if err != nil || !regexp.MustCompile("(?s)"+c.want).MatchString(out) || regexp.MustCompile(c.lack).MatchString(out) {
			t.Errorf("%v: %v; want %s and no %s in\n%s", c.args, err, c.want, c.lack, out)
		}
	}
}

func TestMemoryExport(t *testing.T) {
	repo, project := rememberingRepo(t)
	for _, full := range []bool{false, true} {
		file := filepath.Join(repo.Home, "export.json")
		args, want := []string{"export", "-o", file}, "DEPLOY "+strings.Repeat("😀", 4993)
		if full {
			args, want = append(args, "--full"), "DEPLOY "+strings.Repeat("😀", 4999)
		}
		if _, warning, err := runMemory(t, args...); err != nil || !strings.Contains(warning, "may be private") {
			t.Fatalf("%v: %v; warned %q", args, err, warning)
		}
		var export struct {
			Memories []struct {
				Project string
				Files   []struct {
					Name, Content string
					Truncated     bool
				}
			}
			ExportedAt time.Time
		}
		raw, _ := os.ReadFile(file)
		if err := json.Unmarshal(raw, &export); err != nil || len(export.Memories) != 2 || export.Memories[1].Project != project || export.ExportedAt.IsZero() {
			t.Fatalf("%v: %v in %.300s", args, err, raw)
		}
		if got := export.Memories[0].Files[1]; got.Name != "deploys.md" || got.Content != want || got.Truncated == full {
			t.Errorf("%v: %s has %d bytes, truncated %v; want %d", args, got.Name, len(got.Content), got.Truncated, len(want))
		}
		if bytes.Contains(raw, []byte("q7ZwK2")) {
			t.Errorf("%v shows the credential", args)
		}
	}
}

func TestMemoryRefusesBadInput(t *testing.T) {
	repo, _ := rememberingRepo(t)
	repo.Write(".claudevet.yml", "min-score: lots\n")
	for want, args := range map[string][]string{
		"give a text":          {"search", " "},
		"does not exist":       {"export", "--memory-dir", filepath.Join(repo.Home, "nowhere")},
		"is not a runtime":     {"list", "--runtime", "vim"},
		"cannot write":         {"export", "-o", filepath.Join(repo.Home, "nowhere", "x.json")},
		"unknown command":      {"reviw"},
		"could not be checked": {"list"},
	} {
		if _, _, err := runMemory(t, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}
