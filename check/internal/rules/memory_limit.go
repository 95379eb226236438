package rules

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/textfile"
)

const (
	wholeIndex    = "index"
	shortenAdvice = "keep one short line for each topic, and move the rest to topic files"
)

var memoryTruncated = &Rule{
	ID: "memory-truncated", Kind: finding.Loading, Severity: finding.Med,
	Summary: "The end of a memory index never reaches Claude.",
	Explanation: "Claude Code sends the first 200 lines of MEMORY.md, and of those the whole lines that fit into 25,000 characters (UTF-16 units). Blank lines count; " +
		"frontmatter and comments count only in a subagent's memory. New entries are added at the end, so the newest go first. The finding names the rules and links that are lost. " +
		"Codex instead cuts the middle out of a `memory_summary.md` over 10,000 bytes.\n\nKeep one short line for each topic. `claudevet fix` offers to move long sections to topic files.",
	Example: memoryExampleAgent + `-- .claude/agent-memory/reviewer/MEMORY.md (quoted) --
200 * "- note {N}\n"
"- NEVER query without a tenant.\n"
`,
	Check: func(p *Pass) {
		for _, folder := range p.memoryFolders() {
			index := folder.Index
			if index == nil || index.Loads == load.Never {
				continue
			}
			source := strings.TrimRight(index.Text.Source, " \t\n")
			switch usage := memory.Measure(index.Document); {
			case folder.IsCodex() && len(source) > memory.CodexSummaryBytes:
				p.reportCut(index, memory.CodexSummaryBytes/2, len(source)-memory.CodexSummaryBytes/2, "Codex cuts the middle out of a summary over 10,000 bytes")
			case index.CutLine > 0 && usage.Lines == load.MaxIndexLines:
				p.reportCut(index, index.Text.LineStart(index.CutLine), len(source), "Claude gets only the first 200 lines of the index")
			case index.CutLine > 0:
				p.reportCut(index, index.Text.LineStart(index.CutLine), len(source), "Claude gets only the first 25,000 characters of the index")
			}
		}
	},
}

func (p *Pass) reportCut(index *memory.File, start, end int, cause string) {
	first := index.Text.LineNumber(start)
	last := index.Text.LineNumber(end - 1)
	f := finding.Finding{Line: first, Subject: wholeIndex, Suggestion: shortenAdvice, TokensSaved: tokensBetween(index.Document, start, end)}
	var lostRules, lostLinks []string
	for _, s := range prose.Statements(index.Document) {
		if s.End > start && s.Start < end && (s.IsAbsolute() || prose.Shouted(s.Text()) != "") {
			lostRules, f.Related = append(lostRules, inQuotes(s.Text())), append(f.Related, finding.Place{File: index.Path, Line: s.Line()})
		}
	}
	for _, ref := range index.RefsIn(start, end) {
		if ref.To != nil && ref.To != index {
			lostLinks, f.Related = append(lostLinks, "`"+ref.Name+"`"), append(f.Related, finding.Place{File: index.Path, Line: index.Text.LineNumber(ref.Start)})
		}
	}
	f.Message = fmt.Sprintf("%s, which loses %s from here on", cause, display.Count(last-first+1, "line"))
	joint := ", with "
	for i, lost := range [][]string{lostRules, lostLinks} {
		if len(lost) > 0 {
			f.Message += fmt.Sprintf("%s%s (%s)", joint, display.Count(len(lost), []string{"rule", "link"}[i]), firstFew(lost))
			joint = " and "
		}
	}
	p.Report(index.Document, f)
}

func firstFew(items []string) string {
	const most = 3
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

var memoryNearLimit = &Rule{
	ID: "memory-near-limit", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A memory index is close to the size at which Claude Code cuts it.",
	Explanation: "Reported from 180 of the 200 lines, or 22,500 of the 25,000 characters. Below that the report gives the headroom in a note.\n\n" +
		"Archive what is out of date and move long sections to topic files, before new entries start to vanish.",
	Example: memoryExampleAgent + `-- .claude/agent-memory/reviewer/MEMORY.md (quoted) --
180 * "- note {N}\n"
`,
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		index := folder.Index
		if index == nil || index.Loads == load.Never {
			return
		}
		if index.CutLine > 0 {
			// A change that brings the index back under the limit has not brought it near.
			p.Unchecked(index.Document, wholeIndex)
		} else if usage := memory.Measure(index.Document); usage.Near() {
			const comfortable = 0.75
			p.Report(index.Document, finding.Finding{
				Subject: wholeIndex, Message: fmt.Sprintf("the index uses %s; Claude will not get what goes beyond", usage), Suggestion: shortenAdvice,
				TokensSaved: int(float64(textfile.Tokens(index.Sent())) * (1 - comfortable/usage.Fullness())),
			})
		}
	}),
}

const longestTopic = 50

var memoryLongTopic = &Rule{
	ID: "memory-long-topic", Kind: finding.Quality, Severity: finding.Low,
	Summary:     "A memory topic file is longer than 50 lines.",
	Explanation: "Claude reads the whole file for one fact in it. Frontmatter does not count.\n\nCut it down to what the code does not say, or split it by subject.",
	Example: memoryExampleIndex + `- [Orders](orders.md) - how to query them
-- .claude/agent-memory/reviewer/orders.md (quoted) --
51 * "- note {N}\n"
`,
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		for _, topic := range folder.Topics {
			if body := textfile.New(topic.Body()); body.LineCount() > longestTopic && topic.Mark == "" {
				p.Report(topic.Document, finding.Finding{
					Message:     fmt.Sprintf("this topic has %d lines, and Claude reads them all for one fact; the advice is %d", body.LineCount(), longestTopic),
					Suggestion:  "cut it down to what the code does not say, or split it by subject",
					TokensSaved: textfile.Tokens(body.Source[body.LineStart(longestTopic+1):]),
				})
			}
		}
	}),
}
