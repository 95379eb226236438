package rules

import (
	"fmt"
	"strings"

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
	f.Line, _ = file.Text.Position(blocks[0].Start)
	p.Report(file.Document, f)
}

const (
	longestCode   = 20
	fewestCommits = 3
)
