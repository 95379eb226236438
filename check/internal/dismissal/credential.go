package dismissal

import (
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/secret"
)

// CredentialRule is the rule whose dismissals cover one value each, so that a dismissed sample lets no real token in after it.
const CredentialRule = "credential"

// Against names the base of a change, or nil. What the base had dismissed then covers no credential that the change brings.
func (d *Set) Against(base *Set) { d.base = base }

// coversCredential decides on the value. An entry written by `dismiss` has the value's label. A comment, or an entry with a ref
// such as "GitHub token" or "GitHub token 2", covers the values that it met at the base, or here if it was not there.
func (d *Set) coversCredential(entry *Entry, f *finding.Finding) bool {
	switch {
	case entry.Rule != f.Rule || len(entry.File) > 0 && !entry.File.Match(f.File) || entry.Quote != "":
		return false
	case entry.IsBlanket() || entry.Ref == f.Subject:
		return true
	}
	then := d
	if d.base != nil && d.count(entry) <= d.base.count(entry) {
		then = d.base
	}
	value := d.valueOf(f)
	return slices.ContainsFunc(then.docs, func(doc *load.Document) bool {
		isItsFile := doc.Path == f.File || load.Find(then.docs, f.File) == nil // it may have been moved
		return isItsFile && slices.ContainsFunc(then.credentialsIn(doc), func(c secret.Credential) bool {
			return c.Value == value && slices.Contains([]string{"", c.Sort, fmt.Sprint(c.Sort, " ", c.Number)}, entry.Ref)
		})
	})
}

// valueOf returns the secret that a finding is about, which the finding itself does not carry.
func (d *Set) valueOf(f *finding.Finding) string {
	for _, c := range d.credentialsIn(load.Find(d.docs, f.File)) {
		if c.Label == f.Subject {
			return c.Value
		}
	}
	return ""
}

// credentialsIn labels the credentials in a file as the rule does.
func (d *Set) credentialsIn(doc *load.Document) []secret.Credential {
	if doc == nil {
		return nil
	}
	return d.credentials.Get(labelling{doc, d.base}, func() []secret.Credential {
		earlier := ""
		if d.base != nil {
			if old := load.Find(d.base.docs, doc.Path); old != nil {
				earlier = old.Text.Source
			}
		}
		return secret.Credentials(doc.Text.Source, earlier)
	})
}

// labelling is what the labels in a file depend on.
type labelling struct {
	doc  *load.Document
	base *Set
}
