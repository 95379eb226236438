package code

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// reach bounds what is read of a line on each side of a name, since minified code is one line.
const reach = 200

// Occurrence is a name on a line of a file.
type Occurrence struct {
	File, Name string
	// Before and After are the rest of the line.
	Before, After string

	// above is the file up to the line.
	above []byte
}

// At describes the name at an offset. The result is valid as long as the content is.
func At(file string, content []byte, offset int, name string) Occurrence {
	from, end := max(0, offset-reach), offset+len(name)
	from += bytes.LastIndexByte(content[from:offset], '\n') + 1
	after, _, _ := bytes.Cut(content[end:min(len(content), end+reach)], []byte("\n"))
	return Occurrence{File: file, Name: name, Before: string(content[from:offset]), After: strings.TrimRight(string(after), "\r "), above: content[:from]}
}

// Occurrences yields each whole occurrence of one name in a file's text.
func Occurrences(file, text, name string) iter.Seq[*Occurrence] {
	return func(yield func(*Occurrence) bool) {
		var content []byte
		for offset := range Offsets(text, name) {
			if content == nil {
				content = []byte(text)
			}
			if o := At(file, content, offset, name); !yield(&o) {
				return
			}
		}
	}
}

// DeclaredAt returns the first line of a file's text that declares a name, or 0.
func DeclaredAt(file, text, name string) int {
	for o := range Occurrences(file, text, name) {
		if o.Role() == Declaration {
			return o.Line()
		}
	}
	return 0
}

// Line is the 1-based number of the line.
func (o *Occurrence) Line() int { return bytes.Count(o.above, []byte("\n")) + 1 }

// Text is the line, as far as it was read.
func (o *Occurrence) Text() string { return o.Before + o.Name + o.After }

func (o *Occurrence) isIndented() bool { return o.Before != "" && o.Before[0] <= ' ' }

const (
	// In these a "#" starts a directive, a private field or a selector.
	hashIsCode     vocab.Words = " c h cc cpp hpp cxx cs mm rs swift css scss less js jsx ts tsx mjs cjs vue svelte html go java kt dart "
	dashComments   vocab.Words = " sql lua hs elm "
	semicolonNotes vocab.Words = " el clj cljs cljc lisp scm ini asm "
	percentNotes   vocab.Words = " m erl hrl tex "
	docstringFiles vocab.Words = " py pyi ex exs jl "
)

// IsCommentLine reports whether a line starts as a comment does in most languages.
func IsCommentLine(line string) bool {
	line = strings.TrimSpace(line)
	isAttribute := strings.HasPrefix(line, "#[") || strings.HasPrefix(line, "#define")
	return !isAttribute && slices.ContainsFunc([]string{"#", "*", "//", "/*", "<!--"}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// InComment reports whether the name stands in a comment or a docstring.
func (o *Occurrence) InComment() bool {
	extension, start := vocab.Extension(o.File), strings.TrimLeft(o.Before, " \t")
	opensWith := func(mark string) bool {
		return strings.HasPrefix(start, mark) || strings.Contains(start, mark) && o.trails(" "+mark+" ")
	}
	switch {
	case opensWith("//"), opensWith("<!--"), strings.HasPrefix(start, "* "), opensWith("/*") && !strings.Contains(start, "*/"), strings.HasPrefix(start, "{/*"):
		return true
	case opensWith("#"):
		return !hashIsCode.Has(extension) && !strings.HasPrefix(start, "#[") && !strings.HasPrefix(start, "#define") && !o.isSwitchedOffSetting()
	case opensWith("--"):
		return dashComments.Has(extension)
	case strings.HasPrefix(start, ";"):
		return semicolonNotes.Has(extension)
	case opensWith("%"):
		return percentNotes.Has(extension)
	}
	return docstringFiles.Has(extension) && o.inDocstring(start)
}

// trails reports whether a mark stands before the name, outside quotes.
func (o *Occurrence) trails(mark string) bool {
	lead, _, found := strings.Cut(o.Before, mark)
	return found && strings.Count(lead, `"`)%2 == 0 && strings.Count(lead, `'`)%2 == 0
}

// isSwitchedOffSetting is true for "# NAME=value", which is how a sample file offers a setting.
func (o *Occurrence) isSwitchedOffSetting() bool {
	return !vocab.IsSource(o.File) && strings.Trim(o.Before, "# \t") == "" && strings.HasPrefix(strings.TrimLeft(o.After, " "), "=")
}

func (o *Occurrence) inDocstring(lineStart string) bool {
	quotes := []byte(`"""`)
	if strings.HasPrefix(lineStart, `"""`) || strings.HasPrefix(lineStart, "@doc ") {
		return true
	}
	if bytes.Count(o.above, quotes)%2 == 0 {
		return false
	}
	// Other long strings, such as SQL and prompts, follow an assignment or a call.
	opening := o.above[:bytes.LastIndex(o.above, quotes)]
	lead := string(bytes.TrimSpace(opening[bytes.LastIndexByte(opening, '\n')+1:]))
	return lead == "" || lead == "r" || strings.HasSuffix(lead, "doc")
}

// IsQuoted reports whether the name is the whole of a string.
func (o *Occurrence) IsQuoted() bool {
	return o.Before != "" && o.After != "" && strings.ContainsAny(o.After[:1], "\"'") && o.Before[len(o.Before)-1] == o.After[0]
}

// Opener returns the nearest line above that is indented less, which opens the block that the name is in.
func (o *Occurrence) Opener() string {
	const mostLines = 300
	indent := len(o.Before) - len(strings.TrimLeft(o.Before, " \t"))
	rest := o.above
	for range mostLines {
		if rest = bytes.TrimRight(rest, "\r\n"); len(rest) == 0 {
			break
		}
		line := rest[bytes.LastIndexByte(rest, '\n')+1:]
		rest = rest[:len(rest)-len(line)]
		// A brace on a line of its own belongs to the line above.
		if text := bytes.TrimSpace(line); len(text) > 1 && len(line)-len(bytes.TrimLeft(line, " \t")) < indent {
			return string(text[:min(len(text), reach)])
		}
	}
	return ""
}

// LineAbove returns the previous line.
func (o *Occurrence) LineAbove() string {
	rest := bytes.TrimRight(o.above[max(0, len(o.above)-reach):], "\r\n")
	return string(rest[bytes.LastIndexByte(rest, '\n')+1:])
}
