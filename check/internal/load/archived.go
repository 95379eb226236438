package load

import (
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/tree"
)

var archiveWords = strings.Fields("archive archives archived attic backup backups deprecated disabled inactive legacy obsolete old parked retired unused")

// isArchived reports whether a skill that does not load lies in a folder that says so, such as skills/_archive or skills-disabled.
func (d *Document) isArchived() bool {
	if d.Type != Skill && d.Type != SkillFile || d.Bundle == "" || d.Flaw != WrongPlace && d.Flaw != Foreign {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(tree.Relative(d.Home, tree.Parent(d.Bundle))), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(archiveWords, word) })
}
