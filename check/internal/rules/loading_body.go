package rules

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/display"
)

var longSkill = &Rule{
	ID: "long-skill", Kind: finding.Quality, Severity: finding.Low,
	Summary: "The body of a skill is well over 500 lines.",
	Explanation: "The whole body enters the context each time the skill is used, and stays there. Claude Code's documentation advises under 500 lines, " +
		"with reference material in files beside SKILL.md that Claude opens when it needs them. It is reported from 601 lines on.",
	Example: `-- .claude/skills/release-notes/SKILL.md (quoted) --
"---\ndescription: Drafts release notes. Use when the user asks for a changelog.\n---\n"
601 * "- Entry {N}\n"
`,
	Check: func(p *Pass) {
		const longest = 500
		for _, doc := range p.Documents {
			if doc.Type != load.Skill || !isCallable(doc) || doc.Text.LineCount() <= longest {
				continue
			}
			if lines := strings.Count(doc.Sent(), "\n") + 1; isWellOver(lines, longest) {
				p.Report(doc, finding.Finding{
					Subject: "length", Message: fmt.Sprintf("the body of this skill has %s, all of which load on each use; %d is the advised most", display.Count(lines, "line"), longest),
					Suggestion: "move reference material into files beside it, and link to them",
				})
			}
		}
	},
}
