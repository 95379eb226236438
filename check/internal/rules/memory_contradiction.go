package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
)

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
			for _, file := range slices.DeleteFunc(slices.Clone(folder.Files()), p.isRetired) {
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
