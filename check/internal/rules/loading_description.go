package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/display"
)

const describeAdvice = "say what the skill does and when to use it, in the words that a user would ask with"

var missingDescription = &Rule{
	ID: "missing-description", Kind: finding.Loading, Severity: finding.Med,
	Summary: "A skill has no description, so Claude has little to choose it by.",
	Explanation: "Claude sees only a skill's name and description until it calls the skill. Without a `description`, Claude Code lists the first line of the body, " +
		"cut to 100 characters. Commands, and skills with `disable-model-invocation: true`, stay quiet, since the user calls them. " +
		"So does a SKILL.md without frontmatter that lies in neither `.claude` nor a plugin.",
	Example: `-- .claude/skills/release-notes/SKILL.md --
# Steps

List each merged change in one line.
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if !p.isChosenByClaude(doc) || slices.ContainsFunc(doc.Front.Fields, func(field load.Field) bool { return meantKey(doc, field) == "description" }) {
			return
		}
		// Where Claude Code does not look, only frontmatter shows that a file is meant as a skill.
		if doc.Flaw == load.Foreign && doc.Front.End == 0 {
			return
		}
		if text, given := doc.Description(); !given && doc.Front.Get("when_to_use").Value == "" {
			reportKey(p, doc, doc.Front.Get("description"), finding.Finding{
				Subject: "description", Message: fmt.Sprintf("this skill has no description in text, so it is listed as `%s`", strings.ReplaceAll(text, "`", "")),
				Suggestion: "add a `description` to the frontmatter: " + describeAdvice,
			})
		}
	}),
}

func (p *Pass) isChosenByClaude(doc *load.Document) bool {
	return doc.Type == load.Skill && isCallable(doc) && p.Describes(doc) && doc.Front.Fault == load.FrontSound
}

var longDescription = &Rule{
	ID: "long-description", Kind: finding.Loading, Severity: finding.Med,
	Summary:     "Claude Code cuts the description of a skill or command.",
	Explanation: "`description` and `when_to_use` are listed together and cut at 1,536 characters, or at `skillListingMaxDescChars`. Each `<` and `>` counts as four. What is lost is the end, where the triggers tend to be.",
	Example: `-- .claude/skills/release-notes/SKILL.md (quoted) --
"---\ndescription: "
70 * "Drafts release notes. "
"Use when the user asks for a changelog.\n---\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if !isCallable(doc) || !p.Describes(doc) {
			return
		}
		if text, _ := doc.Description(); load.Length(text) > p.MaxDescription(doc) {
			reportKey(p, doc, doc.Front.Get("description"), finding.Finding{
				Subject: "description", Suggestion: "keep the triggers, and move the rest into the body",
				Message: fmt.Sprintf("Claude gets only the first %s of this description's %s", display.Number(p.MaxDescription(doc)), display.Count(load.Length(text), "character")),
			})
		}
	}),
}

var vagueDescription = &Rule{
	ID: "vague-description", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A skill's description gives Claude nothing to trigger on.",
	Explanation: "Claude picks a skill by matching the request against its description. This rule reports a description that says nothing of when to use the skill " +
		"and adds fewer than three words to its name, or is a placeholder. A longer description, one in another script than Latin, " +
		"and a skill that only the user calls or that has `paths` stay quiet.",
	Example: `-- .claude/skills/release-notes/SKILL.md --
---
description: Release notes helper.
---
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if !p.isChosenByClaude(doc) || doc.Scope != nil || doc.Shipped {
			return
		}
		if text, given := doc.Description(); given && givesNoTrigger(text, doc.Name) {
			reportKey(p, doc, doc.Front.Get("description"), finding.Finding{
				Subject: "description", Message: "this description does not say when to use the skill, and adds little to its name", Suggestion: describeAdvice,
			})
		}
	}),
}

func givesNoTrigger(description, name string) bool {
	const fewestWords = 3
	lower, added := strings.ToLower(description), 0
	if strings.HasPrefix(description, "TODO:") || strings.HasPrefix(lower, "replace with ") {
		return true
	}
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch {
		case slices.Contains([]string{"when", "whenever", "before", "after", "if"}, word), strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxLatin1 }):
			return false
		case !strings.Contains(strings.ToLower(name), strings.TrimSuffix(word, "s")) && !slices.Contains([]string{"a", "an", "the", "for", "of", "and", "with", "to", "skill", "helps"}, word):
			added++
		}
	}
	return added < fewestWords
}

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
		bare := slices.DeleteFunc(slices.Clone(p.Launch), func(l load.Load) bool { return l.Note != load.OverBudget || !p.Checks(l.Document) })
		if len(bare) == 0 {
			return
		}
		const mostRelated = 5
		var related []finding.Place
		for _, l := range bare[1:min(len(bare), mostRelated+1)] {
			related = append(related, finding.Place{File: l.Document.Path, Line: 1})
		}
		p.Report(bare[0].Document, finding.Finding{
			Subject: "listing", Related: related,
			Message:    fmt.Sprintf("the listing of skills and commands is over its budget, so Claude gets no description of %s, this one first", display.Count(len(bare), "file")),
			Suggestion: "shorten the descriptions, set `disable-model-invocation: true` on what only the user calls, or raise `skillListingBudgetFraction` in the settings",
		})
	},
}
