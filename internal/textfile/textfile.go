// Package textfile reads text as people save it, and maps between offsets and lines.
package textfile

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte-order mark in UTF-8.
const BOM = "\ufeff"

// Text is a decoded file.
type Text struct {
	// Source has no byte-order mark, and "\n" for "\r\n". Bytes that are not UTF-8 are as they were saved.
	Source string
	starts []int
}

// Decode reads raw as its byte-order mark says. Without one, the bytes stay as they are.
func Decode(raw []byte) *Text { return New(Source(raw)) }

// Source is Decode for a caller that needs no line numbers.
func Source(raw []byte) string {
	// The decoders replace what they cannot read, and so never fail.
	decoded, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	return strings.ReplaceAll(decoded, "\r\n", "\n")
}

// AsSeen returns a text as an editor shows it: a lone return ends a line, and a pasted no-break space is a space. Offsets change.
func AsSeen(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r", "\n"), "\u00a0", " ")
}

// IsUTF16 reports whether raw starts with a byte-order mark of UTF-16.
func IsUTF16(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte{0xff, 0xfe}) || bytes.HasPrefix(raw, []byte{0xfe, 0xff})
}

// Valid puts U+FFFD in the place of each byte that is not UTF-8, as Claude Code does and as JSON and YAML need.
func Valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// New indexes text that is already decoded.
func New(source string) *Text {
	starts := make([]int, 1, strings.Count(source, "\n")+1)
	for at := 0; ; {
		next := strings.IndexByte(source[at:], '\n')
		if next < 0 {
			return &Text{Source: source, starts: starts}
		}
		at += next + 1
		starts = append(starts, at)
	}
}

// LineCount counts lines; a final line end does not start another.
func (t *Text) LineCount() int {
	if t.starts[len(t.starts)-1] == len(t.Source) {
		return len(t.starts) - 1
	}
	return len(t.starts)
}

// LineStart is the offset of a 1-based line, and the text's length past the last one.
func (t *Text) LineStart(line int) int {
	if line > len(t.starts) {
		return len(t.Source)
	}
	return t.starts[max(line, 1)-1]
}

// Line returns a 1-based line without its line end.
func (t *Text) Line(line int) string {
	return strings.TrimSuffix(t.Source[t.LineStart(line):t.LineStart(line+1)], "\n")
}

// Position returns the 1-based line and byte column of an offset.
func (t *Text) Position(offset int) (line, column int) {
	line, exact := slices.BinarySearch(t.starts, offset)
	if exact {
		line++
	}
	return line, offset - t.LineStart(line) + 1
}

// LineNumber returns the 1-based line of an offset.
func (t *Text) LineNumber(offset int) int {
	line, _ := t.Position(offset)
	return line
}

// Tokens estimates what text costs in a model's context: four ASCII characters to a token, one for any other.
func Tokens(text string) int {
	ascii, others := 0, 0
	for i := range len(text) {
		if text[i] < utf8.RuneSelf {
			ascii++
		} else if utf8.RuneStart(text[i]) {
			others++
		}
	}
	return (ascii+3)/4 + others
}
