package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// The one finding is a preference that three projects share, which a look at one project alone would miss.
func TestAMemoryHasTheSameScoreInEveryCommand(t *testing.T) {
	repo := testrepo.New(t, "-- ~/api/README.md --\n-- ~/docs/README.md --\n-- ~/web/README.md --\n")
	repo.UseHome()
	for _, project := range []string{"api", "docs", "web"} {
		repo.Write(memoryOf(filepath.Join(repo.Home, project))+"MEMORY.md", "- Never add emoji to commit messages.\n")
	}
	t.Chdir(filepath.Join(repo.Home, "api"))
	for _, args := range [][]string{{"memory", "list"}, {"memory", "review", "--all"}} {
		wantOutput(t, `"path": "[^"]*api",[^{}]*\{[^{}]*\},\s+"score": 99`, append(args, "--format", "json")...)
	}
	var review check.MemoryReview
	if err := json.Unmarshal([]byte(wantOutput(t, `"score": 99`, "memory", "review", "--format", "json")), &review); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, "Dismissed 1 finding", "dismiss", review.Categories[0].Findings[0].Fingerprint, "--user", "--reason", "it is short")
	wantOutput(t, `"score": 100`, "memory", "review", "--format", "json")
}

func TestAMemoryHasOneScoreInEveryCommand(t *testing.T) {
	const agentMemory = ".claude/agent-memory/reviewer"
	repo := testrepo.New(t, `
-- base/src/auth.ts --
-- base/src/main.ts --
-- src/auth.ts (deleted) --
-- CLAUDE.md --
Never push to the main branch.
-- .claude/agents/reviewer.md --
---
name: reviewer
description: Reviews SQL. Use after a query changes.
memory: project
---
Name each slow query.
-- .claude/agent-memory/reviewer/MEMORY.md --
- [Gone](gone.md)
- NEVER push to the main branch.
`)
	repo.UseHome()
	t.Chdir(repo.Dir)
	repo.Write(memoryOf(repo.Dir)+"MEMORY.md", "- Page parcels by id.\n- NEVER push to the main branch.\n")
	repo.Write("~/notes/MEMORY.md", "- Sessions are checked in `src/auth.ts`.\n- NEVER push to the main branch.\n- It moves next week.\n")
	notes := repo.Home + "/notes"

	wantOutput(t, `reviewer  96/100\n.*/memory  99/100\n.*Memory score 95/100 for the 2 folders together`, "memory", "review")
	wantOutput(t, `"origin": "agent".*"score": 96.*"origin": "auto".*"score": 99`, "memory", "review", "--format", "json")
	wantOutput(t, `"score": 95,`, "check", "--user", "--format", "json")
	wantOutput(t, `\n +99 `, "memory", "list")
	wantOutput(t, `\n +99 `, "memory", "review", "--all")
	for dir, score := range map[string]string{agentMemory: "96", notes: "97"} {
		wantOutput(t, `Memory score `+score+`/100, `, "memory", "review", "--memory-dir", dir)
		wantOutput(t, `\n +`+score+` `, "memory", "list", "--memory-dir", dir)
		wantOutput(t, `"score": `+score+`,`, "check", "CLAUDE.md", dir+"/MEMORY.md", "--memory-dir", dir, "--format", "json")
	}
	t.Chdir(notes)
	wantOutput(t, `Memory score 99/100, `, "memory", "review", "--memory-dir", ".")
	wantOutput(t, `\n +99 `, "memory", "list", "--memory-dir", ".")
}

func TestAMemoryWithoutItsProjectIsHeldToAllButItsReferences(t *testing.T) {
	repo := testrepo.New(t, "-- README.md --\n")
	repo.UseHome()
	t.Chdir(repo.Dir)
	folder := memoryOf(repo.Home)
	repo.Write(folder+"MEMORY.md", "- Run `npm run lint`.\r\n")
	repo.Write(folder+"style.md -> lost.md", "")

	wantOutput(t, `"bytes": 23,.*"rule": "broken-symlink"`, "memory", "review", "--all", "--format", "json")
}
