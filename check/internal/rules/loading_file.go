package rules

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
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

var brokenSymlink = &Rule{
	ID: "broken-symlink", Kind: finding.Loading, Severity: finding.High,
	Summary: "A symlink to instructions leads nowhere, or has become a text file.",
	Explanation: "Claude Code loads nothing through a link that dangles or loops, and a committed link to an absolute path works on one machine only. " +
		"A link that went through a zip file or a Windows checkout becomes a file that holds only the path, and Claude gets just that path.\n\n" +
		"A relative link that leaves the repository, or leads into a submodule or an ignored folder, is not followed and is listed as skipped.",
	Example: `-- CLAUDE.md --
AGENTS.md
-- AGENTS.md --
Store every timestamp in UTC.
`,
	Check: eachFile(checkBrokenSymlink),
}

func checkBrokenSymlink(p *Pass, doc *load.Document) {
	f := finding.Finding{Subject: "link", Suggestion: "point it at what it stands for, or remove it"}
	switch doc.Flaw {
	case load.Dangling:
		f.Ref, _ = p.Tree.Link(doc.Path) // it was read to find that it dangles
		f.Kind, f.Message = finding.Stale, fmt.Sprintf("this link leads to `%s`, which does not exist", f.Ref)
		if meant := strings.TrimSpace(f.Ref); meant != f.Ref {
			f.Message = fmt.Sprintf("this link leads nowhere, because its target `%s` has a line break or a space around it", meant)
			f.Suggestion = "make the link again; an editor that opens it as text adds a final newline"
		}
	case load.LinkLoop:
		f.Message = "this link leads round in a loop, so nothing loads"
	case load.LeadsOutside:
		f.Ref, _ = p.Tree.Link(doc.Path)
		f.Message = fmt.Sprintf("this link leads to `%s`, which other machines do not have", f.Ref)
		f.Suggestion = "commit the file, or link to it by a relative path"
	case load.Flattened:
		f.Ref = strings.TrimSpace(doc.Text.Source)
		f.Message = fmt.Sprintf("this file holds only the path `%s`, so Claude gets that path and not the instructions", f.Ref)
		f.Suggestion = "make it a symlink again"
		if doc.Type.FollowsImports() && isProseName(f.Ref) {
			start := strings.Index(doc.Text.Source, f.Ref)
			f.Suggestion = "write `@" + f.Ref + "`, which works on every system"
			f.Edits, f.SureFix = []finding.Edit{replace(doc, start, start+len(f.Ref), "@"+f.Ref)}, true
		}
	default:
		return
	}
	p.Report(doc, f)
}

var unreadableFile = &Rule{
	ID: "unreadable-file", Kind: finding.Loading, Severity: finding.High,
	Summary: "An instruction file is saved as UTF-16, holds NUL bytes, or is not a regular file.",
	Explanation: "Claude Code reads every file as UTF-8, so UTF-16, which Windows PowerShell writes by default, reaches Claude as garbage. " +
		"A FIFO or socket under the name of an instruction file gives it nothing. A byte-order mark, CRLF and stray Latin-1 bytes stay quiet.",
	Example: `-- CLAUDE.md (quoted) --
"\xff\xfeU\x00s\x00e\x00 \x00U\x00T\x00C\x00"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		switch doc.Flaw {
		case load.Garbled:
			message := "this file holds NUL bytes, so it is UTF-16 or not text, and reaches Claude as garbage"
			if textfile.IsUTF16(doc.Raw) {
				message = "this file is saved as UTF-16, which reaches Claude as garbage"
			}
			p.Report(doc, finding.Finding{Subject: "encoding", Message: message, Suggestion: "save it as UTF-8"})
		case load.NotRegular:
			p.Report(doc, finding.Finding{Subject: "kind", Message: "this is not a regular file, so nothing loads", Suggestion: "put a text file in its place"})
		}
	}),
}

var oversizedFile = &Rule{
	ID: "oversized-file", Kind: finding.Loading, Severity: finding.High,
	Summary:     "An instruction file is larger than 4 MiB.",
	Explanation: "Claude Code loads a file of up to 4,194,304 bytes whole. With one byte more it skips the file, and claudevet does not read it either.",
	Example: `-- CLAUDE.md (quoted) --
200000 * "Store every timestamp in UTC.\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if doc.Flaw != load.TooLarge {
			return
		}
		f := finding.Finding{Subject: "size", Message: "this file is larger than 4 MiB, so Claude Code skips it", Suggestion: "cut it down to what Claude needs"}
		if doc.Type.IsOnlyOpened() {
			f.Severity, f.Message = finding.Low, "this file is larger than 4 MiB, too large for Claude to read whole, and was not checked"
		}
		p.Report(doc, f)
	}),
}

var beyondLimits = &Rule{
	ID: "beyond-limits", Kind: finding.Loading, Severity: finding.Med,
	Summary: "An instruction file is past one of claudevet's limits, so part of it was not checked.",
	Explanation: "The limits lie far above what people write, and keep a generated or hostile file from stalling the check: " +
		"100,000 lines, lists or quotes 100 deep, 200,000 marks of emphasis, links and code, 5,000 `@` references, " +
		"64 KiB or 1,000 lines of frontmatter, 200 patterns in `paths`, and in a JSON file 1,000 commands and exclusions, 32 KiB in a command and 8 groups of braces in an exclusion. " +
		"Split the file, or list it under `exclude`.",
	Example: `-- CLAUDE.md (quoted) --
101 * "> "
"Store every timestamp in UTC.\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		limit := doc.Limit
		if file := doc.Setup(); file != nil && limit == "" {
			limit = file.Limit
		}
		if limit != "" {
			p.Report(doc, finding.Finding{Subject: "limit", Message: "this file was not fully checked: " + limit, Suggestion: "split it, or list it under `exclude`"})
		}
	}),
}

var nameClash = &Rule{
	ID: "name-clash", Kind: finding.Loading, Severity: finding.High,
	Summary: "A skill, command or subagent never loads, because another has its name.",
	Explanation: "Of two subagents with one `name`, one is dropped. A skill hides a command of its name, and a user's skill hides the project's. " +
		"A hidden copy with the same body, another version of the same subagent, and a user's file that replaces a project's or the reverse, are low.",
	Example: `-- .claude/skills/deploy/SKILL.md --
---
description: Deploys to staging. Use when the user asks for a preview.
---
Run the staging pipeline.
-- .claude/commands/deploy.md --
Run the production pipeline.
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		by := doc.HiddenBy
		if by == nil || doc.Type == load.AgentsMD {
			return
		}
		f := finding.Finding{
			Subject: "name", Message: fmt.Sprintf("this %s never loads: `%s` is also called `%s`, and takes its place", doc.Type, by.FoundAt(), doc.Name),
			Suggestion: "rename or remove one of them", Related: []finding.Place{{File: by.Path, Line: 1}},
		}
		// A command that only calls the skill of its name is left over from when skills could not be typed.
		if doc.Sent() == by.Sent() || doc.Type == load.Command && strings.Contains(strings.ToLower(doc.Sent()), "skill") {
			f.Severity = finding.Low
		}
		// Kits ship several versions of one subagent, each in a folder of its own. The one that loads does the same job.
		if path.Base(doc.Path) == path.Base(by.Path) && doc.Type == load.Subagent && doc.Front.Get("description").Value == by.Front.Get("description").Value {
			f.Severity = finding.Low
		}
		if doc.User != by.User {
			f.Severity, f.Scope = finding.Low, finding.ScopeCross
		}
		reportKey(p, doc, doc.Front.Get("name"), f)
	}),
}
