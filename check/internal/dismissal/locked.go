package dismissal

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

// Lock takes back what a change itself dismissed under the locked rules. It returns the dismissals that stand, the findings
// that count until the merge, and a note for each. The base is nil where there is none.
func (d *Set) Lock(locked func(rule, file string) bool, dismissed []finding.Dismissed, base *Set) (standing []finding.Dismissed, pending []finding.Finding, notes []finding.Note) {
	standing = []finding.Dismissed{}
	for _, one := range dismissed {
		if base == nil || !locked(one.Rule, one.File) || d.wasMerged(&one.Finding, base) {
			standing = append(standing, one)
			continue
		}
		entry := d.Find(&one.Finding)
		note := finding.Note{File: entry.In, Line: entry.Line, New: true, Message: "`" + one.Rule + "` is locked, so this dismissal counts only after the merge"}
		if pending = append(pending, one.Finding); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return standing, pending, notes
}

// wasMerged reports whether a dismissal that the base has too covers a finding.
func (d *Set) wasMerged(f *finding.Finding, base *Set) bool {
	merged := *d
	merged.Entries = slices.DeleteFunc(slices.Clone(d.Entries), func(entry *Entry) bool {
		if entry.IsComment() && f.Status == finding.New {
			// A comment can be copied, or new text put under it.
			return !base.commentsOn(f)
		}
		return !base.Has(entry)
	})
	return merged.Find(f) != nil
}

// commentsOn reports whether a comment here covers a line that reads as the finding's does.
func (d *Set) commentsOn(f *finding.Finding) bool {
	doc := load.Find(d.docs, f.File)
	return doc != nil && slices.ContainsFunc(d.Entries, func(entry *Entry) bool {
		if !entry.IsComment() || entry.In != f.File || entry.Rule != f.Rule {
			return false
		}
		for line := entry.first; line <= entry.last; line++ {
			if strings.TrimSpace(doc.Text.Line(line)) == strings.TrimSpace(f.Excerpt) {
				return true
			}
		}
		return false
	})
}

// refuse drops the repository's dismissals of the rules that an organisation forbids it to dismiss, and says so for each.
func (d *Set) refuse(forbidden []string) {
	d.Entries = slices.DeleteFunc(d.Entries, func(entry *Entry) bool {
		refused := slices.Contains(forbidden, entry.Rule) && !entry.ByPolicy && !entry.Personal
		if refused {
			d.Invalid = append(d.Invalid, finding.Note{File: entry.In, Line: entry.Line, Message: "this dismisses nothing, since the policy locks `" + entry.Rule + "`"})
		}
		return refused
	})
}
