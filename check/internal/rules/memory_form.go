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

var memoryFileName = &Rule{
	ID: "memory-file-name", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A memory file's name departs from its folder's `user_`, `feedback_`, `project_` and `reference_` prefixes.",
	Explanation: "Any name is legal, so this is reported only where at least three files, and two in three, carry a prefix. " +
		"A prefix that disagrees with the file's `type` counts too.\n\nRename the file, and its link in the index.",
	Example: memoryExampleTopic + "Filter orders by tenant first. See also user_role.md, project_shards.md and feedback_tone.md.\n" +
		"-- .claude/agent-memory/reviewer/user_role.md --\nThe user runs the database.\n-- .claude/agent-memory/reviewer/project_shards.md --\nThere are eight shards.\n" +
		"-- .claude/agent-memory/reviewer/feedback_tone.md --\nKeep reviews short.\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		const fewestPrefixed = 3
		if count(p.staying(folder.Topics), hasTypePrefix) < fewestPrefixed || !p.mostly(folder, hasTypePrefix) {
			return
		}
		for _, topic := range folder.Topics {
			kind, _ := topic.Kind()
			f := finding.Finding{Suggestion: "start its name with `user_`, `feedback_`, `project_` or `reference_`, here and in the index"}
			known, prefix := slices.Contains(memory.Types, kind), topic.Prefix()
			if known {
				f.Suggestion = fmt.Sprintf("name it `%s_%s.md`, here and in the index", kind, strings.TrimLeft(strings.TrimPrefix(topic.Stem(), prefix), "_-"))
			}
			switch {
			case prefix == "" && topic.Stem() != kind && !strings.EqualFold(topic.Stem(), "README"):
				f.Message = "most files in this folder start with their type, and this one does not"
			case prefix != "" && known && prefix != kind:
				f.Message = fmt.Sprintf("the name says `%s`, but the type is `%s`", prefix, kind)
			default:
				continue
			}
			p.Report(topic.Document, f)
		}
	}),
}

func hasTypePrefix(topic *memory.File) bool { return topic.Prefix() != "" }

func hasTopicFrontmatter(topic *memory.File) bool {
	return len(topic.Front.Fields) > 0 || topic.Front.Fault != load.FrontSound
}

// mostly reports whether two in three of a folder's topics have a trait.
func (p *Pass) mostly(folder *memory.Folder, trait func(*memory.File) bool) bool {
	topics := p.staying(folder.Topics)
	return len(topics) > 0 && 3*count(topics, trait) >= 2*len(topics)
}
