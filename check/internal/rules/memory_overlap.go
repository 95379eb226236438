package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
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
		for _, s := range p.standing() {
			if s.Doc.Loads == load.AtLaunch && isRule(s) {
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
	files := p.staying(folder.Files())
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
		if file.IsIndex() || len(body) < shortest {
			return false
		}
		original := cmp.Or(first[body], file)
		if first[body] = original; original == file {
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

var memoryContradiction = &Rule{
	ID: "memory-contradiction", Kind: finding.Contradiction, Severity: finding.Low,
	Summary: "One memory says always, and another says never, of the same thing.",
	Explanation: "Claude follows whichever it happens to open. The two must be in one memory folder and name the same action in the same words, as for `contradiction`. " +
		"Memories that are marked as out of date stay quiet, and so do topics that are named for different settings, such as `staging.md` and `production.md`.\n\n" +
		"Delete the one that no longer holds, or say when each applies.",
	Example: memoryExampleIndex + "- [Orders](orders.md)\n- [Joins](joins.md)\n" +
		"-- .claude/agent-memory/reviewer/joins.md --\nAlways join orders through payments.\n" +
		"-- .claude/agent-memory/reviewer/orders.md --\nNever join orders through payments.\n",
	Check: func(p *Pass) {
		for _, folder := range p.memoryFolders() {
			var index prose.Index
			for _, file := range p.staying(folder.Files()) {
				setting := settingOf(file)
				for _, s := range file.InForce() {
					p.reportContradiction(&index, setting, &s, "delete the one that no longer holds, or say when each applies")
				}
			}
		}
	},
}

// settingWords name the languages, platforms and stages between which a rule may well differ.
var settingWords = strings.Fields(`android backend ci client frontend go golang ios java javascript js kotlin legacy linux local macos mobile
	php prod production python ruby rust server staging swift ts typescript web windows`)

// settingOf returns the settings that a topic is named for, and "" for one that holds in general.
func settingOf(file *memory.File) string {
	if file.IsIndex() {
		return ""
	}
	words := strings.FieldsFunc(strings.ToLower(file.Way()+" "+file.Title()), func(r rune) bool { return !unicode.IsLetter(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(settingWords, word) })
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

var memoryMerge = &Rule{
	ID: "memory-merge", Kind: finding.Merge, Severity: finding.Low,
	Summary: "Several tiny memory files are about one topic.",
	Explanation: "Each takes a line of the index, and a file read of its own. Reported are three or more files of at most five lines, of one type, " +
		"whose names start with the same subject, such as `feedback_testing_mocks.md` and `feedback_testing_clock.md`.\n\nPut them in one file with one index line.",
	Example: memoryExampleIndex + "- [Keys](orders_keys.md)\n- [Paging](orders_paging.md)\n- [Shards](orders_shards.md)\n" +
		"-- .claude/agent-memory/reviewer/orders_keys.md --\nKeys are ULIDs.\n-- .claude/agent-memory/reviewer/orders_paging.md --\nPage by id.\n" +
		"-- .claude/agent-memory/reviewer/orders_shards.md --\nThere are eight shards.\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		const fewestFiles = 3
		groups := map[string][]*memory.File{}
		for _, topic := range p.staying(folder.Topics) {
			if subject := subjectOfName(topic); subject != "" && isTiny(topic.Body()) {
				kind, _ := topic.Kind()
				groups[subject+" "+kind] = append(groups[subject+" "+kind], topic)
			}
		}
		for _, group := range groups {
			if len(group) < fewestFiles {
				continue
			}
			f := finding.Finding{Ref: subjectOfName(group[0]), Suggestion: "put them in one file with one index line"}
			var names []string
			for _, topic := range group[1:] {
				names, f.Related = append(names, "`"+topic.Way()+"`"), append(f.Related, finding.Place{File: topic.Path, Line: 1})
				f.TokensSaved += tokensBetween(topic.Document, 0, topic.Front.End)
				for _, ref := range topic.Inbound {
					if ref.IsEntry() {
						f.TokensSaved += tokensBetween(ref.From.Document, ref.Block.Start, ref.Block.End)
					}
				}
			}
			f.Message = fmt.Sprintf("this file and %s are each a few lines about %q", firstFew(names), f.Ref)
			p.Report(group[0].Document, f)
		}
	}),
}

func isTiny(body string) bool {
	const mostLines, mostBytes = 5, 500
	return len(body) <= mostBytes && len(filledLines(body)) <= mostLines
}

// genreWords say what sort of note a file is, or open a rule; they name no subject.
const genreWords vocab.Words = " no user feedback project reference pattern patterns note notes decision lesson lessons learning gotcha bug fix issue review audit evaluation session " +
	"memory topic rule tip pref preference always never not dont avoid prefer use run keep check verify ask the how when known "

// subjectOfName returns the first word of a file's name that says what it is about, or "".
func subjectOfName(topic *memory.File) string {
	const shortest = 2
	for word := range strings.FieldsFuncSeq(strings.ToLower(topic.Stem()), func(r rune) bool { return r == '_' || r == '-' || r == ' ' }) {
		if len(word) >= shortest && !vocab.IsDigit(word[0]) && !genreWords.Has(word) {
			return word
		}
	}
	return ""
}
