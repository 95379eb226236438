package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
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
			if f.Line = index.Text.LineNumber(section.Start); section.Heading != nil {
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
			lines, tokens = lines+len(filledLines(text)), tokens+textfile.Tokens(text)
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

// sectionMover turns sections of one index into topic files that follow their folder's habits.
type sectionMover struct {
	*Pass
	index                 *memory.File
	prefixed, frontmatter bool
	// numbers holds the last number given to each stem.
	numbers map[string]int
}

func (p *Pass) newMover(index *memory.File) *sectionMover {
	folder := index.Folder
	return &sectionMover{
		Pass: p, index: index, numbers: map[string]int{},
		prefixed: p.mostly(folder, hasTypePrefix), frontmatter: len(folder.Topics) == 0 || p.mostly(folder, hasTopicFrontmatter),
	}
}

// move returns the edits that leave only a section's heading and a link, or none if the section should stay.
func (m *sectionMover) move(section memory.Section) []finding.Edit {
	if !m.mayMove(section) {
		return nil
	}
	title := m.title(section.Heading)
	name := m.fileName(title)
	if name == "" {
		return nil
	}
	var parts []string
	for _, b := range section.Blocks {
		if b.Kind == markdown.Heading {
			parts = append(parts, m.title(b))
		}
	}
	description := strings.Join(parts, "; ")
	_, body := prose.Lines(m.index.Document, section.Heading.Start, section.Heading.End)
	text := "# " + title + "\n\n" + strings.Trim(m.index.Text.Source[body:section.End], "\n") + "\n"
	if m.frontmatter {
		text = fmt.Sprintf("---\nname: %s\ndescription: %s\ntype: project\n---\n\n%s", yamlText(title), yamlText(cmp.Or(description, "Notes on "+title)), text)
	}
	entry := "\n" + indexEntry(title, name, description)
	if section.End < len(m.index.Text.Source) {
		entry += "\n"
	}
	return []finding.Edit{{Op: finding.Create, File: tree.Join(m.index.Folder.Dir, name), New: text}, replace(m.index.Document, body, section.End, entry)}
}

// mayMove keeps in the index what must stay in view, and what would be at fault as a topic.
func (m *sectionMover) mayMove(section memory.Section) bool {
	text := m.index.Text.Source[section.Start:section.End]
	if section.Heading == nil || text[0] != '#' || prose.Shouted(text) != "" || endsOpen(text) || strings.Contains(text, "<!--") ||
		strings.Count(strings.TrimSpace(text), "\n")+2 > longestTopic {
		return false
	}
	first, _ := slices.BinarySearchFunc(m.index.Passages, section.Start, func(p *memory.Passage, offset int) int { return p.Start - offset })
	for i := first; i < len(m.index.Passages) && m.index.Passages[i].Start < section.End; i++ {
		passage := m.index.Passages[i]
		date, stamped := passage.Stamp()
		datesTheTopic := i > first && i < first+memory.OpeningPassages || i == first && date.Start < len(m.title(section.Heading))
		if passage.Mark() != "" || stamped && datesTheTopic && m.isOlder(date.Last, m.ageLimit(m.index)/2) {
			return false
		}
	}
	return !slices.ContainsFunc(m.index.RefsIn(section.Start, section.End), func(ref *memory.Ref) bool {
		return ref.To != nil || ref.Form == memory.Link || isPointer(ref)
	})
}

// title is a heading without its remark in brackets, which is often a date or a status.
func (m *sectionMover) title(heading *markdown.Block) string {
	title, _, _ := strings.Cut(m.index.Markdown.Prose(heading), " (")
	return title
}

// fileName returns a free name made of a title, or "".
func (m *sectionMover) fileName(title string) string {
	const mostWords, longest = 6, 100
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem, folder := strings.Join(words[:min(len(words), mostWords)], "-"), m.index.Folder
	if stem == "" || len(stem) > longest {
		return ""
	}
	if m.prefixed {
		stem = "project_" + strings.ReplaceAll(stem, "-", "_")
	}
	for {
		name := stem + ".md"
		if m.numbers[stem]++; m.numbers[stem] > 1 {
			name = fmt.Sprintf("%s-%d.md", stem, m.numbers[stem])
		}
		// On a disk that ignores case these names are Claude Code's own.
		reserved := slices.Contains([]string{"memory.md", "claude.md", "agents.md"}, name)
		if !reserved && !folder.HasName(name) && m.Tree.WithIgnored().Stat(tree.Join(folder.Dir, name)) == tree.Missing {
			return name
		}
	}
}

// yamlText quotes a value. Claude Code ends frontmatter at any "---", even inside one.
func yamlText(text string) string { return strconv.Quote(strings.ReplaceAll(text, "---", "—")) }
