package review_test

import (
	"encoding/json"
	"strings"
	"testing"
)

const everyType = `
-- CLAUDE.md --
Root text.
@docs/a.md
-- docs/a.md --
Imported text.
@b.md
-- docs/b.md --
Deeply imported text.
@a.md
-- CLAUDE.local.md --
Local text.
-- api/AGENTS.md --
Agents text.
-- empty/CLAUDE.md --

-- .claude/settings.json --
{}
-- .claude/rules/go.md --
Rule text.
-- .claude/skills/ship/SKILL.md --
---
description: Use when shipping.
---
See [the details](details.md).
-- .claude/skills/ship/details.md --
Supporting text.
-- .claude/commands/tidy.md --
Command text.
-- .claude/agents/helper.md --
---
name: helper
description: Helps.
memory: project
---
Subagent text.
-- .claude/agent-memory/helper/MEMORY.md --
- [Topic](topic.md)
-- .claude/agent-memory/helper/topic.md --
Topic text.
`

func TestEachFileGetsItsReviewerOnce(t *testing.T) {
	tr := newTrial(t, everyType+"-- ~/.claude/CLAUDE.md --\nUser text.\n-- ~/.claude/commands/mine.md --\nMy command.\n")
	result := tr.run()
	want := map[string]string{
		"CLAUDE.md": "claude-md-reviewer", "CLAUDE.local.md": "claude-md-reviewer", "api/AGENTS.md": "claude-md-reviewer", ".claude/rules/go.md": "claude-md-reviewer",
		".claude/skills/ship/SKILL.md": "skill-reviewer", ".claude/commands/tidy.md": "skill-reviewer", ".claude/agents/helper.md": "skill-reviewer",
		".claude/agent-memory/helper/MEMORY.md": "memory-reviewer", ".claude/agent-memory/helper/topic.md": "memory-reviewer",
		"~/.claude/CLAUDE.md": "claude-md-user-reviewer", "~/.claude/commands/mine.md": "skill-reviewer", "*": "cross-file-reviewer",
	}
	if len(tr.calls) != len(want) || tr.calls[len(want)-1].file() != "*" {
		t.Fatalf("got %d reviews, want %d with the comparison last", len(tr.calls), len(want))
	}
	for file, reviewer := range want {
		c := tr.call(file)
		var agents map[string]struct{ Prompt string }
		if err := json.Unmarshal([]byte(c.flag("--agents")), &agents); err != nil || c.flag("--agent") != reviewer {
			t.Errorf("%s went to %s (%v), want %s", file, c.flag("--agent"), err, reviewer)
		}
		holds(t, agents[reviewer].Prompt, "UNCHECKED", "## Your part")
	}
	holds(t, tr.call("CLAUDE.md").Prompt, "Root text.", "Imported text.", "Deeply imported text.", "User text.", "!Rule text.")
	holds(t, tr.call(".claude/skills/ship/SKILL.md").Prompt, "Supporting text.")
	holds(t, tr.call("*").Prompt, "Root text.", "Rule text.", "Topic text.", "User text.", "details.md", "!Supporting text.")
	holds(t, tr.call("~/.claude/CLAUDE.md").Prompt, "!Root text.")
	if wantStatus(t, result, "complete", ""); len(result.Analysis.Files) != 14 || result.Analysis.Model != "sonnet" {
		t.Errorf("got %+v", result.Analysis)
	}
}

func TestFilesThatImportEachOtherAreReviewedOnce(t *testing.T) {
	tr := newTrial(t, "-- .claude/rules/a.md --\n@b.md\n-- .claude/rules/b.md --\n@a.md\n")
	result := tr.run()
	if len(result.Analysis.Files) != 2 {
		t.Errorf("got %+v", result.Analysis.Files)
	}
}

func TestOnly(t *testing.T) {
	for pattern, want := range map[string][]string{
		"skill":                  {".claude/skills/ship/SKILL.md"},
		"memory":                 {".claude/agent-memory/helper/MEMORY.md", ".claude/agent-memory/helper/topic.md", "*"},
		"docs/b.md":              {"CLAUDE.md"},
		"./api/":                 {"api/AGENTS.md"},
		".claude/{rules,agents}": {".claude/rules/go.md", ".claude/agents/helper.md", "*"},
		"user":                   nil,
	} {
		t.Run(pattern, func(t *testing.T) {
			tr := newTrial(t, everyType)
			tr.options.Analysis.Only = []string{pattern}
			tr.run()
			tr.wantCalls(want...)
		})
	}
}

