package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
)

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
