package fix

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/internal/testrepo"
	"github.com/claudevet/claudevet/internal/textfile"
)

const project = `
-- base/src/auth.ts --
export const sessions = 1
-- base/src/gone.ts --
export const gone = 2
-- base/docs/Guide.md --
# Guide
-- src/auth.ts (deleted) --
-- src/gone.ts (deleted) --
-- lib/auth.ts --
export const sessions = 1
-- .claude/agents/reviewer.md --
---
name: reviewer
description: Reviews changes before a merge.
memory: project
---
Review the change.
`

const memoryDir = ".claude/agent-memory/reviewer/"

var (
	proseLines = []string{
		"", "## Layout", "- Sessions are in `src/auth.ts`.", "- Login is in [auth](./src/auth.ts), café.", "- Helpers are in `src/gone.ts`.",
		"- Read [the guide](docs/guide.md).", "@docs/guide.md", "Follow @docs/Guide.md.", "- NEVER query orders without a tenant.",
		"- The steps are in `.claude/skills/deploy.md`.", "Keep\u200b\u202e this short.", "```", "See AGENTS.md for more.",
	}
	indexLines = []string{
		"", "## Notes", "- [Orders](orders.md) - how to query them", "- [Parcels](Parcels.md) - paging", "- [Copy](copy.md)", "- [Refunds](refunds.md) - gone",
		"- [Outage](outage.md) - last spring", "- RESOLVED: the refunds query timed out.", "- NEVER query orders without a tenant.", "- Sessions are in `src/auth.ts`.",
		"\n## Shards\n\n" + numbered("- note %d on shards\n", 10) + "- Helpers are in `src/gone.ts`.", numbered("- [Lost](lost%d.md)\n", 4) + numbered("\n## Part %d\n", 63),
	}
	topicBodies = []string{
		"Filter orders by tenant first, always in `src/auth.ts`.", "Filter orders by tenant first, always in `src/auth.ts`.",
		"Status: RESOLVED\n\nThe queue stalled.", "Page parcels by id. See [orders](orders.md).", "- NEVER query orders without a tenant.\n- Page by id.",
	}
	otherFiles = [][2]string{
		{".claude/skills/deploy.md", "---\ndescription: Deploys the service. Use when a release is tagged.\n---\nBuild `src/auth.ts`, then read [the guide](../../docs/Guide.md).\n"},
		{".claude/skills/test/skill.md", "\n---\ndescription: Runs the tests. Use after code changes.\n---\nRun them.\n"},
		{".claude/agents/tester.md", "---\ndescription: Writes tests.\nallowed-tools: Read\n---\nTest `src/auth.ts`.\n"},
		{".claude/rules/auth.md", "---\nglobs: lib/**\n---\n- NEVER query orders without a tenant.\n"},
		{".claude/settings.json", "{\"permissions\": {\"allow\": [\"Read\",],},}\n"},
		{"AGENTS.md", "Sessions are in `src/auth.ts`.\n"},
	}
)

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// layOut writes instruction files with faults that interfere with each other, saved in the ways that people save them.
func layOut(t *rapid.T, repo *testrepo.Repo) {
	write := func(name, content string) {
		switch rapid.IntRange(0, 6).Draw(t, "form") {
		case 1:
			content = strings.ReplaceAll(content, "\n", "\r\n")
		case 2:
			content = textfile.BOM + content
		case 3:
			content = strings.TrimRight(content, "\n")
		case 4:
			content = strings.ReplaceAll(content, "é", "\xe9")
		}
		repo.Write(name, content)
		must(t, os.Chmod(filepath.Join(repo.Dir, name), rapid.SampledFrom([]os.FileMode{0o644, 0o600, 0o755}).Draw(t, "mode")))
	}
	lines := func(pool []string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pool), 3, 12).Draw(t, "lines"), "\n") + "\n"
	}
	if rapid.Bool().Draw(t, "link") {
		write("INSTRUCTIONS.md", lines(proseLines))
		repo.Write("CLAUDE.md -> INSTRUCTIONS.md", "")
	} else {
		write("CLAUDE.md", lines(proseLines))
	}
	if rapid.IntRange(0, 5).Draw(t, "index") < 5 {
		write(memoryDir+"MEMORY.md", lines(indexLines))
	}
	for _, name := range []string{"orders", "parcels", "copy", "outage"} {
		if rapid.IntRange(0, 3).Draw(t, name) < 3 {
			write(memoryDir+name+".md", rapid.SampledFrom(topicBodies).Draw(t, "body")+"\n")
		}
	}
	for _, file := range otherFiles {
		if rapid.Bool().Draw(t, file[0]) {
			write(file[0], file[1])
		}
	}
}

