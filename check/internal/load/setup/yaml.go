package setup

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/internal/textfile"
)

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
