package config

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Literal returns the glob that matches only one path.
func Literal(path string) string {
	var glob strings.Builder
	for _, r := range path {
		if strings.ContainsRune(`*?[]{}\`, r) {
			glob.WriteByte('\\')
		}
		glob.WriteRune(r)
	}
	// Without a slash, backslashes would be read as Windows separators.
	if strings.HasPrefix(path, "!") || glob.Len() > len(path) && !strings.Contains(path, "/") {
		return "./" + glob.String()
	}
	return glob.String()
}

// Pairs returns the keys and values of an entry that names one file.
func (i Ignore) Pairs() [][2]string {
	pairs := [][2]string{{"rule", i.Rule}, {"file", i.File[0]}, {"ref", i.Ref}, {"quote", i.Quote}, {"reason", i.Reason}}
	return slices.DeleteFunc(pairs, func(pair [2]string) bool { return pair[1] == "" })
}

// AddIgnore returns a valid configuration with one more entry under `ignore`.
func AddIgnore(raw []byte, entry Ignore) ([]byte, error) {
	d, err := readDocument(raw)
	if err != nil {
		return nil, err
	}
	item := &yaml.Node{Kind: yaml.MappingNode}
	for _, pair := range entry.Pairs() {
		item.Content = append(item.Content, textNode(pair[0]), textNode(pair[1]))
	}
	lines, err := encode(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{item}})
	if err != nil {
		return nil, err
	}
	insertion := d.insertion(lines)
	d.list.Content = append(d.list.Content, item)
	return d.save(insertion)
}

// RemoveIgnores returns a valid configuration without the entries at the ascending indexes. Comments on lines of their own stay.
func RemoveIgnores(raw []byte, indexes []int) ([]byte, error) {
	d, err := readDocument(raw)
	if err != nil {
		return nil, err
	}
	var edits []finding.Edit
	for _, i := range slices.Backward(indexes) {
		for line := d.dashLine(d.list.Content[i]); line <= d.lastLine(d.list.Content[i]); line++ {
			if !isComment(d.text.Line(line)) {
				edits = append(edits, d.removal(line))
			}
		}
		d.list.Content = slices.Delete(d.list.Content, i, i+1)
	}
	if len(d.list.Content) == 0 {
		at := slices.Index(d.top.Content, d.key)
		d.top.Content = slices.Delete(d.top.Content, at, at+2)
		if !strings.Contains(d.text.Line(d.key.Line), "#") {
			edits = append(edits, d.removal(d.key.Line))
		}
	}
	return d.save(edits...)
}

// document is a configuration as text and as nodes. The nodes say what it should mean after an edit of the text.
type document struct {
	raw  []byte
	text *textfile.Text
	// key is `ignore` and list its value. They are on line 0 if the text lacks them.
	root, top, key, list *yaml.Node
}

func readDocument(raw []byte) (*document, error) {
	d := &document{raw: raw, text: textfile.Decode(raw), root: &yaml.Node{}}
	// The library panics on writing a comment that is not UTF-8.
	source := textfile.Valid(d.text.Source)
	if err := yaml.Unmarshal([]byte(expandIndent(source)), d.root); err != nil {
		return nil, err
	}
	if len(d.root.Content) == 0 || d.root.Content[0].Kind != yaml.MappingNode {
		// A file without settings holds at most a null and comments.
		comments := slices.DeleteFunc(strings.Split(source, "\n"), func(line string) bool { return !isComment(line) })
		d.root = &yaml.Node{Kind: yaml.DocumentNode, HeadComment: strings.Join(comments, "\n"), Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	d.top = d.root.Content[0]
	at := 0
	for at < len(d.top.Content) && d.top.Content[at].Value != "ignore" {
		at += 2
	}
	if at == len(d.top.Content) {
		d.top.Content = append(d.top.Content, textNode("ignore"), &yaml.Node{Kind: yaml.SequenceNode})
	}
	if d.key, d.list = d.top.Content[at], d.top.Content[at+1]; d.list.Kind != yaml.SequenceNode {
		lone := d.list
		if d.list = (&yaml.Node{Kind: yaml.SequenceNode}); !isNull(lone) {
			d.list.Content = []*yaml.Node{lone}
		} else if lone.LineComment != "" {
			d.key.LineComment = lone.LineComment
		}
		d.top.Content[at+1] = d.list
	}
	return d, nil
}

// insertion is the edit that puts the lines of a list item after the last one.
func (d *document) insertion(item string) finding.Edit {
	indent := "  "
	if len(d.list.Content) > 0 {
		first := d.text.Line(d.dashLine(d.list.Content[0]))
		indent = first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	}
	item = indent + strings.ReplaceAll(strings.TrimSuffix(item, "\n"), "\n", "\n"+indent) + "\n"
	switch line := d.text.Line(d.key.Line); {
	case d.key.Line == 0:
		return finding.Edit{Op: finding.Append, New: "ignore:\n" + item}
	case len(d.list.Content) == 0:
		d.list.Style = 0
		return finding.Edit{Op: finding.Replace, Line: d.key.Line, Old: line + "\n", New: strings.Replace(line, " []", "", 1) + "\n" + item}
	}
	return finding.Edit{Op: finding.Replace, Line: d.lastLine(d.list.Content[len(d.list.Content)-1]) + 1, New: item}
}

func (d *document) removal(line int) finding.Edit {
	return finding.Edit{Op: finding.Replace, Line: line, Old: d.text.Line(line) + "\n"}
}

// dashLine is where an item starts, which is above its first key if the dash stands alone.
func (d *document) dashLine(item *yaml.Node) int {
	if strings.TrimSpace(d.text.Line(item.Line-1)) == "-" {
		return item.Line - 1
	}
	return item.Line
}

// lastLine is where an item ends: before the next line of content that is indented no deeper than its dash.
func (d *document) lastLine(item *yaml.Node) int {
	depth := func(line int) int {
		text := expandIndent(d.text.Line(line))
		return len(text) - len(strings.TrimLeft(text, " "))
	}
	last, dash := item.Line, depth(d.dashLine(item))
	for line := last + 1; line <= d.text.LineCount(); line++ {
		if text := d.text.Line(line); strings.TrimSpace(text) == "" || isComment(text) {
			continue
		}
		if depth(line) <= dash {
			break
		}
		last = line
	}
	return last
}

// save makes the edits if the text then means what the nodes do. For rarer layouts it writes the nodes out, with their comments.
func (d *document) save(edits ...finding.Edit) ([]byte, error) {
	encoded, err := encode(d.root)
	if err != nil {
		return nil, err
	}
	want, err := meaning(encoded)
	if err != nil {
		return nil, errors.New("other settings refer to that entry by a YAML anchor; edit the configuration by hand")
	}
	isRight := func(edited []byte) bool {
		got, err := meaning(textfile.Source(edited))
		return err == nil && reflect.DeepEqual(got, want)
	}
	if edited, err := edit.Apply(d.raw, edits); err == nil && isRight(edited) {
		return edited, nil
	}
	if comment := d.commentMissingFrom(encoded, edits); comment != "" {
		return nil, errors.New("the edit would lose the comment `" + comment + "`; edit the configuration by hand")
	}
	edited, err := edit.Apply(d.raw, []finding.Edit{{Op: finding.Replace, Line: 1, Old: d.text.Source, New: encoded}})
	if err != nil || !isRight(edited) || !utf8.ValidString(d.text.Source) {
		return nil, errors.New("the file's encoding cannot hold the edit; edit the configuration by hand")
	}
	return edited, nil
}

var lineComment = lazy.Regexp(`(?:^|[\s\[{,])(#.*)`)

// commentMissingFrom finds a comment that the library dropped, as it does one after a bracket. Those on removed lines may go.
func (d *document) commentMissingFrom(encoded string, edits []finding.Edit) string {
	for line := 1; line <= d.text.LineCount(); line++ {
		match := lineComment().FindStringSubmatch(d.text.Line(line))
		if match == nil || slices.Contains(edits, d.removal(line)) {
			continue
		}
		if comment := strings.TrimSpace(match[1]); !strings.Contains(encoded, comment) {
			return comment
		}
	}
	return ""
}

func meaning(source string) (map[string]any, error) {
	var settings map[string]any
	err := yaml.Unmarshal([]byte(expandIndent(textfile.Valid(source))), &settings)
	if settings["ignore"] == nil {
		delete(settings, "ignore")
	}
	if len(settings) == 0 {
		return nil, err
	}
	return settings, err
}

func encode(node *yaml.Node) (string, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return out.String(), err
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }
