package check

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/secret"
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
	lines     lazy.Map[*load.Document, map[string]bool]
}

// compare marks the findings that are new, and works out which are fixed.
func (s *session) compare() {
	c := &comparison{
		session: s, before: s.Base.faults(s.pathAtHead), now: s.Head.faults(func(file string) string { return file }),
		bySubject: map[rules.Identity][]*finding.Finding{}, carried: map[rules.Identity]bool{}, unblocked: map[string]bool{},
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
	case cameWithText, old.covers(f, said), rules.Find(f.Rule).Timed:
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
	return c.lines.Get(doc, func() map[string]bool {
		lines := map[string]bool{}
		for line := range strings.Lines(doc.Text.Source) {
			lines[wording(line)] = true
		}
		delete(lines, "")
		return lines
	})
}

// wording is a line without its spacing, and without the marks of a list or a quote.
func wording(line string) string {
	return strings.Join(strings.Fields(strings.TrimLeft(line, "-*+>.)0123456789 \t")), " ")
}

// fault is what one side has under an identity. The zero value is nothing.
type fault struct {
	// findings include the dismissed ones, and claims those of any verdict.
	findings []*finding.Finding
	claims   []*claim.Outcome
	// isUnjudged is set where a rule gave up on the subject.
	isUnjudged bool
}

type faults map[rules.Identity]fault

// faults files what a side's rules made of it, under the paths that a function gives.
func (of *side) faults(rename func(file string) string) faults {
	all := faults{}
	file := func(id rules.Identity, add func(*fault)) {
		id.File = rename(id.File)
		entry := all[id]
		add(&entry)
		all[id] = entry
	}
	for i := range of.Findings {
		file(rules.IdentityOf(&of.Findings[i]), func(e *fault) { e.findings = append(e.findings, &of.Findings[i]) })
	}
	for rule, outcomes := range of.claimsByRule {
		for _, o := range outcomes {
			file(identityOf(rule, o), func(e *fault) { e.claims = append(e.claims, o) })
		}
	}
	for _, id := range of.Unchecked {
		file(id, func(e *fault) { e.isUnjudged = true })
	}
	return all
}

// identityOf returns the identity that a claim's finding has, or would have.
func identityOf(rule string, o *claim.Outcome) rules.Identity {
	subject := o.Subject
	if o.Report != nil {
		subject = cmp.Or(o.Report.Subject, subject, o.Page.TextAt(o.Spot))
	}
	return rules.Identity{Rule: rule, File: o.Page.Doc.Path, Subject: textfile.Valid(secret.Mask(subject))}
}

func (e fault) isFound() bool { return len(e.findings) > 0 }

func (e fault) isSeen() bool { return e.isFound() || len(e.claims) > 0 }

func (e fault) isOnLine(line string) bool {
	return slices.ContainsFunc(e.findings, func(f *finding.Finding) bool { return wording(f.Excerpt) == wording(line) })
}

// claimOf returns the claim that one of the findings reports, and nil for a rule that makes none.
func (e fault) claimOf(f *finding.Finding) *claim.Outcome {
	for _, o := range e.claims {
		if o.Verdict == claim.False && lineOf(o) == f.Line {
			return o
		}
	}
	return nil
}

func lineOf(o *claim.Outcome) int { return o.Page.Doc.Text.LineNumber(o.Start) }

func proofOf(o *claim.Outcome) claim.Evidence {
	if o == nil {
		return 0
	}
	return o.Proof
}

// covers reports whether the base's fault accounts for a finding of the head, and for the claim that it reports.
// One that grew worse is new, unless it is the same statement on other evidence.
func (e fault) covers(f *finding.Finding, said *claim.Outcome) bool {
	isAsBad := func(old *finding.Finding) bool { return old.Severity.Points() >= f.Severity.Points() }
	switch {
	case e.isUnjudged, slices.ContainsFunc(e.findings, isAsBad):
		return true
	case said == nil, said.Proof == claim.RemovedByChange:
		return false
	}
	return slices.ContainsFunc(e.claims, func(old *claim.Outcome) bool { return restates(old, said) })
}

// restates reports whether a claim that is not shown true has another's reference, and holds back no more than it does.
// So a ban or an example does not restate an order.
func restates(o, other *claim.Outcome) bool {
	if o.Verdict == claim.True || o.Page.TextAt(o.Spot) != other.Page.TextAt(other.Spot) {
		return false
	}
	own, theirs := o.Page.Reading(o.Spot), other.Page.Reading(other.Spot)
	return (own.Own|own.Around)&^(theirs.Own|theirs.Around) == 0
}

// sortOutGone tells the base's findings that the change fixed from those that it took out of sight, which get a note.
func (c *comparison) sortOutGone() {
	withFile, replaced := map[string]int{}, c.newlyFaulty()
	for _, f := range c.Base.Counted() {
		id := c.identityAtHead(&f)
		if c.now[id].isFound() || c.carried[id] || replaced[referenceOf(id.File, &f)] {
			continue
		}
		switch old, now, standing := c.Base.Document(f.File), c.Head.Document(id.File), c.stillSaid(id, &f); {
		case old != nil && c.isDropped(old):
			withFile[f.File]++
		case now != nil && now.WhyUnchecked() != "":
			// The file is among the skipped.
		case standing != nil:
			c.noteUnchecked(&f, standing)
		default:
			f.Edits, f.SureFix = nil, false
			c.Fixed = append(c.Fixed, f)
		}
	}
	for _, old := range c.Selected(c.Base) {
		isMinor := old.Type == load.SkillFile || old.Type == load.MemoryTopic || old.Type == load.Linked
		switch now := c.Head.Document(c.pathAtHead(old.Path)); {
		case isMinor && withFile[old.Path] == 0:
		case c.isDropped(old):
			c.Notes = append(c.Notes, finding.Note{New: true, Message: c.describeDropped(old, withFile[old.Path])})
		case now != nil && old.Loads != load.Never && now.Loads == load.Never && !c.hasNewLoadingFault(now):
			c.Notes = append(c.Notes, finding.Note{New: true, Message: fmt.Sprintf("after this change Claude Code no longer loads `%s`: %s", now.Path, now.Why)})
		}
	}
}

// reference is something that a line of a file names.
type reference struct{ file, line, ref string }

func referenceOf(file string, f *finding.Finding) reference {
	return reference{file, f.Excerpt, strings.TrimPrefix(f.Ref, "@")}
}

// newlyFaulty returns the references with a finding that the base lacks. To have it in the place of another is no repair.
func (c *comparison) newlyFaulty() map[reference]bool {
	faulty := map[reference]bool{}
	for _, f := range c.Head.Findings {
		if f.Ref != "" && !c.before[rules.IdentityOf(&f)].isFound() {
			faulty[referenceOf(f.File, &f)] = true
		}
	}
	return faulty
}

// stillSaid returns the head's claim that restates the one behind a finding of the base, or nil.
func (c *comparison) stillSaid(id rules.Identity, old *finding.Finding) *claim.Outcome {
	said := c.before[id].claimOf(old)
	for _, o := range c.now[id].claims {
		if said != nil && restates(o, said) {
			return o
		}
	}
	return nil
}

// noteUnchecked is silent on a line that was edited, whose new words may hold back in a way that no rule reads.
func (c *comparison) noteUnchecked(old *finding.Finding, now *claim.Outcome) {
	if now.Verdict == claim.Unchecked && wording(now.Page.LineAt(now.Spot)) == wording(old.Excerpt) {
		message := fmt.Sprintf("after this change `%s` is unchecked, which takes its finding out of the score unfixed: %s", old.Ref, now.Reason())
		c.Notes = append(c.Notes, finding.Note{File: now.Page.Doc.Path, Line: lineOf(now), New: true, Message: secret.Mask(message)})
	}
}

func (c *comparison) hasNewLoadingFault(doc *load.Document) bool {
	return slices.ContainsFunc(c.Head.Findings, func(f finding.Finding) bool {
		return f.File == doc.Path && f.Status == finding.New && f.Kind == finding.Loading
	})
}

// isDropped reports whether the change left nothing of one of the base's instruction files to check.
func (c *comparison) isDropped(old *load.Document) bool {
	if c.Head.Document(old.Path) != nil || c.Head.Document(c.pathAtHead(old.Path)) != nil {
		return false
	}
	files := c.Head.Tree.WithIgnored()
	if old.Type == load.Imported || old.Type == load.Linked || files.Stat(old.Path) == tree.Missing {
		return true
	}
	// A link that was mended, or settings that lost their last hook, are repaired.
	raw, err := files.Read(old.Path)
	return err == nil && files.Stat(old.Path) == tree.File && bytes.Equal(raw, old.Raw)
}

func (c *comparison) describeDropped(old *load.Document, findings int) string {
	message := fmt.Sprintf("after this change `%s` is no longer checked", old.Path)
	switch moved := c.Change.MovedTo(old.Path); {
	case moved != "":
		message = fmt.Sprintf("this change moves `%s` to `%s`, where it is not checked", old.Path, moved)
	case c.Change.Removed(old.Path):
		message = fmt.Sprintf("this change removes the instruction file `%s`", old.Path)
	case old.Type == load.Imported:
		message = fmt.Sprintf("after this change nothing imports `%s`", old.Path)
	}
	if findings > 0 {
		message += fmt.Sprintf(", which takes %s out of the score unfixed", display.Count(findings, "finding"))
	}
	return message
}
