package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
)

var memoryFrontmatter = &Rule{
	ID: "memory-frontmatter", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A memory topic's frontmatter is broken or incomplete.",
	Explanation: "Claude Code writes a `name`, a `description` that says when the file is worth opening, and a `type`: `user`, `feedback`, `project` or `reference`, " +
		"at the top or under `metadata`. A file without frontmatter is reported only where most of its folder has some.\n\nAdd or correct the field.",
	Example: memoryExampleTopic + "---\nname: orders\ntype: hint\n---\nFilter orders by tenant first.\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		expected := p.mostly(folder, hasTopicFrontmatter)
		for _, topic := range folder.Topics {
			if line, fault := topicFrontmatterFault(topic); fault != "" && (expected || hasTopicFrontmatter(topic)) && !strings.EqualFold(topic.Stem(), "README") {
				p.Report(topic.Document, finding.Finding{
					Line: line, Message: fault, Suggestion: "open the file with `name`, `description` and a `type` of user, feedback, project or reference",
				})
			}
		}
	}),
}

func topicFrontmatterFault(topic *memory.File) (line int, fault string) {
	switch front := topic.Front; {
	case front.Fault == load.FrontDisplaced:
		return front.FaultLine, "this frontmatter does not open on line 1, so it is read as text"
	case front.Fault == load.FrontUnclosed:
		return front.FaultLine, "this frontmatter is never closed"
	case front.Fault != load.FrontSound:
		return front.FaultLine, "this frontmatter is not valid YAML"
	case front.End == 0:
		return 1, "this file has no frontmatter, unlike most of its folder"
	}
	var faults []string
	for _, key := range []string{"name", "description"} {
		if field := topic.Front.Get(key); strings.TrimSpace(field.Value) == "" && len(field.List) == 0 {
			faults = append(faults, fmt.Sprintf("no `%s`", key))
		}
	}
	switch kind, at := topic.Kind(); {
	case kind == "":
		faults = append(faults, "no `type`")
	case !slices.Contains(memory.Types, kind):
		line, faults = at, append(faults, fmt.Sprintf("the unknown type `%s`", excerptOf(kind)))
	}
	if len(faults) == 0 {
		return 0, ""
	}
	return line, "the frontmatter has " + strings.Join(faults, " and ")
}
