package load

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

const fence = "---"

// Frontmatter is a file's leading YAML, as Claude Code reads it.
type Frontmatter struct {
	// End is the offset at which the body starts, 0 without frontmatter.
	End    int
	Fields []Field
	// Fault says why Claude Code reads no fields, or too few. FaultLine is where, and Detail the YAML parser's words.
	Fault     FrontFault
	FaultLine int
	Detail    string
}

// FrontFault is a way in which frontmatter fails.
type FrontFault uint8

// The faults of frontmatter.
const (
	FrontSound FrontFault = iota
	FrontInvalid
	FrontUnclosed
	// FrontDisplaced has blank lines or a comment above it.
	FrontDisplaced
	// FrontClosedEarly ends at a `---` inside a value. The fields before it are read.
	FrontClosedEarly
)

// Field is one top-level key of frontmatter.
type Field struct {
	Key  string
	Line int
	// Value is a scalar's text; List holds a sequence's.
	Value string
	List  []string
	// ListLines holds the line of each item of List.
	ListLines []int
	// IsText is set where Value is a string, rather than a number, a boolean or nothing.
	IsText        bool
	IsMap, IsList bool
	// Comment is what followed ` #` on the line of an unquoted value, and so is no part of it.
	Comment string

	// hooks is the value of the key of that name.
	hooks *yaml.Node
}

// Get returns the field with a key, or the zero Field.
func (f Frontmatter) Get(key string) Field {
	for i := len(f.Fields) - 1; i >= 0; i-- {
		if f.Fields[i].Key == key {
			return f.Fields[i]
		}
	}
	return Field{}
}

// parseFrontmatter reads leading YAML as Claude Code does: the next `---` closes it, wherever that stands.
// It also names the limit that kept the YAML from being parsed, if one did.
func parseFrontmatter(source string) (front Frontmatter, limit string) {
	first, rest, ok := strings.Cut(source, "\n")
	if !ok || strings.TrimRight(first, " \t") != fence {
		return displacedFrontmatter(source), ""
	}
	text, after, closed := strings.Cut(rest, fence)
	if !closed {
		if startsWithKey(strings.TrimLeft(rest, "\n")) {
			return Frontmatter{Fault: FrontUnclosed, FaultLine: 1}, ""
		}
		return Frontmatter{}, ""
	}
	front.End = len(source) - len(after)
	if tail, _, _ := strings.Cut(after, "\n"); strings.TrimSpace(tail) == "" {
		front.End = min(front.End+len(tail)+1, len(source))
	}
	if len(text) > maxFrontmatter || strings.Count(text, "\n") > maxFrontLines {
		return front, fmt.Sprintf("its frontmatter is larger than %d KiB or %d lines", maxFrontmatter>>10, maxFrontLines)
	}
	fields, err := readFields(text)
	front.Fields = fields
	closedEarly := text != "" && !strings.HasSuffix(text, "\n")
	if whole, _, ok := strings.Cut(rest, "\n"+fence); closedEarly && err != nil && ok && len(whole) <= maxFrontmatter {
		_, wholeErr := readFields(whole)
		closedEarly = wholeErr == nil
	}
	switch {
	case closedEarly:
		front.Fault, front.FaultLine = FrontClosedEarly, strings.Count(text, "\n")+2
	case err != nil:
		front.Fault = FrontInvalid
		front.FaultLine, front.Detail = locateFault(text, err)
	}
	return front, ""
}

// displacedFrontmatter recognises frontmatter below blank lines or comments.
func displacedFrontmatter(source string) Frontmatter {
	rest := strings.TrimLeft(source, " \t\n")
	for strings.HasPrefix(rest, "<!--") {
		_, rest, _ = strings.Cut(rest, "-->")
		rest = strings.TrimLeft(rest, " \t\n")
	}
	if body, ok := strings.CutPrefix(rest, fence+"\n"); ok && startsWithKey(body) && strings.Contains(body, "\n"+fence) {
		return Frontmatter{Fault: FrontDisplaced, FaultLine: strings.Count(source[:len(source)-len(rest)], "\n") + 1}
	}
	return Frontmatter{}
}

// cutKey splits a line that starts with a key of letters, hyphens and underscores.
func cutKey(line string) (key, value string, ok bool) {
	value = strings.TrimLeft(line, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-")
	key = line[:len(line)-len(value)]
	value, ok = strings.CutPrefix(value, ":")
	return key, value, ok && key != ""
}

func startsWithKey(text string) bool {
	_, _, ok := cutKey(text)
	return ok
}
