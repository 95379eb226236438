package toolchain

import (
	"encoding/xml"
	"io"
	"strings"
)

// element is a part of an XML file.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

func decodeXML(text string) (root element, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is decoded already, whatever encoding its first line names.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	err = decoder.Decode(&root)
	return root, err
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

// propertiesIn collects the children of each element of some name.
func propertiesIn(root *element, holder string) properties {
	found := properties{}
	root.walk(func(parent, child *element) {
		if parent.XMLName.Local == holder {
			found[child.XMLName.Local] = strings.TrimSpace(child.Text)
		}
	})
	return found
}

func (p properties) expand(value string) string {
	if strings.HasPrefix(value, "$") {
		return p[strings.Trim(value, "${}()")]
	}
	return value
}
