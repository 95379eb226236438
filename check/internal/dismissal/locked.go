package dismissal

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
)

// wasMerged reports whether a dismissal that the base has too covers a finding.
func (d *Set) wasMerged(f *finding.Finding) bool {
	merged := *d
	merged.Entries = slices.DeleteFunc(slices.Clone(d.Entries), func(entry *Entry) bool {
		if entry.IsComment() && f.Status == finding.New {
			// A comment can be copied, or new text put under it.
			return !d.base.commentsOn(f)
		}
		return !d.base.Has(entry)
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
