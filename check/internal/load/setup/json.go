package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/textfile"
)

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
