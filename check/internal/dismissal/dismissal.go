// Package dismissal reads what a repository has set aside, in its configuration and in comments.
package dismissal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/review"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/setting"
)

// Directive starts a comment that dismisses.
const Directive = "claudevet-ignore"

// Entry is an entry under `ignore`, or a comment in an instruction file.
type Entry struct {
	config.Ignore
	// Personal is set on an entry of the user's own, which covers only files outside the repository.
	Personal bool
	// first and last are the lines that a comment covers; an entry has none.
	first, last int
	// Used is set once Find has matched the dismissal.
	Used bool
}

// Set holds the dismissals of one tree.
type Set struct {
	Entries []*Entry
	// Invalid describes the comments that dismiss nothing.
	Invalid []finding.Note

	ruleIDs []string
	docs    []*load.Document
	// base is set by Against.
	base        *Set
	credentials *lazy.Map[labelling, []secret.Credential]
}

// Read collects the entries of a configuration, those of the user, and the comments in the documents.
func Read(c, personal *config.Config, docs []*load.Document, ruleIDs []string) *Set {
	d := &Set{docs: docs, ruleIDs: ruleIDs, credentials: new(lazy.Map[labelling, []secret.Credential])}
	for _, entry := range slices.Concat(c.Ignore, c.Layered) {
		d.Entries = append(d.Entries, &Entry{Ignore: entry})
	}
	for _, entry := range personal.Ignore {
		d.Entries = append(d.Entries, &Entry{Ignore: entry, Personal: true})
	}
	for _, doc := range docs {
		if !strings.Contains(doc.Text.Source, Directive) {
			continue
		}
		for i, block := range doc.Markdown.Blocks {
			for _, span := range block.Spans {
				if span.Kind == markdown.Tag {
					d.readComment(doc, i, span)
				}
			}
		}
	}
	d.refuse(c.Forbidden)
	return d
}

func (d *Set) readComment(doc *load.Document, block int, span markdown.Span) {
	at := strings.Index(doc.Markdown.In(span), Directive)
	if at < 0 || !strings.HasSuffix(strings.TrimSpace(doc.Text.Source[:span.Start+at]), "<!--") {
		return
	}
	start := span.Start + at + len(Directive)
	body, _, _ := strings.Cut(doc.Text.Source[start:], "-->")
	ids, reason, _ := strings.Cut(body, ":")
	line := doc.Text.LineNumber(start)
	if reason = strings.Join(strings.Fields(reason), " "); reason == "" || strings.TrimSpace(ids) == "" {
		d.Invalid = append(d.Invalid, finding.Note{File: doc.Path, Line: line, Message: "this comment dismisses nothing; write `<!-- " + Directive + " RULE: reason -->`"})
		return
	}
	first, last := reach(doc, block, line)
	for id := range strings.FieldsSeq(strings.ReplaceAll(ids, ",", " ")) {
		rule := strings.ToLower(id)
		if !slices.Contains(d.ruleIDs, rule) {
			message := fmt.Sprintf("this comment dismisses nothing: unknown rule %q; did you mean %q?", id, setting.Nearest(id, d.ruleIDs))
			d.Invalid = append(d.Invalid, finding.Note{File: doc.Path, Line: line, Message: secret.Mask(message)})
			continue
		}
		d.Entries = append(d.Entries, &Entry{Ignore: config.Ignore{In: doc.Path, Line: line, Rule: rule, Reason: reason}, first: first, last: last})
	}
}

// reach returns the lines that a comment covers: its own, and what stands directly below it.
// Nothing may precede frontmatter, so the first comment of a body also covers what is above.
func reach(doc *load.Document, block, line int) (first, last int) {
	blocks := doc.Markdown.Blocks
	isComment := func(b *markdown.Block) bool {
		return b.Kind == markdown.HTML && strings.HasPrefix(strings.TrimSpace(doc.Markdown.Of(b)), "<!--")
	}
	if !isComment(blocks[block]) {
		return line, line
	}
	if first = line; !slices.ContainsFunc(blocks[:block], func(b *markdown.Block) bool { return !isComment(b) }) {
		first = 1
	}
	next := block
	for next < len(blocks)-1 && isComment(blocks[next]) {
		next++
	}
	for end := next; ; end++ {
		if end == len(blocks)-1 || blocks[end+1].Outer != blocks[next] {
			return first, doc.Text.LineNumber(blocks[end].End)
		}
	}
}

// Find returns the dismissal that covers a finding, or nil.
func (d *Set) Find(f *finding.Finding) *Entry {
	var found *Entry
	for _, entry := range d.Entries {
		if entry.Personal && !tree.IsAbs(f.File) {
			continue
		}
		if d.Covers(entry, f) && (entry.last == 0 || entry.In == f.File && entry.first <= f.Line && f.Line <= entry.last) {
			entry.Used, found = true, cmp.Or(found, entry)
		}
	}
	return found
}

// Covers reports whether an entry dismisses a finding, wherever the two stand.
func (d *Set) Covers(entry *Entry, f *finding.Finding) bool {
	if f.Rule == CredentialRule {
		return d.coversCredential(entry, f)
	}
	return entry.Covers(f) || d.sharesPassage(entry.Ignore, f)
}

// sharesPassage finds an overlap too short for the quotes alone to show, by where they stand in the file.
func (d *Set) sharesPassage(entry config.Ignore, f *finding.Finding) bool {
	quote := entry.Quote
	if entry.Quote = ""; quote == "" || !entry.Covers(f) {
		return false
	}
	doc := load.Find(d.docs, f.File)
	return doc != nil && review.Overlap(secret.Mask(doc.Text.Source), quote, f.Quote)
}

// Remaining returns the findings that nothing dismisses.
func (d *Set) Remaining(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return d.Find(&f) != nil })
}

// IsComment reports whether the dismissal stands in an instruction file.
func (e *Entry) IsComment() bool { return e.last > 0 }

// IsBlanket reports whether the dismissal covers all that its rule will ever find in its files.
func (e *Entry) IsBlanket() bool { return !e.IsComment() && e.Ref == "" && e.Quote == "" }
