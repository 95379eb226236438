package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
)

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
