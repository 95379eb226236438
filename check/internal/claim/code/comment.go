package code

import (
	"bytes"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

const (
	// In these a "#" starts a directive, a private field or a selector.
	hashIsCode   vocab.Words = " c h cc cpp hpp cxx cs mm rs swift css scss less js jsx ts tsx mjs cjs vue svelte html go java kt dart "
	dashComments vocab.Words = " sql lua hs elm "
	// longestComment bounds the look back for the start of a comment of several lines.
	longestComment = 4 << 10
)

// WithoutComment returns a line of a file up to its comment. What may be code counts as code.
func WithoutComment(file, line string) string {
	text := strings.TrimLeft(line, " \t{")
	if strings.HasPrefix(text, "* ") && !strings.HasPrefix(line, "*") {
		return ""
	}
	for _, mark := range []string{"//", "/*", "#", "--"} {
		at := commentStart(line, text, mark)
		switch {
		case at < 0:
		case mark == "/*" && strings.Contains(line[at:], "*/"):
		case mark == "#" && (hashIsCode.Has(vocab.Extension(file)) || strings.HasPrefix(text, "#[")):
		case mark == "--" && !dashComments.Has(vocab.Extension(file)):
		default:
			return line[:at]
		}
	}
	return line
}

// commentStart returns where a mark starts a line's text, or else stands between spaces and outside quotes. Or it returns -1.
func commentStart(line, text, mark string) int {
	if strings.HasPrefix(text, mark) {
		return len(line) - len(text)
	}
	if lead, _, found := strings.Cut(line, " "+mark+" "); found && strings.Count(lead, `"`)%2 == 0 && strings.Count(lead, `'`)%2 == 0 {
		return len(lead)
	}
	return -1
}

// InComment reports whether the text stands in a comment or a docstring.
func (o Occurrence) InComment() bool {
	if before := o.Before(); WithoutComment(o.File, before) != before {
		// "# NAME=value" is how a sample file offers a setting.
		isSwitchedOff := !vocab.IsSource(o.File) && strings.Trim(before, "# \t") == "" && strings.HasPrefix(strings.TrimLeft(o.After(), " "), "=")
		return !isSwitchedOff
	}
	above := o.content[max(0, o.start-longestComment):o.start]
	if strings.HasSuffix(o.File, ".py") {
		quotes := bytes.LastIndex(above, []byte(`"""`))
		return quotes >= 0 && startsDocstring(o.content[:o.start-len(above)+quotes])
	}
	if vocab.IsSource(o.File) {
		return false
	}
	opening := bytes.LastIndex(above, []byte("<!--"))
	return opening >= 0 && !bytes.Contains(above[opening:], []byte("-->"))
}

// startsDocstring reports whether a long string opens a file or a definition. Others, such as queries and prompts, are code.
func startsDocstring(above []byte) bool {
	above = bytes.TrimSpace(above)
	line := bytes.TrimSpace(above[bytes.LastIndexByte(above, '\n')+1:])
	first, _, _ := bytes.Cut(line, []byte(" "))
	return len(above) == 0 || bytes.HasSuffix(line, []byte(":")) && vocab.Words(" def async class ) ): ").Has(string(first))
}
