package review

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/secret"
)

// Change is what a pull request did. A nil Change did nothing.
type Change struct {
	base, head *tree.Tree
	moves      *tree.Change
	modified   []string
	// unwritten counts the lines of the edited instruction files: up for the base's, down for the head's.
	unwritten map[string]int
	// atRisk are the lines at risk that a reviewer may be shown a cause for, best first.
	atRisk []risk.Line
}

// NewChange describes the way from the base to the head.
func NewChange(base, head *load.Project, moves *tree.Change, atRisk []risk.Line) *Change {
	c := &Change{base: base.Tree, head: head.Tree, moves: moves, modified: tree.Modified(base.Tree, head.Tree), unwritten: map[string]int{}}
	c.atRisk = slices.DeleteFunc(slices.Clone(atRisk), func(line risk.Line) bool { return len(c.causes(&line)) == 0 })
	// Counting lines, rather than aligning them, leaves text that only moved unwritten, within a file or between two.
	for _, f := range moves.Diff() {
		if load.Find(base.Documents, f.OldPath) == nil && load.Find(head.Documents, f.NewPath) == nil {
			continue
		}
		for line := range strings.Lines(f.Old.Source) {
			c.unwritten[squeeze(line)]++
		}
		for line := range strings.Lines(f.New.Source) {
			c.unwritten[squeeze(line)]--
		}
	}
	return c
}

// isShown leaves out the files whose content reviewers may not see: untracked ones, and those made for secrets.
func (c *Change) isShown(f *tree.FileDiff) bool {
	shown := func(t *tree.Tree, p string) bool { return p == "" || copied(t, p) && !secret.IsFile(p) }
	return shown(c.base, f.OldPath) && shown(c.head, f.NewPath)
}

func (c *Change) causes(line *risk.Line) []risk.Cause {
	return slices.DeleteFunc(slices.Clone(line.Causes), func(cause risk.Cause) bool { return !c.isShown(cause.File) })
}

// touches reports whether the change adds, edits or removes a file, or removes a whole folder.
func (c *Change) touches(p string) bool {
	if c == nil {
		return false
	}
	_, found := slices.BinarySearch(c.modified, p)
	return found || c.removed(p)
}

func (c *Change) removed(p string) bool {
	return c != nil && c.moves.Removed(p) && c.head.Stat(p) == tree.Missing
}

// diffOf returns what the change did to a file of the head, or nil.
func (c *Change) diffOf(p string) *tree.FileDiff {
	if !c.touches(p) {
		return nil
	}
	diff := c.moves.Diff()
	if i, found := slices.BinarySearchFunc(diff, p, func(f tree.FileDiff, p string) int { return strings.Compare(f.Path(), p) }); found {
		return &diff[i]
	}
	return nil
}

// wrote reports whether the change wrote any of some lines of a document.
func (c *Change) wrote(doc *load.Document, lines span) bool {
	f := c.diffOf(doc.Path)
	return f != nil && slices.ContainsFunc(linesOf(lines), func(line int) bool {
		text := squeeze(doc.Text.Line(line))
		return text != "" && c.unwritten[text] < 0 && hunkAt(f, line) >= 0
	})
}

// hunkAt returns the index of the hunk that added a line, or -1.
func hunkAt(f *tree.FileDiff, line int) int {
	return slices.IndexFunc(f.Hunks, func(h tree.Hunk) bool { return h.NewLine <= line && line < h.NewLine+len(h.Added) })
}

// brought reports whether evidence against a document, which may be nil, did not yet hold at the base.
func (c *Change) brought(doc *load.Document, e finding.Evidence) bool {
	switch {
	case c == nil:
		return false
	case e.Absent != "":
		return c.removedPath(doc, e) || len(c.filesThatLost(e)) > 0
	}
	f := c.diffOf(e.File)
	if f == nil {
		return false
	}
	holds := func(source string) bool {
		return strings.Contains(squeeze(secret.MaskFile(e.File, source)), squeeze(e.Quote))
	}
	return f.OldPath != f.NewPath || !holds(f.Old.Source) && holds(f.New.Source)
}

func (c *Change) removedPath(doc *load.Document, e finding.Evidence) bool {
	if e.File != "" {
		return c.removed(tree.Join(e.File, e.Absent))
	}
	return doc != nil && c.removed(tree.Join(doc.Home, e.Absent)) || slices.ContainsFunc(c.base.Ending(strings.Trim(tree.Join(e.Absent), "/")), c.removed)
}

// filesThatLost returns the changed files that held an absent name at the base.
func (c *Change) filesThatLost(e finding.Evidence) (files []*tree.FileDiff) {
	diff := c.moves.Diff()
	firstWord, _, _ := strings.Cut(e.Absent, " ")
	for i := range diff {
		f := &diff[i]
		wasSearched := f.Path() == e.File || tree.Within(f.OldPath, tree.Join(e.File)) && tree.IsCode(f.OldPath)
		// Masking is slow, and most files do not have even the first word.
		if wasSearched && strings.Contains(f.Old.Source, firstWord) && c.isShown(f) && holdsInCode(f.OldPath, secret.MaskFile(f.OldPath, f.Old.Source), e.Absent) {
			files = append(files, f)
		}
	}
	return files
}
