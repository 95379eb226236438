package rules

import (
	"fmt"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/display"
)

var memoryTaskList = &Rule{
	ID: "memory-task-list", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A memory file tracks tasks.",
	Explanation: "Tasks are done in other sessions and by other people, and nobody ticks them off here. Checkboxes count, as do items that open with \"TODO\" " +
		"and lists under \"TODO\" or \"Next steps\". A checklist that is meant for reuse, and says so in its heading or file name, stays quiet while no box is ticked. " +
		"Reported once per file.\n\nMove open tasks to the issue tracker, and delete finished ones.",
	Example: memoryExampleIndex + "- [x] Index the orders table\n- [ ] Index the refunds table\n",
	Check: eachMemoryFile(func(p *Pass, file *memory.File) {
		var tasks []*markdown.Block
		for _, b := range file.Markdown.Blocks {
			if b.Item && isTask(file, b) {
				tasks = append(tasks, b)
			}
		}
		p.reportBlocks(file, tasks, finding.Finding{
			Subject: "tasks", Message: fmt.Sprintf("memory is tracking %s here, which nobody will tick off", display.Count(len(tasks), "task")),
			Suggestion: "move open tasks to the issue tracker, and delete finished ones",
		})
	}),
}

func isTask(file *memory.File, item *markdown.Block) bool {
	const reach = 100
	text := file.Markdown.Of(item)
	heading := prose.Key(display.Clip(file.Markdown.Of(item.Heading), reach))
	switch {
	case item.IsCode():
		return false
	case strings.HasPrefix(text, "[x] "), strings.HasPrefix(text, "[X] "), strings.HasPrefix(strings.TrimLeft(text, "*"), "TODO:"):
		return true
	case strings.HasPrefix(text, "[ ] "):
		about := strings.ToLower(heading + display.Clip(file.Markdown.Of(item.Lead), reach) + file.Stem())
		return !strings.Contains(about, "checklist") && !strings.Contains(about, "before ") && !strings.Contains(about, "template")
	}
	switch heading {
	case "todo", "todos", "to do", "to-do", "next steps", "open tasks", "remaining tasks", "current tasks", "action items":
		return item.Parent == nil && !file.LeadsToTopic(item)
	}
	return false
}

// reportBlocks makes one finding, on the first of some blocks, that saves them all.
func (p *Pass) reportBlocks(file *memory.File, blocks []*markdown.Block, f finding.Finding) {
	if len(blocks) == 0 || file.Mark != "" {
		return
	}
	for _, b := range blocks {
		f.TokensSaved += tokensBetween(file.Document, b.Start, b.End)
	}
	f.Line = file.Text.LineNumber(blocks[0].Start)
	p.Report(file.Document, f)
}

const (
	longestCode   = 20
	fewestCommits = 3
)

var memoryDerivable = &Rule{
	ID: "memory-derivable", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A memory holds a long piece of code or a list of commits.",
	Explanation: "Claude can read both from the repository, where they stay current; the copy only goes out of date. Reported are a code block of more than 20 lines, " +
		"and three or more lines in one list or block that open with a commit id. " +
		"Code in a file named for a syntax, template or example stays quiet.\n\nName the file or the commit, and keep what the code does not say: why.",
	Example: memoryExampleIndex + "- 4f1c9ab add the tenant index\n- 9b2e7d0 page parcels by id\n- c03d5e1 drop the old view\n",
	Check: eachMemoryFile(func(p *Pass, file *memory.File) {
		var code, log []*markdown.Block
		commits := map[*markdown.Block]int{}
		for _, b := range file.Markdown.Blocks {
			commits[b.Outer] += commitLines(file.Markdown.Of(b))
		}
		for _, b := range file.Markdown.Blocks {
			if commits[b.Outer] >= fewestCommits {
				log = append(log, b)
			} else if b.Kind == markdown.Fence && len(b.Spans) > longestCode && !isSpecimen(file) && isSourceCode(file.Markdown.Of(b), b.Lang) {
				code = append(code, b)
			}
		}
		p.reportBlocks(file, log, finding.Finding{
			Subject: "commits", Message: "this lists commits, which `git log` already does", Suggestion: "keep only what history does not say",
		})
		if len(code) > 0 {
			p.reportBlocks(file, code, finding.Finding{
				Subject: "code", Message: fmt.Sprintf("these %d lines of code will drift from the repository", len(code[0].Spans)),
				Suggestion: "name the file that holds the code, and keep only the reason",
			})
		}
	}),
}

// isSpecimen is true of a topic whose name says that it is there to show a form.
func isSpecimen(file *memory.File) bool {
	return file.NamedFor("syntax", "template", "example", "snippet")
}

// isSourceCode tells code from a drawing or a template in a fence.
func isSourceCode(text, lang string) bool {
	switch lang {
	case "", "text", "txt":
		return 4*(strings.Count(text, ";\n")+strings.Count(text, "{\n")+strings.Count(text, "}\n")+strings.Count(text, "):\n")) >= len(filledLines(text))
	case "md", "markdown", "mermaid":
		return false
	}
	return true
}

// commitLines counts the lines that open with an abbreviated or whole commit id, perhaps after a date or the word "commit".
func commitLines(text string) int {
	count := 0
	for line := range strings.Lines(text) {
		for word := range strings.FieldsSeq(line) {
			word = strings.Trim(word, "-*|`[]():")
			if word == "" || strings.EqualFold(word, "commit") || len(word) == len(time.DateOnly) && word[4] == '-' {
				continue
			}
			isHex := strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "0123456789") && strings.ContainsAny(word, "abcdef")
			if isHex && (len(word) >= 7 && len(word) <= 12 || len(word) == 40) {
				count++
			}
			break
		}
	}
	return count
}