func TestBadOptionsCostNothing(t *testing.T) {
	for want, spoil := range map[string]func(*trial){
		`no instruction file matches "skils"`: func(tr *trial) { tr.options.Analysis.Only = []string{"skils"} },
		`"--help" is not a model`:             func(tr *trial) { tr.options.Analysis.Model = "--help" },
		"must be above zero":                  func(tr *trial) { tr.options.Analysis.Budget = -1 },
		"cannot run Claude Code at ./nowhere": func(tr *trial) { tr.options.Analysis.Claude = "./nowhere" },
		"2.1.99, and a safe review needs":     func(tr *trial) { tr.version = "2.1.99 (Claude Code)" },
		"does not seem to be Claude Code":     func(tr *trial) { tr.version = "Python 3.11.7" },
	} {
		t.Run(want, func(t *testing.T) {
			tr := newTrial(t, "-- CLAUDE.md --\nText.\n")
			spoil(tr)
			if _, err := tr.check(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v", err)
			}
			tr.wantCalls()
		})
	}
}

func TestUserKindsNeedTheUsersFileAudited(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nIndent with tabs.\n-- ~/.claude/CLAUDE.md --\nIndent with spaces.\n")
	tr.replies["*"] = answer(0.01, alleged("override", "Indent with tabs.", "CLAUDE.md", tr.userFile()), alleged("quality", "Indent with spaces.", tr.userFile()))

	tr.options.Analysis.Only = []string{"CLAUDE.md"}
	result := tr.run()
	tr.wantCalls("CLAUDE.md")
	holds(t, tr.call("CLAUDE.md").Prompt, "Indent with spaces.")
	holds(t, tr.call("CLAUDE.md").flag("--json-schema"), "!override", "!shadow", "!demote")
	tr.wantFindings(result)

	tr.options.Analysis.Only = nil
	result = tr.run()
	holds(t, tr.call("*").flag("--json-schema"), "override", "shadow", "demote")
	tr.wantFindings(result, "~/.claude/CLAUDE.md:1 quality user existing", "CLAUDE.md:1 override cross existing")
}

func TestUserReviewerIsToldAboutTheMachine(t *testing.T) {
	tr := newTrial(t, "-- ~/.claude/CLAUDE.md --\nUse `git status | no-such-tool -x` and `~/notes.txt`, not `~/gone.txt` or `camelCase`.\n-- ~/notes.txt --\nprivate\n")
	tr.run()
	holds(t, tr.call("~/.claude/CLAUDE.md").Prompt,
		"git: on PATH", "no-such-tool: not on PATH", "~/notes.txt: exists", "~/gone.txt: does not exist", "!status:", "!camelCase:", "!private")
}

func TestLargeFileIsNamedRatherThanPasted(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\n@big.md\n-- big.md --\n"+strings.Repeat("Many words.\n\n", 20_000)+"The end.\n")
	tr.replies["CLAUDE.md"] = answer(0.01, alleged("quality", "The end.", "big.md"))
	tr.wantFindings(tr.run(), "big.md:40001 quality project existing")
	holds(t, tr.call("CLAUDE.md").Prompt, `path="big.md"`, "!Many words.")
}

func TestReviewersAreToldWhatIsKnown(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nBe good.\n@docs/gone.md\nRun `npm test` in `sub/`.\n-- package.json --\n{\"scripts\": {\"test\": \"vitest\"}}\n-- sub/CLAUDE.md --\nText.\n")
	tr.replies["CLAUDE.md"] = answer(0.01, alleged("quality", "Be good.", "CLAUDE.md"))
	tr.run()
	holds(t, tr.call("CLAUDE.md").Prompt, "CLAUDE.md:2: ", "sub/: CLAUDE.md", `"test": "vitest"`, "These references exist", "CLAUDE.md: ")
	holds(t, tr.call("sub/CLAUDE.md").Prompt, "!CLAUDE.md:2")
	holds(t, tr.call("*").Prompt, "CLAUDE.md:1: a title")
}
