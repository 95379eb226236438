// Package edit applies findings' edits to files as they were saved, and renders them as a patch.
package edit

import (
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
	at, _ := slices.BinarySearchFunc(d.splices, s, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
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
	saved, _ := encoding.NewDecoder().String(string(d.raw))
	edited, _ := encoding.NewEncoder().Bytes([]byte(d.spliced(saved)))
	return edited
}

// spliced goes by line and column, which the decoded source shares with the saved text: it lacks only the byte-order mark and the "\r" of each "\r\n".
func (d *draft) spliced(file string) string {
	if d.unended {
		file = terminate(file)
	}
	saved, done := textfile.New(strings.TrimPrefix(file, textfile.BOM)), 0
	var out strings.Builder
	out.WriteString(strings.TrimSuffix(file, saved.Source))
	for _, s := range d.splices {
		s = s.narrowed(d.text.Source)
		line, column := d.text.Position(s.start)
		endLine, endColumn := d.text.Position(s.end)
		out.WriteString(saved.Source[done : saved.LineStart(line)+column-1])
		done = saved.LineStart(endLine) + endColumn - 1
		// New lines take the ends of the old ones in turn, and the last of those repeats.
		for text := range strings.Lines(s.text) {
			out.WriteString(strings.Replace(text, "\n", lineEnd(saved, line), 1))
			if line+1 < endLine {
				line++
			}
		}
	}
	if out.WriteString(saved.Source[done:]); d.unended {
		return unterminate(out.String())
	}
	return out.String()
}

// lineEnd returns what ends a line as it was saved. Past the last line it is what ends that one.
func lineEnd(saved *textfile.Text, line int) string {
	if strings.HasSuffix(saved.Line(min(line, saved.LineCount())), "\r") {
		return "\r\n"
	}
	return "\n"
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

// terminate ends the last line as the one before it ends.
func terminate(saved string) string {
	endedLines := saved[:strings.LastIndexByte(saved, '\n')+1]
	// A bare "\n" would make a line end of a stray "\r".
	if strings.HasSuffix(endedLines, "\r\n") || strings.HasSuffix(saved, "\r") {
		return saved + "\r\n"
	}
	return saved + "\n"
}

func unterminate(saved string) string {
	if rest, ended := strings.CutSuffix(saved, "\n"); ended {
		return strings.TrimSuffix(rest, "\r")
	}
	return saved
}
