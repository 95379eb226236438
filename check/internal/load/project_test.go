package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// discover reads the work tree, or a commit if one is named.
func discover(t testing.TB, dir, commit string, options Options) (*Project, error) {
	t.Helper()
	repo, err := tree.Open(t.Context(), dir, tree.Options{Layout: Layout, Outside: options.ConfigDir != "" || options.CodexMemory != ""})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	files, err := repo.WorkTree()
	if commit != "" {
		files, err = repo.At(commit)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Discover(files, options)
}

func expectFiles(t *testing.T, repo *testrepo.Repo, commit string, options Options, want string) {
	t.Helper()
	p, err := discover(t, repo.Dir, commit, options)
	if err != nil {
		t.Fatal(err)
	}
	got := "\n"
	for _, doc := range p.Documents {
		got += fmt.Sprintf("%s %s %s\n", strings.Replace(doc.Path, filepath.ToSlash(repo.Home), "~", 1), doc.Type, doc.Loads)
	}
	for _, left := range p.LeftOut {
		got += fmt.Sprintf("%s: %s\n", left.Path, left.Reason)
	}
	if got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

const everyKind = `
-- AGENTS.md --
@docs/style.md
-- CLAUDE.md -> AGENTS.md --
-- docs/style.md --
Use tabs.
-- docs/other.md --
-- web/AGENTS.md --
Hidden.
-- web/.claude/rules/r.md --
Nested.
-- .claude/skills -> ../.agents/skills --
-- .agents/skills/fixtures/SKILL.md --
A skill may have this name.
-- .agents/skills/fixtures/more/notes.md --
-- .claude/commands/ops/c.md --
-- .claude/agents/a.md --
---
name: a
description: Reviews.
memory: project
---
-- .claude/agent-memory/a/MEMORY.md --
-- .claude/agent-memory/a/topic.md --
-- .claude/agent-memory/nobody/MEMORY.md --
-- plugin/.claude-plugin/plugin.json --
{"commands": ["./extra"]}
-- plugin/skills/s/SKILL.md --
-- plugin/extra/e.md --
-- outside/CLAUDE.md -> ../../CLAUDE.md --
-- vendor/lib/CLAUDE.md --
-- test/fixtures/app/.claude/rules/r.md --
`

func TestDiscoveryIsTheSameOnDiskAndInACommit(t *testing.T) {
	repo := testrepo.New(t, everyKind)
	for _, commit := range []string{"", repo.Git("rev-parse", "HEAD")} {
		expectFiles(t, repo, commit, Options{}, `
.agents/skills/fixtures/SKILL.md skill on-demand
.agents/skills/fixtures/more/notes.md skill-file on-demand
.claude/agent-memory/a/MEMORY.md memory-index on-demand
.claude/agent-memory/a/topic.md memory-topic on-demand
.claude/agent-memory/nobody/MEMORY.md memory-index never
.claude/agents/a.md subagent on-demand
.claude/commands/ops/c.md command on-demand
AGENTS.md claude-md launch
docs/style.md import launch
plugin/.claude-plugin/plugin.json settings on-demand
plugin/extra/e.md command on-demand
plugin/skills/s/SKILL.md skill on-demand
web/.claude/rules/r.md rule on-demand
web/AGENTS.md agents-md never
outside/CLAUDE.md: it is a link that leaves the repository, which only `+"`--user`"+` follows
test/fixtures/app/.claude/rules/r.md: in a fixture folder
vendor/lib/CLAUDE.md: in a vendored folder
`)
	}
}

func TestIncludeAndExclude(t *testing.T) {
	repo := testrepo.New(t, "-- CLAUDE.md --\nText.\n-- AGENTS.md --\n-- docs/a.md --\n-- docs/old/b.md --\n-- vendor/lib/CLAUDE.md --\n")
	// The excluded CLAUDE.md still hides AGENTS.md.
	expectFiles(t, repo, "", Options{Include: []string{"vendor/lib", "docs/**/*.md"}, Exclude: []string{"docs/old", "CLAUDE.md"}}, `
AGENTS.md agents-md never
docs/a.md included never
vendor/lib/CLAUDE.md claude-md on-demand
CLAUDE.md: excluded by the configuration
docs/old/b.md: excluded by the configuration
`)
}

func TestIgnoredFilesLoadButCredentialsStayUnread(t *testing.T) {
	repo := testrepo.New(t, "-- .gitignore --\n*.local.md\n.env\nprivate/\n-- CLAUDE.local.md --\n@private/notes.md\n@.env\n-- private/notes.md --\n-- .env --\nA=b\n")
	expectFiles(t, repo, "", Options{}, `
CLAUDE.local.md claude-local-md launch
private/notes.md import launch
.env: not read, since it may hold credentials
`)
}

func TestCodexMemoryIsTwoFilesAndIsNotCut(t *testing.T) {
	repo := testrepo.New(t, `
-- ~/.codex/memories/memory_summary.md (quoted) --
300 * "- entry {N}\n"
-- ~/.codex/memories/MEMORY.md --
-- ~/.codex/memories/raw_memories.md --
-- ~/.codex/memories/rollout_summaries/a.md --
-- ~/.codex/memories_v2/memory_summary.md --
`)
	options := Options{CodexMemory: filepath.Join(repo.Home, ".codex/memories")}
	expectFiles(t, repo, "", options, `
~/.codex/memories/MEMORY.md memory-topic on-demand
~/.codex/memories/memory_summary.md memory-index launch
~/.codex/memories_v2/memory_summary.md memory-index launch
`)
	p, _ := discover(t, repo.Dir, "", options)
	if index := p.Memories[0].Index; index.CutLine != 0 || !strings.Contains(index.Sent(), "entry 300") {
		t.Errorf("the summary is cut at line %d", index.CutLine)
	}
}

func TestLinksThatMultiplyAreRefused(t *testing.T) {
	archive := "-- .claude/rules/start -> ../../d0 --\n-- d20/r.md --\n"
	for i := range 20 {
		archive += fmt.Sprintf("-- d%d/link{1..2} -> ../d%d --\n", i, i+1)
	}
	repo := testrepo.New(t, archive)
	if _, err := discover(t, repo.Dir, "", Options{}); err == nil || !strings.Contains(err.Error(), "linked folders") {
		t.Errorf("got %v", err)
	}
}

func TestCutLineCountsWhatWasRemoved(t *testing.T) {
	repo := testrepo.New(t, "-- ~/memory/MEMORY.md (quoted) --\n\"---\\na: b\\n---\\n\\n<!--\\nnote\\n-->\\n\\n\"\n201 * \"- entry {N}\\n\"\n")
	p, err := discover(t, repo.Dir, "", Options{ConfigDir: filepath.Join(repo.Home, ".claude"), MemoryDirs: []string{filepath.Join(repo.Home, "memory")}})
	if err != nil {
		t.Fatal(err)
	}
	if index := p.Memories[0].Index; index.Text.Line(index.CutLine) != "- entry 201" || !strings.HasSuffix(index.Sent(), "- entry 200") {
		t.Errorf("the index is cut at %q", index.Text.Line(index.CutLine))
	}
}

// BenchmarkDiscover runs on the checkout that CLAUDEVET_BENCH_DIR names, or else on a generated one.
func BenchmarkDiscover(b *testing.B) {
	dir := os.Getenv("CLAUDEVET_BENCH_DIR")
	if dir == "" {
		dir = testrepo.New(b, "-- p{1..200}/CLAUDE.md (quoted) --\n100 * \"- Put handler {N} in `src/h{N}.go`, as @alice does.\\n\"\n-- p{1..200}/src/h{1..50}.go --\n").Dir
	}
	p, err := discover(b, dir, "", Options{})
	if err != nil || !slices.ContainsFunc(p.Documents, (*Document).IsStanding) {
		b.Fatalf("nothing to discover: %v", err)
	}
	for b.Loop() {
		if _, err := Discover(p.Tree, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
