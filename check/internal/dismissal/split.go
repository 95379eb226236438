package dismissal

import (
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/secret"
)

// Split separates the findings that count from those set aside. The base is nil where there is none.
func (d *Set) Split(findings []finding.Finding, base *Set) ([]finding.Finding, []finding.Dismissed) {
	d.Against(base)
	kept, dismissed := []finding.Finding{}, []finding.Dismissed{}
	for _, f := range findings {
		entry := d.Find(&f)
		if entry == nil {
			kept = append(kept, f)
			continue
		}
		added := base != nil && (entry.IsComment() && f.Status == finding.New || !base.Has(entry))
		dismissed = append(dismissed, finding.Dismissed{Finding: f, Reason: secret.Mask(entry.Reason), Added: added})
	}
	return kept, dismissed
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
