package check

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/kits"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
)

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
	evidence := map[*claim.Page]string{}
	for i := range findings {
		f := &findings[i]
		page := world.PageAt(f.File)
		if page == nil || f.Kind == finding.Security || s.Policy.Severity(f.Rule, f.File) != "" || isBrokenFromOutside(f, page) {
			if f.Severity != finding.Low {
				f.Installed = ""
			}
			continue
		}
		if _, known := evidence[page]; !known {
			evidence[page] = kits.Evidence(page)
		}
		// A team also adds its own files in bulk, and must learn that one is dropped or unguarded.
		if f.Kind == finding.Loading && f.Severity == finding.High && !kits.IsCertain(page) {
			continue
		}
		// The next update would undo an edit, so none is made unasked.
		if f.Installed = cmp.Or(evidence[page], f.Installed); f.Installed != "" {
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
	contents, first := map[*load.Document][sha256.Size]byte{}, map[cause]string{}
	for i := range of.Findings {
		f := &of.Findings[i]
		doc := of.Document(f.File)
		// Each copy of a credential has to go, and a link or an unread file has no content to compare.
		if doc == nil || len(doc.Raw) == 0 || f.Kind == finding.Security {
			continue
		}
		if _, known := contents[doc]; !known {
			contents[doc] = sha256.Sum256(doc.Raw)
		}
		key := cause{content: contents[doc], rule: f.Rule, subject: f.Subject}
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
	causeOf := func(f *finding.Finding) string { return cmp.Or(f.CountsAs, f.Fingerprint) }
	for _, entries := range lists {
		slices.SortStableFunc(entries, func(a, b *finding.Finding) int { return b.Severity.Points() - a.Severity.Points() })
		charged, points := map[string]bool{}, 0
		for _, f := range entries {
			switch {
			case charged[causeOf(f)]:
			case points+f.Severity.Points() > mostForOneList:
				f.CountsAs = causeOf(entries[0])
			default:
				charged[causeOf(f)], points = true, points+f.Severity.Points()
			}
		}
	}
}
