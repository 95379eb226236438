package rules

import (
	"fmt"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/display"
)

var listingBudget = &Rule{
	ID: "listing-budget", Kind: finding.Loading, Severity: finding.Med,
	Summary: "The descriptions of skills and commands overflow the listing, so some are sent as bare names.",
	Explanation: "On a model with a context of a million tokens the listing gets about 30,000 characters, of which Claude Code's own skills take about 6,400. " +
		"A skill that does not fit keeps only its name, and Claude will rarely choose it. On a 200,000-token model the whole listing gets 8,000, which this rule does not assume.\n\n" +
		"`skillListingBudgetFraction`, `SLASH_COMMAND_TOOL_CHAR_BUDGET` under `env` and `skillOverrides` in the settings are honoured. " +
		"There is one finding, on the first skill that loses its description.",
	Example: `-- .claude/skills/notes-{1..16}/SKILL.md (quoted) --
"---\ndescription: "
68 * "Drafts release notes. "
"\n---\n"
`,
	Check: func(p *Pass) {
		var bare []finding.Place
		var first *load.Document
		for _, l := range p.Launch {
			if l.Note == load.OverBudget && p.Checks(l.Document) {
				if bare = append(bare, finding.Place{File: l.Document.Path, Line: 1}); first == nil {
					first = l.Document
				}
			}
		}
		if first == nil {
			return
		}
		const mostRelated = 5
		p.Report(first, finding.Finding{
			Subject: "listing", Related: bare[1:min(len(bare), mostRelated+1)],
			Message:    fmt.Sprintf("the listing of skills and commands is over its budget, so Claude gets no description of %s, this one first", display.Count(len(bare), "file")),
			Suggestion: "shorten the descriptions, set `disable-model-invocation: true` on what only the user calls, or raise `skillListingBudgetFraction` in the settings",
		})
	},
}
