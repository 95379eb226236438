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

// Occurrence is a text at an offset of a file. It is valid as long as the file's content is.
type Occurrence struct {
	File, Text string

	content []byte
	start   int
}

// Occurrences yields each whole occurrence of one name in a file's text, outside comments.
func Occurrences(file, text, name string) iter.Seq[Occurrence] {
	return func(yield func(Occurrence) bool) {
		var content []byte
		for offset := range Offsets(text, name) {
			if content == nil {
				content = []byte(text)
			}
			if o := (Occurrence{file, name, content, offset}); !o.InComment() && !yield(o) {
				return
			}
		}
	}
}

// Find returns the offset at which a file's text first has a name in a role, or in a surer one. Else it returns -1.
func Find(file, text, name string, least Role) int {
	for o := range Occurrences(file, text, name) {
		if o.Role() >= least {
			return o.start
		}
	}
	return -1
}

// Lead is the text shortly before, from earlier lines too.
func (o Occurrence) Lead() string { return string(o.content[max(0, o.start-reach):o.start]) }

// Before is the start of the line.
func (o Occurrence) Before() string {
	lead := o.content[max(0, o.start-reach):o.start]
	return string(lead[bytes.LastIndexByte(lead, '\n')+1:])
}

// After is the rest of the line.
func (o Occurrence) After() string {
	rest := o.content[o.start+len(o.Text):]
	rest, _, _ = bytes.Cut(rest[:min(len(rest), reach)], []byte("\n"))
	return string(bytes.TrimRight(rest, "\r "))
}

// Neighbours returns the bytes on each side, with a line break for the ends of the file.
func (o Occurrence) Neighbours() (before, after byte) {
	before, after = '\n', '\n'
	if o.start > 0 {
		before = o.content[o.start-1]
	}
	if end := o.start + len(o.Text); end < len(o.content) {
		after = o.content[end]
	}
	return before, after
}

// IsWhole reports whether the text is no part of a longer word.
func (o Occurrence) IsWhole() bool {
	before, after := o.Neighbours()
	runsIn := vocab.IsWordByte(before) && vocab.IsWordByte(o.Text[0])
	runsOn := vocab.IsWordByte(after) && vocab.IsWordByte(o.Text[len(o.Text)-1])
	return !runsIn && !runsOn
}

// OpensString reports whether a quotation mark stands right before the text.
func (o Occurrence) OpensString() bool {
	before, _ := o.Neighbours()
	return before == '"' || before == '\'' || before == '`'
}

// IsQuoted reports whether the text is the whole of a string.
func (o Occurrence) IsQuoted() bool {
	before, after := o.Neighbours()
	return o.OpensString() && before == after
}

// Role is what a line does with a name. The later roles show more surely that the name is the project's own.
type Role uint8

// The roles.
const (
	// Absent stands for no occurrence.
	Absent Role = iota
	// Used may be of a library's name.
	Used
	// Set is a whole string, or a key, field or variable that starts its line.
	Set
	// Declared is a function, type or constant, or a variable that is read from the environment.
	Declared
)

const (
	declaringWords vocab.Words = " func function function* def fn fun class struct enum interface trait type module object record protocol typealias" +
		" defp defmodule defmacro defn defun classdef macro_rules! #define message model sub "
	// bindingWords declare a name that is of use elsewhere only on a line that is not indented.
	bindingWords vocab.Words = " const let var val static "
	modifiers    vocab.Words = " export pub pub(crate) public private protected internal static "
)

// Role classifies a whole occurrence.
func (o Occurrence) Role() Role {
	before, after := o.Before(), o.After()
	words := strings.Fields(strings.TrimLeft(before, "("))
	isAssigned := strings.HasPrefix(strings.TrimLeft(after, " ?"), "=") || strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "::")
	switch {
	case vocab.IsSource(o.File) && o.isDeclared(before, after, words):
		return Declared
	case o.IsQuoted(), isAssigned && strings.Trim(before, " \t-#") == "":
		return Set
	case isAssigned && len(words) > 0 && modifiers.Has(words[0]) && !strings.ContainsAny(before, "=({"):
		return Set
	}
	return Used
}

func (o Occurrence) isDeclared(before, after string, words []string) bool {
	if len(words) == 0 {
		// An indented name may be a local one, or a framework's.
		return strings.HasPrefix(after, " = ") && (before == "" || IsShouted(o.Text)) || before == "" && strings.HasPrefix(after, "() {")
	}
	first, last := words[0], words[len(words)-1]
	isCall := strings.HasPrefix(after, "(")
	switch {
	case IsShouted(o.Text) && strings.Contains(strings.ToLower(last), "env"):
		return true
	case strings.ContainsAny(before, "\"'`={"), first == "import", slices.Contains(words, "override"):
		return false
	case isCall && declaringWords.Has(first):
		// The name may follow its receiver.
		return !strings.Contains(before, ":")
	case strings.ContainsAny(strings.TrimPrefix(strings.Join(words, " "), "pub(crate)"), "(,"):
		return false
	case declaringWords.Has(last):
		// An import may list `type Name,` on a line of its own.
		return !strings.HasPrefix(after, ",") && strings.HasSuffix(before, " ")
	case bindingWords.Has(last):
		return before[0] > ' ' || modifiers.Has(first)
	}
	return isCall && modifiers.Has(first)
}
