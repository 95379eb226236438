package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

const (
	// pageLines is how many removed and added lines of a long hunk are shown at a time.
	pageLines    = 50
	contextLines = 5
	// codeLineLimit is in characters.
	codeLineLimit = 300
	// extraLimit is the size, in bytes, up to which hunks that put no line at risk fill up a request.
	extraLimit = diffLimit / 3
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

// excerpts returns, as a diff, the hunks that put lines at risk. Every line's best hunk comes before any line's second.
func (c *Change) excerpts(atRisk []risk.Line) string {
	var causes []risk.Cause
	for round, more := 0, true; more; round++ {
		more = false
		for _, line := range atRisk {
			if own := c.causes(&line); round < len(own) {
				causes, more = append(causes, own[round]), true
			}
		}
	}
	var files []*fileExcerpt
	size := 0
	for _, cause := range causes {
		i := slices.IndexFunc(files, func(f *fileExcerpt) bool { return f.FileDiff == cause.File })
		if i < 0 {
			i, files = len(files), append(files, newFileExcerpt(cause.File))
		}
		if cause.Hunk != risk.ByName && size < diffLimit {
			size += files[i].add(page{cause.Hunk, cause.Offset / pageLines})
		}
	}
	// What replaced a removed line is often in another hunk.
	var out strings.Builder
	for _, f := range files {
		for hunk := 0; hunk < len(f.Hunks) && (size < extraLimit || len(f.pages) == 0 && size < diffLimit); hunk++ {
			size += f.add(page{hunk, 0})
		}
		f.write(&out)
	}
	return out.String()
}

func newFileExcerpt(f *tree.FileDiff) *fileExcerpt {
	return &fileExcerpt{f, textfile.New(secret.Mask(f.Old.Source)), textfile.New(secret.Mask(f.New.Source)), map[page]string{}}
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

func (f *fileExcerpt) write(out *strings.Builder) {
	fmt.Fprintf(out, "--- %s\n+++ %s\n", cmp.Or(f.OldPath, "(no file)"), cmp.Or(f.NewPath, "(deleted)"))
	byPlace := func(a, b page) int { return cmp.Or(a.hunk-b.hunk, a.number-b.number) }
	for _, p := range slices.SortedFunc(maps.Keys(f.pages), byPlace) {
		out.WriteString(f.pages[p])
	}
}
