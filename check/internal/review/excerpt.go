package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

const (
	// pageLines is how many removed and added lines of a long hunk are shown at a time.
	pageLines    = 40
	contextLines = 3
	// codeLineLimit is in characters.
	codeLineLimit = 200
	// Limits in bytes: on the hunks that put lines at risk, and on those together with the others that fill up a request.
	causeLimit, hunkLimit = 16_000, 12_000
)

// page is a hunk, or a part of a long one.
type page struct{ hunk, number int }

// fileExcerpt is what a reviewer is shown of one changed file.
type fileExcerpt struct {
	*tree.FileDiff
	// before and after are masked.
	before, after *textfile.Text
	pages         map[page]string
}

// excerpts are the hunks of a change that a request shows.
type excerpts struct {
	*Change
	files []*fileExcerpt
	size  int
}

// add shows the page of a hunk that has the removed or added line at an offset, while the size is below a limit.
func (x *excerpts) add(f *tree.FileDiff, hunk, offset, limit int) {
	if x.size >= limit || hunk < 0 || hunk >= len(f.Hunks) || !x.isShown(f) {
		return
	}
	i := slices.IndexFunc(x.files, func(shown *fileExcerpt) bool { return shown.OldPath == f.OldPath && shown.NewPath == f.NewPath })
	if i < 0 {
		before, after := textfile.New(secret.MaskFile(f.OldPath, f.Old.Source)), textfile.New(secret.MaskFile(f.NewPath, f.New.Source))
		i, x.files = len(x.files), append(x.files, &fileExcerpt{f, before, after, map[page]string{}})
	}
	x.size += x.files[i].add(page{hunk, offset / pageLines})
}

// decides reports whether a file settles what the project does. Its tests and documents only follow.
func decides(f *tree.FileDiff) bool { return tree.IsOwnCode(f.Path()) && !tree.IsTest(f.Path()) }

// hunksFor returns, as a diff, the hunks that bear on some lines at risk. Every line's best hunk comes before any line's second.
func (c *Change) hunksFor(atRisk []risk.Line) string {
	x := &excerpts{Change: c}
	var causes []risk.Cause
	for round, more := 0, true; more; round++ {
		more = false
		for _, line := range atRisk {
			if own := c.causes(&line); round < len(own) {
				causes, more = append(causes, own[round]), true
			}
		}
	}
	// A manifest says much in few lines.
	for i := range c.moves.Diff() {
		if f := &c.moves.Diff()[i]; decides(f) && toolchain.IsManifest(f.Path()) {
			for hunk := range f.Hunks {
				x.add(f, hunk, 0, hunkLimit/4)
			}
		}
	}
	var files []*tree.FileDiff
	for _, cause := range causes {
		if decides(cause.File) {
			x.add(cause.File, max(cause.Hunk, 0), cause.Offset, causeLimit)
			files = append(files, cause.File)
		}
	}
	// What replaced a removed line is often in another hunk, or in another file. A small edit says most for its size.
	var others []*tree.FileDiff
	for i := range c.moves.Diff() {
		if f := &c.moves.Diff()[i]; decides(f) {
			others = append(others, f)
		}
	}
	slices.SortStableFunc(others, func(a, b *tree.FileDiff) int { return risk.ChangedLines(a) - risk.ChangedLines(b) })
	for _, f := range append(files, others...) {
		for hunk := range f.Hunks {
			x.add(f, hunk, 0, hunkLimit)
		}
	}
	for _, cause := range causes {
		x.add(cause.File, cause.Hunk, cause.Offset, hunkLimit/2)
	}
	return x.String()
}

// addFor shows what the change did to a false statement's lines, and to its evidence.
func (x *excerpts) addFor(c placed) {
	addLines := func(file string, lines span) {
		f := x.diffOf(file)
		// All of an added file is new, which its name says.
		for line := lines.first; f != nil && f.OldPath != "" && line <= lines.last; line++ {
			if hunk := hunkAt(f, line); hunk >= 0 {
				x.add(f, hunk, line-f.Hunks[hunk].NewLine, causeLimit)
			}
		}
	}
	addLines(c.File, c.span)
	for _, e := range c.Evidence {
		if e.Absent == "" {
			addLines(e.File, span{e.Line, e.Line + strings.Count(e.Quote, "\n")})
			continue
		}
		for _, f := range x.filesThatLost(e) {
			holds := func(line string) bool { return strings.Contains(squeeze(line), e.Absent) }
			if hunk := slices.IndexFunc(f.Hunks, func(h tree.Hunk) bool { return slices.ContainsFunc(h.Removed, holds) }); hunk >= 0 {
				x.add(f, hunk, slices.IndexFunc(f.Hunks[hunk].Removed, holds), causeLimit)
				break
			}
		}
	}
}

func (x *excerpts) String() string {
	var out strings.Builder
	byPlace := func(a, b page) int { return cmp.Or(a.hunk-b.hunk, a.number-b.number) }
	for _, f := range x.files {
		fmt.Fprintf(&out, "--- %s\n+++ %s\n", cmp.Or(f.OldPath, "(no file)"), cmp.Or(f.NewPath, "(deleted)"))
		for _, p := range slices.SortedFunc(maps.Keys(f.pages), byPlace) {
			out.WriteString(f.pages[p])
		}
	}
	return out.String()
}

// add returns by how many bytes a page makes the excerpt grow.
func (f *fileExcerpt) add(p page) int {
	if _, shown := f.pages[p]; shown {
		return 0
	}
	h, skipped := f.Hunks[p.hunk], p.number*pageLines
	onPage := func(start, count int) (from, to int) {
		return start + min(count, skipped), start + min(count, skipped+pageLines)
	}
	oldFrom, oldTo := onPage(h.OldLine, len(h.Removed))
	newFrom, newTo := onPage(h.NewLine, len(h.Added))
	// Context reaches no further than the neighbouring hunks.
	above, below := 0, 0
	if p.number == 0 {
		above = min(contextLines, h.NewLine-f.endOf(p.hunk-1))
	}
	isLast := skipped+pageLines >= max(len(h.Removed), len(h.Added))
	if isLast {
		below = min(contextLines, f.startOf(p.hunk+1)-newTo)
	}
	var out strings.Builder
	copyLines := func(mark string, text *textfile.Text, from, to int) {
		for line := from; line < to; line++ {
			out.WriteString(mark + display.Clip(text.Line(line), codeLineLimit) + "\n")
		}
	}
	fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@", oldFrom-above, above+oldTo-oldFrom+below, newFrom-above, above+newTo-newFrom+below)
	if p.number > 0 || !isLast {
		out.WriteString(" part of a longer hunk")
	}
	out.WriteString("\n")
	copyLines(" ", f.after, newFrom-above, newFrom)
	copyLines("-", f.before, oldFrom, oldTo)
	copyLines("+", f.after, newFrom, newTo)
	copyLines(" ", f.after, newTo, newTo+below)
	f.pages[p] = out.String()
	return out.Len()
}

// endOf is the first line of the new text after a hunk.
func (f *fileExcerpt) endOf(hunk int) int {
	if hunk < 0 {
		return 1
	}
	return f.Hunks[hunk].NewLine + len(f.Hunks[hunk].Added)
}

func (f *fileExcerpt) startOf(hunk int) int {
	if hunk == len(f.Hunks) {
		return f.after.LineCount() + 1
	}
	return f.Hunks[hunk].NewLine
}
