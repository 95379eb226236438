package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/textfile"
)

// kind is a set of JSON's types.
type kind uint8

const (
	text kind = 1 << iota
	number
	boolean
	list
	object
	null
	// alias is a YAML alias. It is never expanded, and so fits anywhere.
	alias
)

func (k kind) String() string {
	var words []string
	for i, word := range []string{"a string", "a number", "true or false", "a list", "an object", "null"} {
		if k&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " or ")
}

// value is a node of JSON or YAML. Its methods take nil for one that is absent.
type value struct {
	// Literal holds a scalar's text. A list or an object has only its bounds.
	Literal
	kind kind
	// key is set on an object's member.
	key   *value
	items []*value
	// overridden is set on a member whose key comes again, since the last one wins.
	overridden bool
}

func newObject(members []*value) *value {
	seen := map[string]bool{}
	for _, member := range slices.Backward(members) {
		member.overridden, seen[member.key.Value] = seen[member.key.Value], true
	}
	return &value{kind: object, items: members}
}

func (v *value) is(k kind) bool { return v != nil && v.kind&k != 0 }

// members yields the members of an object that count.
func (v *value) members() iter.Seq2[string, *value] {
	return func(yield func(string, *value) bool) {
		if !v.is(object) {
			return
		}
		for _, member := range v.items {
			if !member.overridden && !yield(member.key.Value, member) {
				return
			}
		}
	}
}

func (v *value) get(key string) *value {
	for name, member := range v.members() {
		if name == key {
			return member
		}
	}
	return nil
}

// scalar returns the text of a string, number or boolean, and "" for anything else.
func (v *value) scalar() string {
	if !v.is(text | number | boolean) {
		return ""
	}
	return v.Value
}

// elements returns a list's items, or a lone value as the only one.
func (v *value) elements() []*value {
	switch {
	case v == nil:
		return nil
	case v.kind == list:
		return v.items
	}
	return []*value{v}
}

// texts returns the strings among the elements.
func (v *value) texts() (literals []Literal) {
	for _, element := range v.elements() {
		if element.is(text) {
			literals = append(literals, element.Literal)
		}
	}
	return literals
}

func (v *value) isEmpty() bool { return v == nil || v.is(null) || v.Value == "" && len(v.items) == 0 }

// label is the place at which a fault of the value is shown: its key, where it has one.
func (v *value) label() *value {
	return cmp.Or(v.key, v)
}

// becomes is the fix that rewrites a value, inside its quotes.
func (v *value) becomes(written string) []Literal { return []Literal{{written, v.Start, v.End}} }

// parseJSON returns a fault for what is not strict JSON, and a value too if only comments and trailing commas are wrong.
func parseJSON(source string) (*value, *Fault) {
	// A line comment needs its line end.
	parsed, err := hujson.Parse([]byte(source + "\n"))
	if err != nil {
		return nil, syntaxFault(source, err)
	}
	root := fromJSON(parsed)
	if json.Valid([]byte(source)) {
		return root, nil
	}
	parsed.Standardize()
	return root, extrasFault(source, parsed.Pack())
}

func fromJSON(parsed hujson.Value) *value {
	v := &value{}
	switch node := parsed.Value.(type) {
	case *hujson.Object:
		members := make([]*value, len(node.Members))
		for i, member := range node.Members {
			members[i] = fromJSON(member.Value)
			members[i].key = fromJSON(member.Name)
		}
		v = newObject(members)
	case *hujson.Array:
		v.kind = list
		for _, element := range node.Elements {
			v.items = append(v.items, fromJSON(element))
		}
	case hujson.Literal:
		v.kind, v.Value = literalKinds[node.Kind()], node.String()
	}
	if v.Start, v.End = parsed.StartOffset, parsed.EndOffset; v.kind == text {
		v.Start, v.End = v.Start+1, v.End-1
	}
	return v
}

var literalKinds = map[hujson.Kind]kind{'"': text, '0': number, 't': boolean, 'f': boolean, 'n': null}

func notJSON(offset int, why string) *Fault {
	return &Fault{Start: offset, End: offset, Subject: "json", Cause: "it is not JSON, since " + why, Advice: "write strict JSON, without comments or trailing commas"}
}

