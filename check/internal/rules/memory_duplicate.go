package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/textfile"
)

var memoryDuplicate = &Rule{
	ID: "memory-duplicate", Kind: finding.Duplicate, Severity: finding.Low,
	Summary: "A memory repeats a rule that Claude already has, or a fact from another memory file.",
	Explanation: "Reported are a never, always or must rule that stands twice in a memory folder or also in a file that loads at launch; a sentence of eight words or more " +
		"in two files of one folder; and a topic with the same text as another. An index entry may repeat the topic that it links to, and two subagents may remember the same thing.\n\n" +
		"`claudevet fix` asks whether to remove a bullet that is an exact copy, and a copied topic together with its index line.",
	Example: "-- CLAUDE.md --\nNever query orders without a tenant.\n" + memoryExampleIndex + "- Page parcels by id.\n- NEVER query orders without a tenant.\n",
	Check: func(p *Pass) {
		if len(p.Memories) == 0 {
			return
		}
		var index prose.Index
		statements := p.standing()
		for i := range statements {
			if s := &statements[i]; s.Doc.Loads == load.AtLaunch && isRule(s) {
				index.Add("", s.Meaning(), s)
			}
		}
		for _, folder := range p.memoryFolders() {
			files := p.reportCopiedTopics(folder)
			p.reportRepeats(memoryRepeats(&index, files), func(r repeat) bool {
				return !folder.IsCodex() && (!isPersonal(r.kept.Doc) || isPersonal(r.copy.Doc))
			})
		}
	},
}

// reportCopiedTopics returns the other files that are here to stay, in the order of the index.
func (p *Pass) reportCopiedTopics(folder *memory.Folder) []*memory.File {
	files := slices.DeleteFunc(slices.Clone(folder.Files()), p.isRetired)
	rank := func(file *memory.File) int {
		switch i := slices.IndexFunc(file.Inbound, func(ref *memory.Ref) bool { return ref.From.IsIndex() }); {
		case file.IsIndex():
			return -1
		case i >= 0:
			return file.Inbound[i].Start
		case file.Reached:
			return math.MaxInt - 1
		}
		return math.MaxInt
	}
	slices.SortStableFunc(files, func(a, b *memory.File) int { return cmp.Compare(rank(a), rank(b)) })
	const shortest = 20
	first := map[string]*memory.File{}
	return slices.DeleteFunc(files, func(file *memory.File) bool {
		body := strings.Join(strings.Fields(file.Body()), " ")
		original := first[body]
		if file.IsIndex() || len(body) < shortest || original == nil {
			if !file.IsIndex() {
				first[body] = file
			}
			return false
		}
		p.Report(file.Document, finding.Finding{
			Subject: "file", Ref: original.Way(), Message: fmt.Sprintf("this file says the same as `%s`", original.Way()), Suggestion: "keep one, and its index line",
			Related: []finding.Place{{File: original.Path, Line: 1}}, TokensSaved: textfile.Tokens(file.Text.Source), Edits: archiveTopic(file),
		})
		return true
	})
}

// memoryRepeats files the statements of one folder under its name, beside the rules that index holds for the launch.
func memoryRepeats(index *prose.Index, files []*memory.File) []repeat {
	const fewestWordsOfFact = 8
	var repeats []repeat
	for _, file := range files {
		reach := file.Folder.Dir + "/"
		if file.Folder.IsCodex() {
			reach = file.Path // the summary is made from the other file
		}
		statements := prose.Statements(file.Document)
		for i := range statements {
			s := &statements[i]
			rule := isRule(s)
			absolute := rule && s.IsAbsolute()
			if !rule && s.Words() < fewestWordsOfFact || s.IsLeadIn() || file.LeadsToTopic(s.Block) {
				continue
			}
			launched, earlier := index.Any("", s.Meaning()), index.Any(reach, s.Meaning())
			switch {
			case rule && launched != nil && !file.Folder.IsCodex():
				repeats = append(repeats, repeat{s, launched})
			case earlier != nil && earlier.Doc != s.Doc && (absolute || s.Words() >= fewestWordsOfFact):
				repeats = append(repeats, repeat{s, earlier})
			case absolute && index.Implying(reach, s.Meaning(), s) != nil:
				repeats = append(repeats, repeat{s, index.Implying(reach, s.Meaning(), s)})
			case (file.CutLine == 0 || s.Line() < file.CutLine) && memory.MarkIn(file.Markdown.Of(s.Block.Heading)) == "":
				index.Add(reach, s.Meaning(), s)
			}
		}
	}
	return repeats
}
