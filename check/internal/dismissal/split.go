package dismissal

import (
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/secret"
)

// Split separates the findings that count from those set aside. What a change itself dismissed under a locked rule counts
// until the merge, and gets a note.
func (d *Set) Split(findings []finding.Finding, locked func(rule, file string) bool) (kept []finding.Finding, dismissed []finding.Dismissed, notes []finding.Note) {
	kept, dismissed = []finding.Finding{}, []finding.Dismissed{}
	for _, f := range findings {
		switch entry := d.Find(&f); {
		case entry == nil:
			kept = append(kept, f)
		case d.base != nil && locked(f.Rule, f.File) && !d.wasMerged(&f):
			note := finding.Note{File: entry.In, Line: entry.Line, New: true, Message: "`" + f.Rule + "` is locked, so this dismissal counts only after the merge"}
			if kept = append(kept, f); !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		default:
			added := d.base != nil && (entry.IsComment() && f.Status == finding.New || !d.base.Has(entry))
			dismissed = append(dismissed, finding.Dismissed{Finding: f, Reason: secret.Mask(entry.Reason), Added: added})
		}
	}
	return kept, dismissed, notes
}

// Has reports whether the set holds an entry that says the same.
func (d *Set) Has(entry *Entry) bool { return d.count(entry) > 0 }

func (d *Set) count(entry *Entry) (n int) {
	for _, old := range d.Entries {
		if old.Rule == entry.Rule && old.Reason == entry.Reason && old.Ref == entry.Ref && old.Quote == entry.Quote && slices.Equal(old.File, entry.File) {
			n++
		}
	}
	return n
}
