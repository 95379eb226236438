package rules

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

var misplacedFile = &Rule{
	ID: "misplaced-file", Kind: finding.Loading, Severity: finding.High,
	Summary: "An instruction file has a name or a place in which Claude Code does not look.",
	Explanation: "Names are matched exactly, so `claude.md` and `skill.md` work on macOS and vanish on Linux. " +
		"A skill registers only as `.claude/skills/NAME/SKILL.md`: not as `skills/NAME.md`, and not a folder deeper. " +
		"A rule must end in `.md`, and `CLAUDE.local.md` does not load from inside `.claude`. A plugin's commands, skills and subagents do not load from inside `.claude-plugin`.\n\n" +
		"A file that something imports stays quiet, and so do another tool's folder such as `.agents/skills` and a skill in a folder such as `archive` or `_disabled`. " +
		"A loose file in `.claude/skills` that has no frontmatter is low, since it may be notes that skills share, and quiet if its name is in capitals.",
	Example: `-- .claude/skills/release-notes.md --
---
description: Drafts release notes. Use when the user asks for a changelog.
---
`,
	Check: eachFile(checkMisplacedFile),
}

func checkMisplacedFile(p *Pass, doc *load.Document) {
	if doc.Flaw != load.WrongName && doc.Flaw != load.WrongPlace || doc.Loads != load.Never || doc.Type == load.SkillFile {
		return
	}
	if doc.Type == load.Settings || isNotesAmongSkills(doc) {
		return
	}
	f := finding.Finding{Subject: "place", Message: "this file never loads: " + doc.Why}
	switch {
	case doc.InPlugin:
		f.Message = "this file never loads: a plugin's parts lie beside `.claude-plugin`, not in it"
	case doc.Type == load.Skill && doc.Flaw == load.WrongPlace:
		f.Message = "this skill never registers: Claude Code looks only for `.claude/skills/NAME/SKILL.md`"
	case doc.Flaw == load.WrongName && strings.EqualFold(path.Base(doc.FoundAt()), path.Base(doc.Belongs)) && doc.Type != load.Rule:
		f.Message = fmt.Sprintf("this file does not load on a disk that tells capitals apart: Claude Code looks for `%s`", path.Base(doc.Belongs))
	}
	f.Suggestion = "move it to `" + cmp.Or(doc.Belongs, tree.Join(tree.Parent(doc.FoundAt()), "NAME/SKILL.md")) + "`"
	// A skill that is a folder too deep takes its other files along, and a move must not leave links and relative paths behind.
	alone := doc.Bundle == "" || doc.Flaw == load.WrongName || len(p.Tree.List(doc.Bundle)) == 1
	if doc.Belongs != "" && alone && len(doc.Aliases) == 0 && p.Tree.Stat(doc.Belongs) == tree.Missing {
		isLooseSkill := doc.Type == load.Skill && doc.Bundle == "" && doc.Front.End > 0 && !strings.Contains(doc.Text.Source, "](.")
		f.Edits = []finding.Edit{{Op: finding.Move, File: doc.Path, To: doc.Belongs}}
		f.SureFix = isLooseSkill || doc.Flaw == load.WrongName && doc.Type != load.Rule
	} else if !alone {
		f.Suggestion = "move its folder to `" + tree.Parent(doc.Belongs) + "`"
	}
	if doc.Type == load.Skill && doc.Front.End == 0 && doc.Bundle == "" {
		f.Severity = finding.Low
	}
	p.Report(doc, f)
}

func isNotesAmongSkills(doc *load.Document) bool {
	isLoose := doc.Type == load.Skill && doc.Bundle == "" && doc.Name != ""
	return isLoose && doc.Front.End == 0 && doc.Name == strings.ToUpper(doc.Name)
}
