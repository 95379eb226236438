package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

var memoryOrphan = &Rule{
	ID: "memory-orphan", Kind: finding.Loading, Severity: finding.Low,
	Summary: "The memory index does not lead to a topic file.",
	Explanation: "Only MEMORY.md is sent, so Claude is not told of a file that it does not name. A link, a bare name, `[[name]]` or a link to the file's folder reaches it, " +
		"also by way of another topic or from the subagent's own prompt. Files in an `archive` folder, and ignored files beside a committed index, stay quiet.\n\n" +
		"`claudevet fix` adds an entry from the file's `name` and `description` among the other links, if the index has room.",
	Example: memoryExampleTopic + "Filter orders by tenant first.\n-- .claude/agent-memory/reviewer/parcels.md --\nPage parcels by id.\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		if folder.Index == nil && (folder.Memory.Index != nil || folder.Origin == "agent" && folder.Agent == nil) {
			return // the index or the folder has a fault of its own
		}
		orphans := slices.DeleteFunc(slices.Clone(folder.Topics), func(topic *memory.File) bool {
			return topic.Reached || strings.EqualFold(topic.Stem(), "README") || folder.Index != nil && p.isShared(folder.Index.Document) && !p.isShared(topic.Document)
		})
		edits := p.indexingEdits(folder, orphans)
		for _, topic := range orphans {
			f := finding.Finding{
				Message: "the memory index does not lead to this file, so Claude is not told of it", Suggestion: "add it to MEMORY.md, or delete it",
				TokensSaved: textfile.Tokens(topic.Text.Source),
			}
			if folder.Index == nil {
				f.Message = "this memory folder has no MEMORY.md, so Claude is not told of this file"
			}
			if edit, ok := edits[topic]; ok {
				f.Edits, f.SureFix = []finding.Edit{edit}, true
			}
			p.Report(topic.Document, f)
		}
	}),
}

// indexingEdits gives an entry to each orphan that is worth one and fits. Without an index each edit creates one, and the first that is taken makes the others lapse.
func (p *Pass) indexingEdits(folder *memory.Folder, orphans []*memory.File) map[*memory.File]finding.Edit {
	edits := map[*memory.File]finding.Edit{}
	var usage memory.Usage
	var slotFor func(*memory.File) memory.Slot
	if index := folder.Index; index != nil {
		if usage = memory.Measure(index.Document); index.CutLine > 0 || endsOpen(index.Text.Source) {
			return nil
		}
		slotFor = index.Slots()
		usage.Lines += len(index.Text.Source) - len(strings.TrimRight(index.Text.Source, "\n")) - 1
	}
	wasNear := usage.Near()
	for _, topic := range orphans {
		if p.isRetired(topic) || isLeftover(topic) {
			continue
		}
		entry := indexEntry(topic.Title(), topic.Way(), topic.Front.Get("description").Value)
		if usage.Lines, usage.Length = usage.Lines+1, usage.Length+load.Length(entry); !usage.Fits() || usage.Near() && !wasNear {
			break
		}
		if folder.Index != nil {
			edits[topic] = insertEntry(folder.Index, slotFor(topic), entry)
		} else {
			edits[topic] = finding.Edit{Op: finding.Create, File: tree.Join(folder.Dir, "MEMORY.md"), New: entry}
		}
	}
	return edits
}

func insertEntry(index *memory.File, slot memory.Slot, entry string) finding.Edit {
	switch {
	case slot.Offset >= len(index.Text.Source):
		return finding.Edit{Op: finding.Append, File: index.Path, New: entry}
	case slot.BeforeHeading:
		entry += "\n"
	}
	return replace(index.Document, slot.Offset, slot.Offset, entry)
}

// isLeftover is true of a file that is empty, or whose title says that its content went elsewhere.
func isLeftover(topic *memory.File) bool {
	return topic.Body() == "" || slices.ContainsFunc(strings.Fields(topic.Title()), func(word string) bool {
		return slices.Contains([]string{"MOVED", "SPLIT", "MERGED", "REMOVED", "DELETED", "ARCHIVED"}, strings.Trim(word, "()[]:"))
	})
}

// endsOpen is true where a line added to a text would lie in a code fence or a comment.
func endsOpen(source string) bool {
	return strings.Count("\n"+source, "\n```")%2 == 1 || strings.LastIndex(source, "<!--") > strings.LastIndex(source, "-->")
}

// indexEntry is a line in the form that Claude Code writes. It leaves out a title or description that would bring findings of its own.
func indexEntry(title, way, description string) string {
	const longestTitle, longestDescription = 60, 120
	harmless := func(text string, most int) string {
		text = strings.Join(strings.Fields(text), " ")
		_, _, relative := prose.RelativeDate(text)
		if relative || strings.ContainsAny(text, "[]<>`") || strings.Contains(text, ".md") || secret.Mask(text) != text || display.Visible(text) != text || memory.MarkIn(text) != "" {
			return ""
		}
		if clipped := display.Clip(text, most); clipped != text && strings.Contains(clipped, " ") {
			return clipped[:strings.LastIndexByte(clipped, ' ')] + " …"
		}
		return display.Clip(text, most)
	}
	entry := "- [" + cmp.Or(harmless(title, longestTitle), strings.NewReplacer("[", "", "]", "", "\n", " ").Replace(way)) + "](" + escapeLink(way) + ")"
	if hook := harmless(description, longestDescription); hook != "" {
		entry += " — " + hook
	}
	return entry + "\n"
}
