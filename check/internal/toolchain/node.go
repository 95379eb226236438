package toolchain

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

// node is a value of a JSON, TOML or YAML file. One of an unexpected shape is just empty, so a strange field loses no other.
type node struct{ value any }

// decode reads JSON or YAML, by the file's extension, and any other file as TOML.
func decode(file, text string) (root node, err error) {
	switch path.Ext(file) {
	case ".json", ".jsonc", ".json5":
		return decodeJSON(text)
	case ".yml", ".yaml":
		var document yaml.Node
		if err = yaml.Unmarshal([]byte(text), &document); err == nil && len(document.Content) > 0 {
			root.value = asWritten(document.Content[0])
		}
		return root, err
	}
	var table map[string]any
	err = toml.Unmarshal([]byte(text), &table)
	return node{table}, err
}

func decodeJSON(text string) (root node, err error) {
	if json.Unmarshal([]byte(text), &root.value) == nil {
		return root, nil
	}
	// Bun, Deno and Turborepo allow comments and trailing commas.
	strict, err := hujson.Standardize([]byte(text + "\n"))
	if err == nil {
		err = json.Unmarshal(strict, &root.value)
	}
	return root, err
}

// asWritten keeps scalars as text, since the version 3.10 is not the number 3.1.
func asWritten(n *yaml.Node) any {
	switch n.Kind {
	case yaml.MappingNode:
		table := map[string]any{}
		for i := 0; i+1 < len(n.Content); i += 2 {
			table[n.Content[i].Value] = asWritten(n.Content[i+1])
		}
		return table
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = asWritten(item)
		}
		return items
	case yaml.ScalarNode:
		return n.Value
	}
	return nil
}

func (n node) get(keys ...string) node {
	for _, key := range keys {
		table, _ := n.value.(map[string]any)
		n = node{table[key]}
	}
	return n
}

func (n node) text() string {
	switch value := n.value.(type) {
	case string:
		return value
	case int64:
		return fmt.Sprint(value)
	}
	return ""
}

// version reads both `name = "1"` and `name = { version = "1" }`.
func (n node) version() string { return cmp.Or(n.text(), n.get("version").text()) }

func (n node) members() iter.Seq2[string, node] { return membersOf(n) }

func membersOf(tables ...node) iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		for _, n := range tables {
			table, _ := n.value.(map[string]any)
			for key, value := range table {
				if !yield(key, node{value}) {
					return
				}
			}
		}
	}
}

func (n node) items() []node {
	values, _ := n.value.([]any)
	items := make([]node, len(values))
	for i, value := range values {
		items[i] = node{value}
	}
	return items
}

// texts returns a value that is one string or a list of them, as a list.
func (n node) texts() (all []string) {
	for _, item := range append(n.items(), n) {
		if text := item.text(); text != "" {
			all = append(all, text)
		}
	}
	return all
}

// addTables adds tables of names and versions.
func (l *list) addTables(role Role, tables ...node) {
	for name, wanted := range membersOf(tables...) {
		l.add(role, name, wanted.version())
	}
}

// element is a part of an XML file.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

// decodeXML returns the root of a file, and what the children of each element of some name hold.
func (l *list) decodeXML(text, holder string) (root *element, values properties) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is decoded already, whatever encoding its first line names.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	root, values = &element{}, properties{}
	l.err = decoder.Decode(root)
	root.walk(func(parent, child *element) {
		if parent.XMLName.Local == holder {
			values[child.XMLName.Local] = strings.TrimSpace(child.Text)
		}
	})
	return root, values
}

// field returns the attribute or the child of some name, or "".
func (e *element) field(name string) string {
	for _, attr := range e.Attrs {
		if strings.EqualFold(attr.Name.Local, name) {
			return attr.Value
		}
	}
	for i := range e.Children {
		if child := &e.Children[i]; child.XMLName.Local == name {
			return strings.TrimSpace(child.Text)
		}
	}
	return ""
}

// walk visits every element below this one.
func (e *element) walk(visit func(parent, child *element)) {
	for i := range e.Children {
		visit(e, &e.Children[i])
		e.Children[i].walk(visit)
	}
}

// properties holds the values that a build file names once and refers to as ${name} or $(name).
type properties map[string]string

func (p properties) expand(value string) string {
	if strings.HasPrefix(value, "$") {
		return p[strings.Trim(value, "${}()")]
	}
	return value
}
