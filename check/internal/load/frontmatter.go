package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/internal/lazy"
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

// readFields reads YAML as Claude Code does: as it stands, and failing that with quotes added.
func readFields(text string) ([]Field, error) {
	fields, err := parseFields(text)
	if err != nil {
		return parseFields(requoted(text))
	}
	return fields, nil
}

// requoted is Claude Code's second try: one-line values that hold YAML's special characters get quotes, and leading tabs become spaces.
func requoted(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if rest := strings.TrimLeft(line, "\t"); rest != line {
			lines[i] = strings.Repeat("  ", len(line)-len(rest)) + rest
			continue
		}
		key, spaced, ok := cutKey(line)
		value := strings.TrimLeft(spaced, " \t")
		if !ok || value == spaced || value == "" || isQuoted(value) || isFlowList(value) {
			continue
		}
		if strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": ") || value[0] == ',' {
			lines[i] = key + ": " + Quote(value)
		}
	}
	return strings.Join(lines, "\n")
}

// Quote writes one line of text as a YAML string.
func Quote(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}

func isQuoted(value string) bool {
	return (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0]
}

func isFlowList(value string) bool {
	// The key makes the parser read to the end, where alone it would stop after `[a]` in `[a] [b]`.
	return value[0] == '[' && value[len(value)-1] == ']' && yaml.Unmarshal([]byte("key: "+value), new(yaml.Node)) == nil
}

var jsonEscape = lazy.Regexp(`\\[\\/]|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][[:xdigit:]]{3}`)

// tolerated rewrites what Claude Code's parser takes and ours does not: control characters, `\/` and escaped surrogate pairs.
func tolerated(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, text)
	return jsonEscape().ReplaceAllStringFunc(text, func(escape string) string {
		switch escape {
		case `\\`:
			return escape
		case `\/`:
			return "/"
		}
		high, _ := strconv.ParseInt(escape[2:6], 16, 32)
		low, _ := strconv.ParseInt(escape[8:], 16, 32)
		return string(utf16.DecodeRune(rune(high), rune(low)))
	})
}

// parseFields reads YAML that starts on line 2 of a file. It works on nodes, so aliases are never expanded and a key may repeat.
func parseFields(text string) ([]Field, error) {
	var root yaml.Node
	err := yaml.Unmarshal([]byte(text), &root)
	if err != nil {
		if milder := tolerated(text); milder != text {
			err = yaml.Unmarshal([]byte(milder), &root)
		}
	}
	if err != nil || len(root.Content) == 0 {
		return nil, err
	}
	mapping := root.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return nil, errors.New("it holds no `key: value` pairs")
	}
	if err := refusedByClaude(text, mapping); err != nil {
		return nil, err
	}
	var merged, fields []Field
	for pair := range slices.Chunk(mapping.Content, 2) {
		if from := pair[1].Alias; pair[0].Value != "<<" || from == nil || from.Kind != yaml.MappingNode {
			fields = append(fields, newField(pair[0], pair[1]))
		} else if merged == nil {
			for pair := range slices.Chunk(from.Content, 2) {
				merged = append(merged, newField(pair[0], pair[1]))
			}
		}
	}
	return append(merged, fields...), nil
}

// refusedByClaude finds what our parser takes and Claude Code's does not: a value that goes on without indentation, and `\'`.
func refusedByClaude(text string, mapping *yaml.Node) error {
	if mapping.Style == yaml.FlowStyle {
		return nil
	}
	var value *yaml.Node
	number, rest := 0, mapping.Content
	for line := range strings.Lines(text) {
		if number++; len(rest) > 0 && rest[0].Line <= number {
			value, rest = rest[1], rest[2:]
		} else if value != nil && value.Style&(yaml.FlowStyle|yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 && !strings.ContainsAny(line[:1], " \t\n#]}.\"'") {
			return fmt.Errorf("line %d: a value goes on in a line that is not indented", number)
		}
		if value != nil && value.Style == yaml.DoubleQuotedStyle && strings.Contains(strings.ReplaceAll(line, `\\`, ""), `\'`) {
			return fmt.Errorf("line %d: found unknown escape character", number)
		}
	}
	return nil
}

func newField(key, value *yaml.Node) Field {
	field := Field{Key: key.Value, Line: key.Line + 1, IsMap: value.Kind == yaml.MappingNode, IsList: value.Kind == yaml.SequenceNode}
	if key.Value == "hooks" {
		field.hooks = value
	}
	// Many aliases of a long list would each cost the whole of it.
	const longestAliased = 100
	if value.Alias != nil && len(value.Alias.Content) <= longestAliased {
		value = value.Alias
	}
	if value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
		field.Value, field.IsText = value.Value, value.Tag == "!!str" || value.Tag == "!!timestamp"
		if value.Style == 0 {
			field.Comment = value.LineComment
		}
	}
	for _, item := range value.Content {
		if value.Kind == yaml.SequenceNode && item.Kind == yaml.ScalarNode {
			field.List, field.ListLines = append(field.List, item.Value), append(field.ListLines, item.Line+1)
		}
	}
	return field
}

// locateFault returns the line of the file at which YAML fails, and the parser's words.
func locateFault(text string, err error) (line int, detail string) {
	// The parser often names the line before or after, so the first top-level entry that fails alone is looked for.
	lines := strings.SplitAfter(text, "\n")
	for start := 0; start < len(lines); {
		end := start + 1
		for end < len(lines) && (strings.TrimSpace(lines[end]) == "" || strings.IndexByte(" \t-#]}", lines[end][0]) >= 0) {
			end++
		}
		if _, err := readFields(strings.Join(lines[start:end], "")); err != nil && !strings.Contains(err.Error(), "unknown anchor") {
			_, value, isKey := cutKey(lines[start])
			if isKey && strings.HasPrefix(value, "\u00a0") || strings.HasPrefix(lines[start], "\u00a0") {
				return start + 2, "a no-break space stands where YAML needs a plain one"
			}
			if !isKey {
				return start + 2, "this line is neither `key: value` nor indented"
			}
			_, detail = splitFault(err)
			return start + 2, detail
		}
		start = end
	}
	line, detail = splitFault(err)
	return min(max(line, 1), len(lines)) + 1, detail
}

// plainWords replaces the parser's commonest complaints.
var plainWords = map[string]string{
	"mapping values are not allowed in this context":        "an unquoted value holds a colon",
	"found unexpected end of stream":                        "a quote is not closed",
	"found unknown escape character":                        "a backslash in double quotes starts no known escape",
	"did not find expected key":                             "text follows a closing quote, or the indentation is uneven",
	"did not find expected alphabetic or numeric character": "a value that starts with `*` or `&` needs quotes",
	"found character that cannot start any token":           "a value starts with a character that needs quotes",
	"it holds no `key: value` pairs":                        "a colon needs a space after it",
}

func splitFault(err error) (line int, detail string) {
	detail = strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(detail, "line "); ok {
		number, words, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		detail = words
	}
	return line, cmp.Or(plainWords[detail], detail)
}
