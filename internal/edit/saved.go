package edit

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/claudevet/claudevet/internal/textfile"
)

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
