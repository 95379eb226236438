package rules

import (
	"fmt"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/memory"
)

// fewestKeepers leaves out two projects, which are often two clones of one repository.
const fewestKeepers = 3

var memoryPromote = &Rule{
	ID: "memory-promote", Kind: finding.Promote, Severity: finding.Low,
	Summary: "The same preference is remembered in three or more projects.",
	Explanation: "Only `claudevet memory` reports this, in the first of those projects. Claude has to learn it again in every new project. " +
		"A preference is a sentence that says always, never, use or prefer, or the first sentence of a `user` or `feedback` memory. " +
		"The words must be the same, apart from articles, plurals and the reason given. Memories of the types `project` and `reference` stay quiet, " +
		"and so does a preference that your own CLAUDE.md has already.\n\nMove it to your own CLAUDE.md, which every project loads.",
	Example: "-- ~/.claude/projects/api/memory/MEMORY.md --\n- Never add emoji to commit messages.\n" +
		"-- ~/.claude/projects/docs/memory/MEMORY.md --\n- Do not add emoji to a commit message.\n" +
		"-- ~/.claude/projects/web/memory/MEMORY.md --\n- NEVER add emoji to commit messages.\n",
	Check: func(p *Pass) {
		if p.Survey == nil {
			return
		}
		promoted := map[string]bool{}
		for _, s := range p.standing() {
			if s.Doc.User {
				promoted[memory.Gist(&s)] = true
			}
		}
		for _, folder := range p.claudeMemory() {
			for _, preference := range folder.Preferences() {
				keepers := p.Survey.Keepers[preference.Gist]
				if len(keepers) >= fewestKeepers && keepers[0].Dir == p.onDisk(folder) && !promoted[preference.Gist] {
					p.reportPromotion(&preference, keepers)
				}
			}
		}
	},
}

func (p *Pass) reportPromotion(preference *memory.Preference, keepers []memory.Keeper) {
	f := finding.Finding{
		Subject: preference.Gist, Scope: finding.ScopeCross,
		Message:    fmt.Sprintf("%s is remembered in %d projects", inQuotes(preference.Text()), len(keepers)),
		Suggestion: "move it to your own CLAUDE.md, which every project loads",
	}
	for _, other := range keepers[1:] {
		f.Related = append(f.Related, finding.Place{File: other.File, Line: other.Line})
	}
	p.reportStatement(&preference.Statement, nil, f)
}
