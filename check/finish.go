package check

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/kits"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Finish applies the policy to raw findings, masks credentials in them, and gives each its excerpt and fingerprint.
func (s *session) Finish(of *side, found []finding.Finding) []finding.Finding {
	var finished []finding.Finding
	var masked lazy.Map[*load.Document, *textfile.Text]
	for _, f := range found {
		doc, severity := of.Document(f.File), s.Policy.Severity(f.Rule, f.File)
		if severity == config.Off || doc != nil && !s.Selects(doc) {
			continue
		}
		f.Severity, f.Status = cmp.Or(severity, f.Severity), cmp.Or(f.Status, finding.Existing)
		// Only `include` makes a linked document count in full. It may tell of the past, so it is not edited unasked.
		if doc != nil && doc.Type == load.Linked {
			f.Severity, f.SureFix, f.LinkedFrom = finding.Low, false, doc.LinkedFrom.Path
		}
		if doc != nil {
			text := masked.Get(doc, func() *textfile.Text { return textfile.New(secret.MaskFile(doc.Path, doc.Text.Source)) })
			setExcerpt(&f, text.Line(f.Line))
		}
		maskCredentials(&f)
		f.Fingerprint = fingerprintOf(f.Rule, f.File, f.Subject)
		finished = append(finished, f)
	}
	slices.SortStableFunc(finished, byPlace)
	return finished
}

// setExcerpt keeps the start of a very long line, since each finding on it carries a copy.
func setExcerpt(f *finding.Finding, line string) {
	const longest = 2000
	if !utf8.ValidString(line) {
		shifted := func(column int) int { return len(textfile.Valid(line[:min(column-1, len(line))])) + 1 }
		if f.Column > 0 && f.EndColumn > 0 {
			f.Column, f.EndColumn = shifted(f.Column), shifted(f.EndColumn)
		}
		line = textfile.Valid(line)
	}
	if len(line) > longest {
		line = strings.ToValidUTF8(line[:longest], "")
	}
	if f.Excerpt = line; f.Column > len(line) {
		f.Column, f.EndColumn = 0, 0
	}
	f.EndColumn = min(f.EndColumn, len(line)+1)
}

func maskCredentials(f *finding.Finding) {
	for _, text := range []*string{&f.Ref, &f.Message, &f.Suggestion, &f.Title, &f.Quote, &f.Subject} {
		*text = textfile.Valid(secret.Mask(*text))
	}
	// Edits are printed too, and a masked one would corrupt the file.
	if slices.ContainsFunc(f.Edits, func(e finding.Edit) bool { return secret.Mask(e.Old) != e.Old || secret.Mask(e.New) != e.New }) {
		f.Edits, f.SureFix = nil, false
	}
}

// fingerprintOf names a fault for as long as its rule, file and subject stay.
func fingerprintOf(rule, file, subject string) string {
	sum := sha256.Sum256([]byte(rule + "\x00" + file + "\x00" + subject))
	return hex.EncodeToString(sum[:6])
}

// byPlace orders findings as reports list them.
func byPlace(a, b finding.Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject))
}

// discount lowers what the team did not write, and has findings with one cause cost once.
// It follows the comparison, so that nothing which it learns from history decides what is new.
func (s *session) discount(world *claim.World) {
	s.lowerInstalled(s.Head.Findings, world)
	s.Head.chargeOnce()
	s.Head.capLists()
	if s.Base != nil {
		s.lowerInstalled(s.Base.Findings, world.Base)
		s.lowerInstalled(s.Fixed, world.Base)
		s.Base.chargeOnce()
		s.Base.capLists()
	}
}

func (s *session) lowerInstalled(findings []finding.Finding, world *claim.World) {
	var evidence lazy.Map[*claim.Page, string]
	for i := range findings {
		f := &findings[i]
		page := world.PageAt(f.File)
		if page == nil || f.Kind == finding.Security || s.Policy.Severity(f.Rule, f.File) != "" || isBrokenFromOutside(f, page) {
			if f.Severity != finding.Low {
				f.Installed = ""
			}
			continue
		}
		// A team also adds its own files in bulk, and must learn that one is dropped or unguarded.
		if f.Kind == finding.Loading && f.Severity == finding.High && !kits.IsCertain(page) {
			continue
		}
		// The next update would undo an edit, so none is made unasked.
		f.Installed = cmp.Or(evidence.Get(page, func() string { return kits.Evidence(page) }), f.Installed)
		if f.Installed != "" {
			f.Severity, f.SureFix = finding.Low, false
		}
	}
}

// isBrokenFromOutside reports whether the change brought a fault to a file whose text it left alone.
func isBrokenFromOutside(f *finding.Finding, page *claim.Page) bool {
	if f.Status != finding.New {
		return false
	}
	old := page.AtBase()
	return old != nil && old.Doc.Text.Source == page.Doc.Text.Source
}

