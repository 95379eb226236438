package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/textfile"
)

const (
	advisedLines       = 200
	defaultTokenBudget = 10_000
)

// isWellOver leaves advice a margin of a fifth. Nothing changes at the advised figure, and a file just past it is not worth a finding.
func isWellOver(amount, advised int) bool { return amount > advised+advised/5 }

var longFile = &Rule{
	ID: "long-file", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A CLAUDE.md is well over the 200 lines that Claude Code's documentation advises.",
	Explanation: "Nothing is cut: the whole file is sent, and every line costs context in every session that loads it. " +
		"It is reported from 241 lines on. Frontmatter and block comments are not sent and do not count. An AGENTS.md or CLAUDE.local.md that loads is measured too.\n\n" +
		"Move what concerns only some files to `.claude/rules/` with `paths`, and procedures to skills. An `@` import saves nothing, since it loads at the same time.",
	Example: `-- CLAUDE.md (quoted) --
241 * "- note {N}\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if !isInstruction(doc) || doc.Type == load.Rule || doc.Text.LineCount() <= advisedLines {
			return
		}
		if sent := textfile.New(doc.Sent()); isWellOver(sent.LineCount(), advisedLines) {
			p.Report(doc, finding.Finding{
				Message:     fmt.Sprintf("Claude gets %s of this file; the advice is to stay under %d", display.Count(sent.LineCount(), "line"), advisedLines),
				Suggestion:  "move what concerns only some files to rules with `paths`, and procedures to skills",
				TokensSaved: textfile.Tokens(sent.Source[sent.LineStart(advisedLines+1):]),
			})
		}
	}),
}

var tokenBudget = &Rule{
	ID: "token-budget", Kind: finding.Quality, Severity: finding.Low,
	Summary: "What loads at launch is over the token budget.",
	Explanation: "The estimate covers CLAUDE.md files, their imports, rules without `paths`, the memory index and the listing of skills and subagents; " +
		"`claudevet context` shows each share. The budget is 10,000 tokens, with a margin of a fifth. One that `token-budget` in `.claudevet.yml` sets has no margin. " +
		"The finding stands on the first file that the repository loads.\n\nGive the largest rules `paths`, and replace imports of long documents with a line that says when to read them.",
	Example: "-- .claudevet.yml --\ntoken-budget: 10\n-- CLAUDE.md --\nStore every timestamp in UTC, because reports merge data from three regions.\n",
	Check: func(p *Pass) {
		budget := cmp.Or(p.TokenBudget, defaultTokenBudget)
		if p.LaunchTokens <= budget || p.TokenBudget == 0 && !isWellOver(p.LaunchTokens, budget) {
			return
		}
		own := slices.DeleteFunc(slices.Clone(p.Launch), func(l load.Load) bool {
			return load.Find(p.Documents, l.Document.Path) == nil
		})
		if len(own) == 0 {
			return
		}
		first := max(slices.IndexFunc(own, func(l load.Load) bool { return !tree.IsAbs(l.Document.Path) }), 0)
		largest := slices.MaxFunc(own, func(a, b load.Load) int { return cmp.Compare(len(a.Text), len(b.Text)) })
		p.Report(own[first].Document, finding.Finding{
			Message:     fmt.Sprintf("about %s tokens load at launch; the budget is %s", display.Number(p.LaunchTokens), display.Number(budget)),
			Suggestion:  fmt.Sprintf("start with `%s`, about %s tokens, or raise `token-budget`", largest.Document.Path, display.Number(textfile.Tokens(largest.Text))),
			TokensSaved: p.LaunchTokens - budget,
		})
	},
}

var longSkill = &Rule{
	ID: "long-skill", Kind: finding.Quality, Severity: finding.Low,
	Summary: "The body of a skill is well over 500 lines.",
	Explanation: "The whole body enters the context each time the skill is used, and stays there. Claude Code's documentation advises under 500 lines, " +
		"with reference material in files beside SKILL.md that Claude opens when it needs them. It is reported from 601 lines on.",
	Example: `-- .claude/skills/release-notes/SKILL.md (quoted) --
"---\ndescription: Drafts release notes. Use when the user asks for a changelog.\n---\n"
601 * "- Entry {N}\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		const longest = 500
		if doc.Type != load.Skill || !isCallable(doc) || doc.Text.LineCount() <= longest {
			return
		}
		if lines := strings.Count(doc.Sent(), "\n") + 1; isWellOver(lines, longest) {
			p.Report(doc, finding.Finding{
				Subject: "length", Message: fmt.Sprintf("the body of this skill has %s, all of which load on each use; %d is the advised most", display.Count(lines, "line"), longest),
				Suggestion: "move reference material into files beside it, and link to them",
			})
		}
	}),
}
