// Package edit applies findings' edits to files as they were saved, and renders them as a patch.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Why an edit cannot be applied.
var (
	ErrOutdated = errors.New("the file does not hold the text to replace")
	ErrOverlap  = errors.New("another edit changes the same text")
	ErrDamaged  = errors.New("the file is damaged UTF-16; save it as UTF-8")
)

// Apply makes the Replace and Append edits of one file. Every byte outside them stays, new text takes the file's
// encoding and line ends, and a missing final newline stays missing.
func Apply(raw []byte, edits []finding.Edit) ([]byte, error) {
	d := newDraft(raw)
	for _, e := range edits {
		if err := d.add(e); err != nil {
			return nil, err
		}
	}
	return d.result(), nil
}

// splice puts text in the place of the decoded source between two offsets.
type splice struct {
	start, end int
	text       string
}

// draft is a file and the splices to make in it, which are sorted and do not overlap.
type draft struct {
	raw []byte
	// text always ends a last line, so that edits need no special case for it.
	text    *textfile.Text
	unended bool
	// damaged is set where decoding loses bytes.
	damaged bool
	splices []splice
}

func newDraft(raw []byte) *draft {
	text := textfile.Decode(raw)
	d := &draft{raw: raw, text: text, damaged: textfile.IsUTF16(raw) && strings.ContainsRune(text.Source, utf8.RuneError)}
	if d.unended = text.Source != "" && !strings.HasSuffix(text.Source, "\n"); d.unended {
		d.text = textfile.New(text.Source + "\n")
	}
	return d
}