// chargeOnce has a finding count as the first with its cause: one folder that went, or the same line in an identical file
// or in the guides for several agents.
func (of *side) chargeOnce() {
	type mention struct{ file, subject string }
	folders := map[mention]string{}
	for _, o := range of.Claims {
		if o.Verdict == claim.False && o.Report.Folder != "" {
			folders[mention{o.Page.Doc.Path, o.Subject}] = o.Report.Folder
		}
	}
	type cause struct {
		content               [sha256.Size]byte
		rule, subject, folder string
		home, line            string
	}
	var contents lazy.Map[*load.Document, [sha256.Size]byte]
	first := map[cause]string{}
	for i := range of.Findings {
		f := &of.Findings[i]
		doc := of.Document(f.File)
		// Each copy of a credential has to go, and a link or an unread file has no content to compare.
		if doc == nil || len(doc.Raw) == 0 || f.Kind == finding.Security {
			continue
		}
		content := contents.Get(doc, func() [sha256.Size]byte { return sha256.Sum256(doc.Raw) })
		key := cause{content: content, rule: f.Rule, subject: f.Subject}
		if key.folder = folders[mention{f.File, f.Subject}]; key.folder != "" {
			key.subject = ""
		}
		var copied cause
		if doc.IsGuide() && f.Kind == finding.Stale && f.Ref != "" {
			copied = cause{rule: f.Rule, subject: f.Subject, home: doc.Home, line: strings.TrimSpace(f.Excerpt)}
		}
		first[key] = cmp.Or(first[key], first[copied], f.Fingerprint)
		if copied.rule != "" {
			first[copied] = cmp.Or(first[copied], first[key])
		}
		if first[key] != f.Fingerprint {
			f.CountsAs = first[key]
		}
	}
}

// mostForOneList is what the stale entries of one list, table or drawing cost together, since one look at the tree mends them all.
const mostForOneList = 10

// capLists has the findings that would take a list beyond that count as its worst.
func (of *side) capLists() {
	lists := map[*markdown.Block][]*finding.Finding{}
	for i := range of.Findings {
		f := &of.Findings[i]
		doc := of.Document(f.File)
		if f.Kind != finding.Stale || doc == nil || doc.Markdown == nil {
			continue
		}
		block := doc.Markdown.BlockAt(doc.Text.LineStart(f.Line) + max(f.Column-1, 0))
		if block != nil && (block.Kind != markdown.Paragraph || block.Item || block.Parent != nil) {
			lists[block.Outer] = append(lists[block.Outer], f)
		}
	}
	for _, entries := range lists {
		slices.SortStableFunc(entries, func(a, b *finding.Finding) int { return b.Severity.Points() - a.Severity.Points() })
		charged, points := map[string]bool{}, 0
		for _, f := range entries {
			switch {
			case charged[f.Cause()]:
			case points+f.Severity.Points() > mostForOneList:
				f.CountsAs = entries[0].Cause()
			default:
				charged[f.Cause()], points = true, points+f.Severity.Points()
			}
		}
	}
}

// Counted returns a judged side's findings without the dismissed ones.
func (of *side) Counted() []finding.Finding { return of.Dismissals.Remaining(of.Findings) }

// Dismiss separates the head's findings, and any finished ones besides, into those that count and those set aside.
func (s *session) Dismiss(besides []finding.Finding) ([]finding.Finding, []finding.Dismissed) {
	findings := slices.Concat(s.Head.Findings, besides)
	slices.SortStableFunc(findings, byPlace)
	if s.Base != nil {
		s.Head.Dismissals.Against(s.Base.Dismissals)
	}
	kept, dismissed, notes := s.Head.Dismissals.Split(findings, s.Policy.Locks)
	s.Notes = append(s.Notes, notes...)
	return kept, dismissed
}

// DismissalNotes describes the dismissals that match nothing although their rule ran on their files, and new ones that match everything.
func (s *session) DismissalNotes(analysed bool) []finding.Note {
	notes := s.Head.Dismissals.Invalid
	docs := s.Selected(s.Head)
	for _, entry := range s.Head.Dismissals.Entries {
		ran := analysed && s.Base == nil
		if rule := rules.Find(entry.Rule); rule != nil {
			ran = s.ruleRuns(rule)
		}
		seen := entry.IsComment() || s.Repo.Prefix == "" && s.Options.Files == nil || slices.ContainsFunc(docs, func(doc *load.Document) bool { return entry.File.Match(doc.Path) })
		// The user's and the organisation's entries serve every project, and each check sees only some of their files.
		seen = seen && !entry.Personal && !entry.ByPolicy
		note := finding.Note{File: entry.In, Line: entry.Line, New: s.Base != nil && !s.Base.Dismissals.Has(entry)}
		switch {
		case note.New && entry.IsBlanket():
			note.Message = fmt.Sprintf("this change dismisses every `%s` finding in %s, later ones included: %s", entry.Rule, quoted(entry.File), entry.Reason)
		case !entry.Used && ran && seen:
			note.Message = fmt.Sprintf("this dismissal of `%s` matched no finding", entry.Rule)
		default:
			continue
		}
		note.Message = secret.Mask(note.Message)
		notes = append(notes, note)
	}
	return notes
}