func must(t *rapid.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestProperties(t *testing.T) {
	repo, ctx, rulesFixed := testrepo.New(t, project), t.Context(), map[string]bool{}
	repo.UseHome()
	agree := func(Fix, []edit.Change, int) (Answer, error) { return All, nil }
	start, planner := repo.Git("rev-parse", "HEAD"), Planner{Check: check.Run, Options: check.Options{Dir: repo.Dir}, Ask: agree}
	testrepo.Property(t, 15, func(t *rapid.T) {
		repo.Git("reset", "-q", "--hard", start)
		repo.Git("clean", "-qfd")
		layOut(t, repo)
		base, before := repo.Commit(), testrepo.Snapshot(repo.Dir)
		plan, err := planner.Plan(ctx)
		must(t, err)
		if testrepo.Snapshot(repo.Dir) != before {
			t.Fatal("planning changed a file")
		}
		if len(plan.Taken) == 0 {
			return
		}
		for _, fix := range plan.Taken {
			rulesFixed[fix[0].Rule] = true
		}
		store, err := archive.Open(repo.Dir)
		must(t, err)
		outcome, err := store.Apply(ctx, plan.Groups())
		must(t, err)
		t.Logf("the patch is\n%s", patchOf(plan))

		// The comparison that judges pull requests is the witness, since it shares no code with the plan's.
		after, err := check.Run(ctx, check.Options{Dir: repo.Dir, Base: base})
		must(t, err)
		for _, f := range after.Findings {
			wasCut := slices.ContainsFunc(after.Fixed, func(old finding.Finding) bool { return old.Rule == "memory-truncated" })
			if f.Status == finding.New && (f.Rule != "memory-near-limit" || !wasCut) {
				t.Fatalf("the fix added %s:%d: %s (%s)", f.File, f.Line, f.Message, f.Rule)
			}
		}
		if len(outcome.Skipped) > 0 || len(after.Findings) >= len(plan.Before.Findings) || after.Penalty != plan.After.Penalty {
			t.Fatalf("skipped %v; %d findings became %d, at a penalty of %d where %d was foreseen",
				outcome.Skipped, len(plan.Before.Findings), len(after.Findings), after.Penalty, plan.After.Penalty)
		}
		second, err := planner.Plan(ctx)
		must(t, err)
		if len(second.Taken) > 0 {
			t.Fatalf("a second run changes\n%s", patchOf(second))
		}
		repo.Git("add", "-A")
		fixedTree := repo.Git("write-tree")

		_, err = store.Undo(ctx, 0)
		must(t, err)
		if undone := testrepo.Snapshot(repo.Dir); undone != before {
			t.Fatalf("undo gives\n%s\ninstead of\n%s", undone, before)
		}

		repo.Write("~/patch", patchOf(plan))
		repo.Git("apply", filepath.Join(repo.Home, "patch"))
		repo.Git("add", "-A")
		if difference := repo.Git("diff", "--cached", fixedTree); difference != "" {
			t.Fatalf("the patch differs from the fix by\n%s", difference)
		}
	})
	for _, rule := range []string{
		"stale-path", "stale-link", "misplaced-file", "memory-dead-link", "memory-orphan", "memory-resolved", "memory-inline-content", "memory-duplicate",
	} {
		if !rulesFixed[rule] {
			t.Errorf("no case had a fix of %s", rule)
		}
	}
}

func TestFindingsPastTheListedOnesAreFixedToo(t *testing.T) {
	repo := testrepo.New(t, "-- .claude/agent-memory/a/MEMORY.md (quoted) --\n1010 * \"- [Gone](gone{N}.md)\\n\"\n")
	plan, err := Planner{Check: check.Run, Options: check.Options{Dir: repo.Dir}}.Plan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(plan.Taken) != 1010 || len(plan.Held) != 0 {
		t.Errorf("%d fixes were taken and %d held; want all 1010 taken", len(plan.Taken), len(plan.Held))
	}
}

func patchOf(plan *Plan) string {
	patch, _ := plan.Patch()
	return patch
}
