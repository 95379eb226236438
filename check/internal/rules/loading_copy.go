package rules

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

var divergedCopy = &Rule{
	ID: "diverged-copy", Kind: finding.Stale, Severity: finding.Med,
	Summary: "CLAUDE.md and AGENTS.md were identical until this change edited one of them.",
	Explanation: "Claude Code reads CLAUDE.md and other tools read AGENTS.md, so the edit reaches only some of them. " +
		"The finding is low where CLAUDE.md has the edit, which may be meant for Claude alone. It needs a base.\n\n" +
		"Make the edit in both, or keep the text in AGENTS.md and reduce CLAUDE.md to `@AGENTS.md`. A change that does that, or rewrites most of a file, stays quiet.",
	Example: `-- base/CLAUDE.md --
Store every timestamp in UTC.
Quote fees in cents.
-- base/AGENTS.md --
Store every timestamp in UTC.
Quote fees in cents.
-- AGENTS.md --
Store every timestamp in UTC.
Quote fees in cents.
Never log a card number.
`,
	Check: func(p *Pass) {
		for _, agents := range p.Documents {
			if p.Base == nil || agents.Type != load.AgentsMD {
				continue
			}
			claude := load.Find(p.Documents, strings.TrimSuffix(agents.Path, "AGENTS.md")+"CLAUDE.md")
			if claude == nil || claude.Text.Source == agents.Text.Source {
				continue
			}
			oldClaude, oldAgents := load.Find(p.Base.Documents, claude.Path), load.Find(p.Base.Documents, agents.Path)
			if oldClaude == nil || oldAgents == nil || oldClaude.Text.Source != oldAgents.Text.Source {
				continue
			}
			switch oldClaude.Text.Source {
			case claude.Text.Source:
				reportDivergedCopy(p, agents, claude, finding.Med)
			case agents.Text.Source:
				reportDivergedCopy(p, claude, agents, finding.Low)
			}
		}
	},
}

func reportDivergedCopy(p *Pass, edited, twin *load.Document, severity finding.Severity) {
	isRewritten := hasOwnContent(twin, linesSaidBy(edited))
	importsTwin := twin.ImportedBy == edited
	onlySpaceDiffers := strings.Join(strings.Fields(edited.Text.Source), " ") == strings.Join(strings.Fields(twin.Text.Source), " ")
	if isRewritten || importsTwin || onlySpaceDiffers {
		return
	}
	// The edit spans the lines between those that the two files share at either end.
	lines, twinLines := strings.SplitAfter(edited.Text.Source, "\n"), strings.SplitAfter(twin.Text.Source, "\n")
	start, line := 0, 1
	for len(lines) > 0 && len(twinLines) > 0 && lines[0] == twinLines[0] {
		start, line, lines, twinLines = start+len(lines[0]), line+1, lines[1:], twinLines[1:]
	}
	for len(lines) > 0 && len(twinLines) > 0 && lines[len(lines)-1] == twinLines[len(twinLines)-1] {
		lines, twinLines = lines[:len(lines)-1], twinLines[:len(twinLines)-1]
	}
	p.Report(edited, finding.Finding{
		Line: min(line, edited.Text.LineCount()), Subject: "twin", Severity: severity, Related: []finding.Place{{File: twin.Path, Line: min(line, twin.Text.LineCount())}},
		Message:    fmt.Sprintf("this change edits this file but not `%s`, which was identical to it", twin.Path),
		Suggestion: "make the edit in both, or keep the text in AGENTS.md and reduce CLAUDE.md to `@AGENTS.md`",
		Edits:      []finding.Edit{replace(twin, start, start+len(strings.Join(twinLines, "")), strings.Join(lines, ""))},
	})
}