// add takes an edit once, however many findings carry it.
func (d *draft) add(e finding.Edit) error {
	if d.damaged {
		return fmt.Errorf("%s: %w", e.File, ErrDamaged)
	}
	s, err := d.locate(e)
	if err != nil {
		return err
	}
	first, _ := slices.BinarySearchFunc(d.splices, s, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	at := first
	for ; at < len(d.splices) && d.splices[at].start == s.start && d.splices[at].end == s.end; at++ {
		if d.splices[at] == s {
			return nil
		}
	}
	if at > 0 && d.splices[at-1].end > s.start || at < len(d.splices) && d.splices[at].start < s.end {
		return fmt.Errorf("%s:%d: %w", e.File, e.Line, ErrOverlap)
	}
	d.splices = slices.Insert(d.splices, at, s)
	return nil
}

func (d *draft) locate(e finding.Edit) (splice, error) {
	source := d.text.Source
	switch e.Op {
	case finding.Append:
		return splice{len(source), len(source), strings.TrimSuffix(e.New, "\n") + "\n"}, nil
	case finding.Replace:
		line, column := e.Line, max(e.Column, 1)
		if line >= 1 && line <= d.text.LineCount()+1 && column <= len(d.text.Line(line))+1 {
			if start := d.text.LineStart(line) + column - 1; strings.HasPrefix(source[start:], e.Old) && !splitsCharacter(source, start) && !splitsCharacter(source, start+len(e.Old)) {
				return splice{start, start + len(e.Old), e.New}, nil
			}
		}
		return splice{}, fmt.Errorf("%s:%d: %w", e.File, e.Line, ErrOutdated)
	}
	return splice{}, fmt.Errorf("%s: %q is not an edit of text", e.File, e.Op)
}

// splitsCharacter reports whether an offset lies inside a character of UTF-8. Any other byte stands for itself.
func splitsCharacter(source string, offset int) bool {
	for start := max(0, offset-utf8.UTFMax+1); start < offset; start++ {
		if _, size := utf8.DecodeRuneInString(source[start:]); start+size > offset {
			return true
		}
	}
	return false
}

func (d *draft) result() []byte {
	if len(d.splices) == 0 {
		return d.raw
	}
	// Both directions replace what they cannot read, and so never fail.
	encoding := encodingOf(d.raw)
	saved, _ := encoding.NewDecoder().Bytes(d.raw)
	edited, _ := encoding.NewEncoder().Bytes(d.spliced(saved))
	return edited
}

func (d *draft) spliced(saved []byte) []byte {
	if d.unended {
		saved = terminate(saved)
	}
	c := startOf(saved)
	out := append(make([]byte, 0, len(saved)), saved[:c.at]...)
	for _, s := range d.splices {
		s = s.narrowed(d.text.Source)
		out = append(out, c.advance(s.start)...)
		ends := c.lineEnds(s.end)
		c.advance(s.end)
		out = append(out, withLineEnds(s.text, ends)...)
	}
	if out = append(out, saved[c.at:]...); d.unended {
		return unterminate(out)
	}
	return out
}

// narrowed leaves out what old and new text share at both ends, so that the line ends there stay as they were saved.
func (s splice) narrowed(source string) splice {
	old := source[s.start:s.end]
	head := 0
	for head < min(len(old), len(s.text)) && old[head] == s.text[head] {
		head++
	}
	tail := 0
	for tail < min(len(old), len(s.text))-head && old[len(old)-1-tail] == s.text[len(s.text)-1-tail] {
		tail++
	}
	return splice{s.start + head, s.end - tail, s.text[head : len(s.text)-tail]}
}

// encodingOf returns what turns a file into the bytes that edits are made in, and back. Its byte-order mark passes through.
func encodingOf(raw []byte) encoding.Encoding {
	switch {
	case !textfile.IsUTF16(raw):
		return encoding.Nop
	case raw[0] == 0xfe:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
}

// withLineEnds gives text the line ends in turn; the last one repeats.
func withLineEnds(text string, ends []string) []byte {
	var out []byte
	for line := range strings.Lines(text) {
		content, ended := strings.CutSuffix(line, "\n")
		if out = append(out, content...); ended {
			out = append(out, ends[0]...)
			ends = ends[min(1, len(ends)-1):]
		}
	}
	return out
}

// terminate ends the last line as the one before it ends.
func terminate(saved []byte) []byte {
	endedLines := saved[:bytes.LastIndexByte(saved, '\n')+1]
	// A bare "\n" would make a line end of a stray "\r".
	if bytes.HasSuffix(endedLines, []byte("\r\n")) || bytes.HasSuffix(saved, []byte("\r")) {
		return slices.Concat(saved, []byte("\r\n"))
	}
	return slices.Concat(saved, []byte("\n"))
}

func unterminate(saved []byte) []byte {
	if rest, ended := bytes.CutSuffix(saved, []byte("\n")); ended {
		return bytes.TrimSuffix(rest, []byte("\r"))
	}
	return saved
}

// cursor walks a file's bytes in step with its decoded source, which lacks the byte-order mark and the "\r" of each "\r\n".
type cursor struct {
	saved       []byte
	at, decoded int
	lastEnd     string
}

// startOf returns a cursor past the byte-order mark.
func startOf(saved []byte) *cursor {
	c := &cursor{saved: saved, lastEnd: "\n"}
	if bytes.HasPrefix(saved, []byte(textfile.BOM)) {
		c.at = len(textfile.BOM)
	}
	return c
}

// step passes one byte of the source, and reports whether it ended a line.
func (c *cursor) step() bool {
	c.decoded++
	for _, end := range []string{"\n", "\r\n"} {
		if bytes.HasPrefix(c.saved[c.at:], []byte(end)) {
			c.at, c.lastEnd = c.at+len(end), end
			return true
		}
	}
	c.at++
	return false
}

// advance moves to an offset of the source and returns the bytes passed.
func (c *cursor) advance(offset int) []byte {
	from := c.at
	for c.decoded < offset && c.at < len(c.saved) {
		c.step()
	}
	return c.saved[from:c.at]
}

// lineEnds returns the line ends up to an offset, or else the nearest one.
func (c *cursor) lineEnds(offset int) []string {
	var ends []string
	for ahead := *c; ahead.at < len(ahead.saved) && (ahead.decoded < offset || len(ends) == 0); {
		if ahead.step() {
			ends = append(ends, ahead.lastEnd)
		}
	}
	if len(ends) == 0 {
		return []string{c.lastEnd}
	}
	return ends
}
