package annotate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/textfile"
)

// headFiles relates the test merge, which was checked, to the pull request's head, on whose lines GitHub places things.
// It is empty without a pull request.
type headFiles struct {
	raw map[string][]byte
	// lines has, for each file that differs, the head's number of each line of the merge, or 0. It is indexed from 0.
	lines map[string][]int
}

func newHeadFiles(r *check.Result, atHead map[string][]byte) headFiles {
	h := headFiles{raw: atHead, lines: map[string][]int{}}
	for _, file := range r.Files {
		if atHead != nil && !bytes.Equal(file.Raw, atHead[file.Path]) {
			h.lines[file.Path] = matchLines(linesOf(file.Raw), linesOf(atHead[file.Path]))
		}
	}
	return h
}

func linesOf(raw []byte) []string {
	return strings.Split(strings.TrimSuffix(textfile.Source(raw), "\n"), "\n")
}

// matchLines returns, for each line of from, its 1-based number in to, or 0.
func matchLines(from, to []string) []int {
	// The diff gives up on a large change, but a line that is in each file once is the same line.
	const many = -1
	single := func(lines []string) map[string]int {
		numbers := make(map[string]int, len(lines))
		for i, line := range lines {
			if _, repeated := numbers[line]; repeated {
				numbers[line] = many
			} else {
				numbers[line] = i + 1
			}
		}
		return numbers
	}
	inFrom, inTo := single(from), single(to)
	numbers, at, shift := make([]int, len(from)), 0, 0
	for _, d := range append(lcs.DiffLines(from, to), lcs.Diff{Start: len(from), End: len(from)}) {
		for ; at < d.Start; at++ {
			numbers[at] = at + shift + 1
		}
		for ; at < d.End; at++ {
			if inFrom[from[at]] != many && inTo[from[at]] != many {
				numbers[at] = inTo[from[at]]
			}
		}
		shift = d.ReplEnd - d.End
	}
	return numbers
}

// line returns the head's number of a line, and 0 if the head lacks the line.
func (h headFiles) line(file string, line int) int {
	numbers, differs := h.lines[file]
	switch {
	case !differs:
		return line
	case line < 1 || line > len(numbers):
		return 0
	case line == 1 && h.raw[file] != nil:
		// The first line also stands for the whole file.
		return max(numbers[0], 1)
	}
	return numbers[line-1]
}

// move returns a copy of the result that cites the head's lines, and whether the head has all of them.
// Edits stay as they are, like the files that they apply to.
func (h headFiles) move(r *check.Result) (*check.Result, bool) {
	moved, complete := *r, true
	movePlace := func(file string, line *int) {
		*line = h.line(file, *line)
		complete = complete && *line > 0
	}
	moveFinding := func(f *finding.Finding) {
		movePlace(f.File, &f.Line)
		// Evidence lies in files whose lines at the head are not known.
		complete = complete && len(f.Evidence) == 0
		f.Related = slices.Clone(f.Related)
		for i := range f.Related {
			movePlace(f.Related[i].File, &f.Related[i].Line)
		}
	}
	moved.Findings, moved.Dismissed, moved.Notes = slices.Clone(r.Findings), slices.Clone(r.Dismissed), slices.Clone(r.Notes)
	for i := range moved.Findings {
		moveFinding(&moved.Findings[i])
	}
	for i := range moved.Dismissed {
		moveFinding(&moved.Dismissed[i].Finding)
	}
	for i := range moved.Notes {
		if note := &moved.Notes[i]; note.Line > 0 {
			movePlace(note.File, &note.Line)
		}
	}
	return &moved, complete
}
