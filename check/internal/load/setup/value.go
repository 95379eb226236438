package setup

import (
	"iter"
	"slices"
	"strings"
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
	if v.key != nil {
		return v.key
	}
	return v
}

// becomes is the fix that rewrites a value, inside its quotes.
func (v *value) becomes(written string) []Literal { return []Literal{{written, v.Start, v.End}} }
