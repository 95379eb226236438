package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

// Change is what a pull request did.
type Change struct {
	base     *load.Project
	head     *tree.Tree
	moves    *tree.Change
	modified []string
	old      map[string]*load.Document
	// atRisk are the lines at risk that a reviewer may be shown a cause for, best first.
	atRisk []risk.Line
}

// NewChange describes the way from the base to the head.
func NewChange(base *load.Project, head *tree.Tree, moves *tree.Change, atRisk []risk.Line) *Change {
	c := &Change{base: base, head: head, moves: moves, modified: tree.Modified(base.Tree, head), old: byPath(base.Documents)}
	c.atRisk = slices.DeleteFunc(slices.Clone(atRisk), func(line risk.Line) bool { return len(c.causes(&line)) == 0 })
	return c
}

// causes leaves out the files whose content reviewers may not see: untracked ones, and those made for secrets.
func (c *Change) causes(line *risk.Line) []risk.Cause {
	private := func(t *tree.Tree, p string) bool { return p != "" && (!copied(t, p) || secret.IsFile(p)) }
	return slices.DeleteFunc(slices.Clone(risk.Causes(line)), func(cause risk.Cause) bool {
		return private(c.base.Tree, cause.File.OldPath) || private(c.head, cause.File.NewPath)
	})
}

// riskRank is the place in atRisk of the best among some lines of a file, and the length of atRisk if none is there.
func (c *Change) riskRank(file string, first, last int) int {
	for i, line := range c.atRisk {
		if line.File == file && first <= line.Line && line.Line <= last {
			return i
		}
	}
	return len(c.atRisk)
}

func byPath(docs []*load.Document) map[string]*load.Document {
	index := make(map[string]*load.Document, len(docs))
	for _, doc := range docs {
		index[doc.Path] = doc
	}
	return index
}

// touches reports whether the change adds, edits or removes a file, or removes a whole folder.
func (c *Change) touches(p string) bool {
	_, found := slices.BinarySearch(c.modified, p)
	return found || c.moves.Removed(p) && c.head.Stat(p) == tree.Missing
}

// before returns a document as the base had it, or nil.
func (c *Change) before(doc *load.Document) *load.Document {
	if old := c.old[doc.Path]; old != nil {
		return old
	}
	return c.old[c.moves.MovedFrom(doc.Path)]
}

// edited is also true of a file that was moved or newly imported, since it then instructs where it did not.
func (c *Change) edited(doc *load.Document) bool {
	old := c.old[doc.Path]
	return old == nil || old.Text.Source != doc.Text.Source
}

// changedLines returns the lines of a document that the change wrote.
func (c *Change) changedLines(doc *load.Document) map[int]bool {
	// Counting lines, rather than aligning them, leaves text that only moved within the file unchanged.
	left := map[string]int{}
	if old := c.before(doc); old != nil {
		for line := range strings.Lines(old.Text.Source) {
			left[squeeze(line)]++
		}
	}
	for line := range strings.Lines(doc.Text.Source) {
		left[squeeze(line)]--
	}
	changed := map[int]bool{}
	for line := 1; line <= doc.Text.LineCount(); line++ {
		if text := squeeze(doc.Text.Line(line)); text != "" && left[text] < 0 {
			changed[line] = true
		}
	}
	return changed
}

// diff returns the change to one file, as far as reviewers may see that file.
func (c *Change) diff(p string, doc *load.Document) string {
	from, to := cmp.Or(c.moves.MovedFrom(p), p), cmp.Or(c.moves.MovedTo(p), p)
	before, after := shareable(c.base.Tree, from), shareable(c.head, to)
	if doc != nil {
		if before, after = "", doc.Text.Source; c.before(doc) != nil {
			before = c.before(doc).Text.Source
		}
	}
	header := "--- a/" + from + "\n+++ b/" + to + "\n"
	return cmp.Or(udiff.Unified("a/"+from, "b/"+to, secret.Mask(before), secret.Mask(after)), header)
}
