package load

import (
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/tree"
)

var archiveWords = strings.Fields("archive archives archived attic backup backups deprecated disabled inactive legacy obsolete old parked retired unused")

// isArchived reports whether a plugin, or a skill that does not load, lies below a folder that says it is retired.
func (d *Document) isArchived() bool {
	above := ""
	switch isSkill := (d.Type == Skill || d.Type == SkillFile) && d.Bundle != ""; {
	case d.InPlugin && d.Flaw == NoFlaw:
		above = tree.Parent(d.Home)
	case isSkill && (d.Flaw == WrongPlace || d.Flaw == Foreign):
		above = tree.Relative(d.Home, tree.Parent(d.Bundle))
	}
	return slices.ContainsFunc(strings.Split(above, "/"), isArchiveFolder)
}

// isArchiveFolder takes `_archive`, `old-2025` and `skills-disabled`, but not `database-backup`.
func isArchiveFolder(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return word == "skills" || word == "plugins" })
	return len(words) == 1 && slices.Contains(archiveWords, words[0])
}
