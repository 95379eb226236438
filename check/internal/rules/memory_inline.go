package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/textfile"
)

const (
	fewestInlineLines  = 10
	fewestInlineTokens = 250
	longestEntry       = 400
)

var memoryInlineContent = &Rule{
	ID: "memory-inline-content", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A memory index holds content that belongs in a topic file.",
	Explanation: "The index is sent whole, every time, and has room for 200 lines; a topic file costs one line until Claude needs it. Reported are a section with ten lines " +
		"or 250 tokens that lead to no topic, and an entry of more than 400 characters. A memory that is one file of up to 50 lines stays quiet. All of one index cost one point.\n\n" +
		"`claudevet fix` asks whether to move a section to a new topic file and leave a link, where the index is a list of links or half full. " +
		"It leaves a section with a rule in capitals, which should stay in view.",
	Example: memoryExampleAgent + `-- .claude/agent-memory/reviewer/MEMORY.md (quoted) --
"- [Orders](orders.md) - how to query them\n\n## Shards\n\n"
10 * "- note {N} on shards\n"
-- .claude/agent-memory/reviewer/orders.md --
Filter orders by tenant first.
`,
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		index := folder.Index
		if index == nil {
			return
		}
		usage := memory.Measure(index.Document)
		crowded := 2*usage.Lines >= load.MaxIndexLines || 2*usage.Length >= load.MaxIndexLength
		isList := slices.ContainsFunc(index.Refs, func(ref *memory.Ref) bool { return ref.To != nil && ref.Leads() })
		mover := p.newMover(index)
		for _, section := range index.Sections(longestTopic) {
			lines, tokens := p.measureInline(index, section)
			if lines < fewestInlineLines && tokens < fewestInlineTokens || len(folder.Topics) == 0 && usage.Lines <= longestTopic && !crowded {
				continue
			}
			f := finding.Finding{
				Subject: "content", Message: fmt.Sprintf("%s of notes here load every time, needed or not", display.Count(lines, "line")),
				Suggestion: "move them to a topic file, and leave a link", TokensSaved: tokens,
			}
			if f.Line, _ = index.Text.Position(section.Start); section.Heading != nil {
				f.Ref = excerptOf(prose.Of(index.Markdown, section.Heading))
			}
			if crowded || isList {
				f.Edits = mover.move(section)
			}
			p.Report(index.Document, f)
		}
	}),
}

// measureInline sizes up the blocks of a section that lead to no topic, and reports its overlong entries.
func (p *Pass) measureInline(index *memory.File, section memory.Section) (lines, tokens int) {
	for _, b := range section.Blocks {
		text := index.Markdown.Of(b)
		isEntry := slices.ContainsFunc(index.RefsIn(b.Start, b.End), func(ref *memory.Ref) bool {
			return ref.To != nil || ref.Leads() && strings.HasSuffix(ref.Name, ".md")
		})
		switch {
		case b.Kind == markdown.Heading || b.Kind == markdown.HTML:
		case !isEntry:
			lines, tokens = lines+filledLines(text), tokens+textfile.Tokens(text)
		case load.Length(text) > longestEntry:
			const usualEntry = 150
			p.ReportAt(index.Document, b.Start, b.End, finding.Finding{
				Subject: "content", Message: fmt.Sprintf("this entry is %s long, and loads every time", display.Count(load.Length(text), "character")),
				Suggestion:  "keep a few words on when to open the file, and move the rest into it",
				TokensSaved: textfile.Tokens(text) - textfile.Tokens(display.Clip(text, usualEntry)),
			})
		}
	}
	return lines, tokens
}
