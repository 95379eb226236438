package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// comparison pairs the base's faults with the head's. Both go by the paths that the head gives their files.
type comparison struct {
	*session
	before, now faults
	// bySubject holds the base's findings under an identity without a file, for text that went to another.
	bySubject map[rules.Identity][]*finding.Finding
	// carried holds the base's faults that went along with such text.
	carried map[rules.Identity]bool
	// unblocked holds the files in which the change repaired something that kept a part from loading.
	unblocked map[string]bool
	lines     map[*load.Document]map[string]bool
}

// compare marks the findings that are new, and works out which are fixed.
func (s *session) compare() {
	c := &comparison{
		session: s, before: s.Base.faults(s.pathAtHead), now: s.Head.faults(func(file string) string { return file }),
		bySubject: map[rules.Identity][]*finding.Finding{}, carried: map[rules.Identity]bool{}, unblocked: map[string]bool{},
		lines: map[*load.Document]map[string]bool{},
	}
	for i := range s.Base.Findings {
		old := &s.Base.Findings[i]
		if old.Subject != "" {
			c.bySubject[inAnyFile(old)] = append(c.bySubject[inAnyFile(old)], old)
		}
		if id := s.identityAtHead(old); !c.now[id].isFound() && (old.Kind == finding.Loading || old.Rule == "stale-import") {
			c.unblocked[id.File] = true
		}
	}
	for i := range s.Head.Findings {
		if f := &s.Head.Findings[i]; c.isNew(f) {
			f.Status = finding.New
		}
	}
	c.sortOutGone()
}

func (s *session) pathAtHead(old string) string { return cmp.Or(s.Change.MovedTo(old), old) }

func (s *session) pathAtBase(file string) string { return cmp.Or(s.Change.MovedFrom(file), file) }

func (s *session) identityAtHead(old *finding.Finding) rules.Identity {
	return rules.Identity{Rule: old.Rule, File: s.pathAtHead(old.File), Subject: old.Subject}
}

func inAnyFile(f *finding.Finding) rules.Identity {
	return rules.Identity{Rule: f.Rule, Subject: f.Subject}
}

// isNew reports whether the change answers for one of the head's findings.
func (c *comparison) isNew(f *finding.Finding) bool {
	id := rules.IdentityOf(f)
	said, old := c.now[id].claimOf(f), c.before[id]
	// This comes first, since it also keeps the fault's first place from counting as fixed.
	cameWithText := !old.isFound() && c.cameWithText(f, said)
	switch {
	case cameWithText, old.covers(f, said), rules.IsTimed(f.Rule):
		return false
	case proofOf(said) == claim.RemovedEarlier:
		// A clone without history would give another verdict.
		return false
	}
	return !c.wasHidden(f, said)
}

// cameWithText reports whether the change moved a fault here from another file, or copied that file.
func (c *comparison) cameWithText(f *finding.Finding, said *claim.Outcome) bool {
	if was := c.Base.Document(c.pathAtBase(f.File)); was != nil && c.linesOf(was)[wording(f.Excerpt)] {
		return false
	}
	for _, old := range c.bySubject[inAnyFile(f)] {
		origin := c.identityAtHead(old)
		isSameLine := wording(old.Excerpt) == wording(f.Excerpt)
		// A claim's subject is a thing of the repository, so it is the same fault in any words.
		wasReworded := said != nil && !c.now[origin].isFound()
		wasCut := isSameLine && !c.now[origin].isOnLine(old.Excerpt)
		if (wasReworded || wasCut || isSameLine && c.isInCopy(f, old)) && c.before[origin].covers(f, said) {
			c.carried[origin] = true
			return true
		}
	}
	return false
}

// isInCopy reports whether a finding's file has most lines of an old one's. Each copy of a hazard is a new one.
func (c *comparison) isInCopy(f, old *finding.Finding) bool {
	original, copied := c.Base.Document(old.File), c.Head.Document(f.File)
	if original == nil || copied == nil || f.Kind == finding.Security {
		return false
	}
	shared, own := 0, c.linesOf(copied)
	for line := range c.linesOf(original) {
		if own[line] {
			shared++
		}
	}
	return 2*shared > len(c.linesOf(original))
}

// wasHidden reports whether a fault stood in text that the base's check could not see. Hazards are new all the same, since to miss one costs more.
func (c *comparison) wasHidden(f *finding.Finding, said *claim.Outcome) bool {
	doc := c.Head.Document(f.File)
	if doc == nil || f.Kind == finding.Security || proofOf(said) == claim.RemovedByChange || c.before[rules.IdentityOf(f)].isSeen() {
		return false
	}
	oldPath := c.pathAtBase(f.File)
	if !c.isUncovered(doc, oldPath) {
		return false
	}
	raw, _ := c.Base.Tree.Read(oldPath) // what was not there held no fault
	switch {
	case tree.IsLFSPointer(raw):
		return true
	case f.Ref == "":
		return textfile.Source(raw) == doc.Text.Source
	}
	return strings.Contains(textfile.Source(raw), f.Ref)
}

// isUncovered reports whether the change lets the check see more of a file, by a repair, a move or a link.
func (c *comparison) isUncovered(doc *load.Document, oldPath string) bool {
	if old := c.Base.Document(oldPath); old != nil {
		return old.WhyUnchecked() != "" || c.unblocked[doc.Path]
	}
	if doc.Type == load.Linked {
		return true
	}
	for reached := doc; reached != nil; reached = reached.ImportedBy {
		if c.unblocked[reached.Path] || slices.ContainsFunc(reached.Aliases, func(link string) bool { return c.unblocked[link] }) {
			return true
		}
	}
	return slices.ContainsFunc(c.Base.Project.LeftOut, func(left load.LeftOut) bool { return left.Path == oldPath })
}

// linesOf returns the wordings of a file's lines.
func (c *comparison) linesOf(doc *load.Document) map[string]bool {
	if c.lines[doc] == nil {
		lines := map[string]bool{}
		for line := range strings.Lines(doc.Text.Source) {
			lines[wording(line)] = true
		}
		delete(lines, "")
		c.lines[doc] = lines
	}
	return c.lines[doc]
}

// wording is a line without its spacing, and without the marks of a list or a quote.
func wording(line string) string {
	return strings.Join(strings.Fields(strings.TrimLeft(line, "-*+>.)0123456789 \t")), " ")
}