func syntaxFault(source string, err error) *Fault {
	place, words, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	line, column := 1, 1
	_, _ = fmt.Sscanf(place, "line %d, column %d", &line, &column) // without a place the fault is on line 1
	lines := textfile.New(source)
	offset := min(lines.LineStart(min(line, max(lines.LineCount(), 1)))+column-1, len(source))
	fault := notJSON(offset, plainSyntaxError(cmp.Or(words, place), source[offset:]))
	fault.Advice = "correct the syntax here"
	return fault
}

// plainSyntaxError rewords the parser's complaint, which may quote a secret. rest is the source from the fault on.
func plainSyntaxError(words, rest string) string {
	switch {
	case vocab.StartsWith(rest, "<<<<<<<"):
		return "it holds the markers of a merge conflict"
	case vocab.StartsWith(rest, "\u00a0"):
		return "a no-break space stands where JSON needs a plain one"
	case vocab.StartsWith(rest, "'", "“", "”", "‘"):
		return "a string needs straight double quotes"
	case vocab.StartsWith(rest, "```"):
		return "it has a code fence around it"
	case vocab.StartsWith(rest, "#"):
		return "it has a comment"
	case strings.Contains(words, "EOF"):
		return "it ends before its value is complete"
	case strings.Contains(words, "invalid literal") && vocab.StartsWith(rest, `"`):
		return "a string holds a line break, a tab or a lone backslash"
	case strings.Contains(words, "after top-level value"):
		return "text follows the closing bracket"
	case strings.Contains(words, "after object name"):
		return "a colon is missing"
	case strings.Contains(words, "after object value"), strings.Contains(words, "after array value"):
		return "a comma or a bracket is missing"
	}
	return "a value is missing or lacks its quotes"
}

// extrasFault finds the comments and trailing commas of a source, which are blanks in its standard form.
func extrasFault(source string, standard []byte) *Fault {
	var commas []Literal
	for offset := range min(len(source), len(standard)) {
		switch source[offset] {
		case standard[offset]:
		case ',':
			commas = append(commas, Literal{Start: offset, End: offset + 1})
		default:
			return notJSON(offset, "it has a comment")
		}
	}
	if len(commas) == 0 {
		return notJSON(0, "it nests too deeply")
	}
	fault := notJSON(commas[0].Start, "it has a trailing comma")
	fault.End, fault.Fix, fault.Sure = commas[0].End, commas, true
	return fault
}

// ParseFrontmatterHooks reads the `hooks` of a skill or subagent. The node's lines count from line 2 of the file.
func ParseFrontmatterHooks(kind Kind, file *textfile.Text, hooks *yaml.Node) *File {
	r := &reader{File: &File{Kind: kind}, source: file.Source}
	r.hooks(fromYAML(file, hooks))
	// YAML has too many ways to write a value for an edit of its text to be safe.
	for i := range r.Faults {
		r.Faults[i].Fix, r.Faults[i].Sure = nil, false
	}
	return r.withinLimits()
}

var scalarKinds = map[string]kind{"!!int": number, "!!float": number, "!!bool": boolean, "!!null": null}

func fromYAML(file *textfile.Text, node *yaml.Node) *value {
	v := &value{kind: alias}
	switch node.Kind {
	case yaml.MappingNode:
		var members []*value
		for pair := range slices.Chunk(node.Content, 2) {
			member := fromYAML(file, pair[1])
			member.key = fromYAML(file, pair[0])
			members = append(members, member)
		}
		if v = newObject(members); v.get("<<") != nil {
			v = &value{kind: alias}
		}
	case yaml.SequenceNode:
		v.kind = list
		for _, item := range node.Content {
			v.items = append(v.items, fromYAML(file, item))
		}
	case yaml.ScalarNode:
		v.kind, v.Value = max(scalarKinds[node.Tag], text), node.Value
	}
	v.Start, v.End = locate(file, node)
	return v
}

// locate bounds a scalar's text where it is written without escapes, and else the lines that the node starts with.
func locate(file *textfile.Text, node *yaml.Node) (start, end int) {
	first := min(node.Line+1, file.LineCount())
	last := min(first+strings.Count(node.Value, "\n"), file.LineCount())
	end = file.LineStart(last) + len(file.Line(last))
	start = min(file.LineStart(first)+max(node.Column-1, 0), end)
	if offset := strings.Index(file.Source[start:end], node.Value); offset >= 0 && node.Value != "" {
		return start + offset, start + offset + len(node.Value)
	}
	return start, end
}
