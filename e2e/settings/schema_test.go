//go:build e2e

package settings

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/claudemock"
)

type object = map[string]any

// schema is the part of JSON Schema that Claude Code uses, without any of its prose.
type schema struct {
	Type, Format, Pattern              string
	Const                              any
	Enum, Required                     []string
	Minimum, ExclusiveMinimum, Maximum *float64
	MinLength, MinItems                int
	Properties                         map[string]*schema
	Items, PropertyNames, Not          *schema
	AdditionalProperties               json.RawMessage
	AnyOf                              []*schema
}

// printedSchema returns the schema that Claude Code hands to the model for its /update-config skill.
func printedSchema(t *testing.T, server *claudemock.Server) *schema {
	server.Run(t, t.TempDir(), t.TempDir(), "/update-config add a hook")
	_, after, _ := strings.Cut(server.Requests()[0].Text, "Full Settings JSON Schema")
	_, text, found := strings.Cut(after, "```json")
	if !found {
		t.Fatal("/update-config no longer holds a schema")
	}
	root := new(schema)
	must(t, json.NewDecoder(strings.NewReader(text)).Decode(root))
	return root
}

// kinds are JSON's types, by the table's names.
var kinds = []string{"string", "number", "boolean", "list", "object", "null"}

// choices returns a union's alternatives under their types. A schema that says nothing has none.
func (s *schema) choices() map[string][]*schema {
	byKind := map[string][]*schema{}
	if s.Type != "" {
		byKind[strings.NewReplacer("array", "list", "integer", "number").Replace(s.Type)] = []*schema{s}
	}
	for _, choice := range s.AnyOf {
		for kind, below := range choice.choices() {
			byKind[kind] = append(byKind[kind], below...)
		}
	}
	return byKind
}

// members is the schema of an object's other keys, or nil.
func (s *schema) members() *schema {
	each := new(schema)
	if json.Unmarshal(s.AdditionalProperties, each) != nil || len(each.choices()) == 0 {
		return nil
	}
	return each
}

func (s *schema) words() []string {
	if word, ok := s.Const.(string); ok {
		return []string{word}
	}
	return s.Enum
}

// tagged returns the object that a union's objects have in common, which holds only the key that tells them apart. Without such a key it is nil.
func tagged(choices []*schema) *schema {
	for _, key := range choices[0].Required {
		tag := &schema{Type: "string"}
		for _, choice := range choices {
			if own := choice.Properties[key]; own != nil && own.Const != nil {
				tag.Enum = append(tag.Enum, own.words()...)
			}
		}
		if len(tag.Enum) == len(choices) {
			return &schema{Type: "object", Required: []string{key}, Properties: map[string]*schema{key: tag}}
		}
	}
	return nil
}

// sample returns a small value that fits. Any URL in it is the given one.
func (s *schema) sample(url string) any {
	switch {
	case len(s.AnyOf) > 0:
		return s.AnyOf[0].sample(url)
	case s.words() != nil:
		return s.words()[0]
	case s.Format == "uri":
		return url
	case s.Type == "object":
		members := object{}
		for _, key := range s.Required {
			if members[key] = s.Properties[key].sample(url); members[key] == "zz" {
				members[key] = "zz" + key // some must differ from each other
			}
		}
		return members
	case s.Type == "array" && s.MinItems > 0:
		return []any{s.Items.sample(url)}
	case s.Type == "array":
		return []any{}
	case s.Type == "boolean":
		return true
	case s.Minimum != nil:
		return max(*s.Minimum, 1)
	case s.Type == "number" || s.Type == "integer":
		return 1
	}
	return "zz"
}

// limit is a fact of the table that narrows a type, with a value that goes against it.
type limit struct {
	fact  string
	wrong any
}

func (s *schema) limits() (limits []limit) {
	// The schema bounds every whole number by what JavaScript can count.
	isBound := func(n *float64) bool { return n != nil && math.Abs(*n) < 1e15 }
	if words := s.words(); words != nil {
		limits = append(limits, limit{"words=" + strings.Join(words, "|"), "zz"})
	}
	if s.Pattern != "" {
		limits = append(limits, limit{"pattern=" + s.Pattern, "? ?"})
	}
	if s.Format == "uri" {
		limits = append(limits, limit{"url", "zz"})
	}
	if s.MinLength > 0 {
		limits = append(limits, limit{"filled", ""})
	}
	if s.MinItems > 0 {
		limits = append(limits, limit{"filled", []any{}})
	}
	if s.Type == "integer" {
		limits = append(limits, limit{"whole", json.Number(fmt.Sprintf("%v.5", s.sample("")))})
	}
	if isBound(s.Minimum) {
		limits = append(limits, limit{fmt.Sprint("min=", *s.Minimum), *s.Minimum - 1})
	}
	if isBound(s.ExclusiveMinimum) {
		limits = append(limits, limit{fmt.Sprint("above=", *s.ExclusiveMinimum), *s.ExclusiveMinimum})
	}
	if isBound(s.Maximum) {
		limits = append(limits, limit{fmt.Sprint("max=", *s.Maximum), *s.Maximum + 1})
	}
	return limits
}
