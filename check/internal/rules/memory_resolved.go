package rules

import (
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/textfile"
)

var memoryResolved = &Rule{
	ID: "memory-resolved", Kind: finding.Invalidate, Severity: finding.Low,
	Summary: "A memory is marked RESOLVED, SUPERSEDED, DEPRECATED or OBSOLETE, and is still there.",
	Explanation: "It costs context, and Claude may act on it all the same. The word must stand as a label on a topic, a section or an index entry: " +
		"\"RESOLVED: …\", \"… (superseded)\", \"Status: deprecated\". In a sentence, where it says that some code is deprecated, and in the sections of a file named for history, it stays quiet. " +
		"So does RESOLVED in a file named for questions or decisions, where it heads the answer.\n\n" +
		"`claudevet fix` asks whether to archive the entry, or the topic together with its index line, unless something else in memory depends on it.",
	Example: memoryExampleIndex + "- Filter orders by tenant first.\n- RESOLVED: the refunds query timed out.\n",
	Check: eachMemoryFile(func(p *Pass, file *memory.File) {
		if file.Mark != "" {
			p.Report(file.Document, finding.Finding{
				Line: file.MarkLine, Subject: "file", Ref: file.Mark, Message: "this memory is marked " + file.Mark, Suggestion: archiveAdvice,
				TokensSaved: textfile.Tokens(file.Text.Source), Edits: archiveTopic(file),
			})
			return
		}
		if isLedger(file) {
			return
		}
		done := 0
		for _, passage := range file.Passages {
			isEntry := (file.IsIndex() || file.Folder.IsCodex()) && passage.Parent == nil && passage.Kind != markdown.Heading
			if passage.Start < done || !isEntry && passage.Kind != markdown.Heading {
				continue
			}
			// A resolved question is a decision, and the text under it is what holds now.
			if mark := passage.Mark(); mark != "" && (mark != "RESOLVED" || !file.NamedFor("question", "decision")) {
				done = p.reportResolved(file, passage.Block, mark)
			}
		}
	}),
}

// isLedger is true of a topic whose name says that it is there to record what is over.
func isLedger(file *memory.File) bool {
	return file.NamedFor("resolved", "history", "archive", "changelog")
}

const archiveAdvice = "archive it; keep any lesson in a line of its own"

// reportResolved reports a marked entry or section, and returns its end.
func (p *Pass) reportResolved(file *memory.File, b *markdown.Block, mark string) int {
	text := prose.Of(file.Markdown, b)
	f := finding.Finding{Ref: excerptOf(text), Message: "this entry is marked " + mark, Suggestion: archiveAdvice}
	start, end := prose.Lines(file.Document, b.Start, b.End)
	removable := prose.Detachable(file.Document, b)
	if b.Kind == markdown.Heading {
		section := file.Section(b)
		end, f.Message = section.End, "this section is marked "+mark
		// A subsection may well say what holds now.
		removable = !section.HasSubsections()
		// A heading that is only the word files a list of things, such as deprecated calls, that may be worth knowing.
		if prose.Key(text) == "deprecated" || len(section.Blocks) == 0 {
			return b.End
		}
	}
	f.TokensSaved = tokensBetween(file.Document, start, end)
	topics := slices.DeleteFunc(slices.Clone(file.RefsIn(start, end)), func(ref *memory.Ref) bool { return ref.To == nil })
	switch {
	case len(topics) == 0 && removable && !file.Folder.IsCodex():
		f.Edits = []finding.Edit{replace(file.Document, start, end, "")}
	case len(topics) == 0 || !topics[0].Leads() || topics[0].Block != b:
	case topics[0].To.Mark != "":
		return end // the topic is reported
	default:
		f.Edits = archiveTopic(topics[0].To)
		f.TokensSaved += textfile.Tokens(topics[0].To.Text.Source)
	}
	p.ReportAt(file.Document, b.Start, b.End, f)
	return end
}

// archiveTopic returns the edits that remove a topic and its index entries, or none if anything else depends on it.
func archiveTopic(topic *memory.File) []finding.Edit {
	if topic.IsIndex() || topic.Folder.IsCodex() || topic.FoundAt() != topic.Path || topic.Reached && len(topic.Inbound) == 0 {
		return nil
	}
	for _, ref := range topic.Refs {
		if ref.To != nil && ref.To != topic && !ref.To.IsIndex() && !slices.ContainsFunc(ref.To.Inbound, (*memory.Ref).IsEntry) {
			return nil
		}
	}
	edits := []finding.Edit{{Op: finding.Remove, File: topic.Path}}
	for _, ref := range topic.Inbound {
		if !ref.IsEntry() {
			return nil
		}
		edits = append(edits, deleteLines(ref.From.Document, ref.Block.Start, ref.Block.End))
	}
	return slices.Compact(edits)
}

// staying leaves out the retired files, so that archiving one changes no verdict on another.
func (p *Pass) staying(files []*memory.File) []*memory.File {
	return slices.DeleteFunc(slices.Clone(files), p.isRetired)
}

// isRetired reports whether a topic is on its way to the archive, so that no other fix should build on it.
func (p *Pass) isRetired(topic *memory.File) bool {
	return topic.Mark != "" || p.isOver(topic) || slices.ContainsFunc(topic.Inbound, func(ref *memory.Ref) bool {
		return ref.Leads() && memory.MarkIn(prose.Of(ref.From.Markdown, ref.Block)) != ""
	})
}
