package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// shape is what Claude Code accepts in one place. Keys that it does not list are free.
type shape struct {
	kinds kind
	oneOf []string
	// accepts narrows a number, and wanted says how.
	accepts func(float64) bool
	wanted  string
	// each holds for the items of a list and the members of an object.
	each     *shape
	fields   fields
	required []string
}

type fields map[string]shape

var (
	aString   = shape{kinds: text}
	aNumber   = shape{kinds: number}
	aBoolean  = shape{kinds: boolean}
	aList     = shape{kinds: list}
	anObject  = shape{kinds: object}
	aPositive = shape{kinds: number, accepts: func(n float64) bool { return n > 0 }, wanted: "a number above 0"}
	aCount    = shape{kinds: number, accepts: func(n float64) bool { return n >= 1 && n == float64(int64(n)) }, wanted: "a whole number above 0"}
	aStrings  = shape{kinds: list, each: &aString}
)

func oneOf(words ...string) shape { return shape{kinds: text, oneOf: words} }

func mapOf(each shape) shape { return shape{kinds: object, each: &each} }

func objectOf(f fields, required ...string) shape {
	return shape{kinds: object, fields: f, required: required}
}

// misfits returns the ways in which a value departs from a shape. name is the value's key, with those above it.
func (r *reader) misfits(v *value, s shape, name string) (faults []Fault) {
	switch {
	case v == nil || v.kind == alias:
		return nil
	case !v.is(s.kinds):
		return []Fault{r.wrongKind(v, s, name)}
	case s.oneOf != nil && !slices.Contains(s.oneOf, v.Value):
		return []Fault{wrongWord(v, s.oneOf, name)}
	case s.accepts != nil:
		if n, err := strconv.ParseFloat(v.Value, 64); err == nil && !s.accepts(n) {
			return []Fault{at(v, Fault{Subject: name, Cause: fmt.Sprintf("`%s` must be %s", name, s.wanted), Advice: "change it, or remove the key"})}
		}
	}
	below := func(key string) string { return strings.TrimPrefix(name+"."+key, ".") }
	for _, key := range s.required {
		if v.get(key) == nil {
			faults = append(faults, at(v.label(), Fault{Subject: below(key), Cause: fmt.Sprintf("`%s` is missing", below(key)), Advice: "add it"}))
		}
	}
	for key, member := range v.members() {
		if field, known := s.fields[key]; known {
			faults = append(faults, r.misfits(member, field, below(key))...)
		} else if s.each != nil {
			faults = append(faults, r.misfits(member, *s.each, below(key))...)
		}
	}
	if v.kind == list && s.each != nil {
		for _, item := range v.items {
			faults = append(faults, r.misfits(item, *s.each, name+"[]")...)
		}
	}
	return faults
}

func (r *reader) wrongKind(v *value, s shape, name string) Fault {
	wanted := s.kinds &^ null
	f := at(v, Fault{Subject: name, Cause: fmt.Sprintf("`%s` must be %s, not %s", name, wanted, v.kind), Advice: "write " + wanted.String()})
	if s.oneOf != nil {
		f.Advice = "write one of " + quoted(s.oneOf)
	}
	// An edit would carry the value into reports.
	if strings.HasPrefix(name, "env") || strings.HasPrefix(name, "headers") {
		return f
	}
	switch {
	case v.kind == null:
		f.Advice = "remove the key"
	case v.kind == text && s.kinds&unquotedKind(v.Value) != 0:
		f.Advice, f.Fix, f.Sure = "remove the quotes", []Literal{{v.Value, v.Start - 1, v.End + 1}}, true
	case v.kind == number && s.kinds == text && s.oneOf == nil:
		f.Advice, f.Fix = "put it in quotes", v.becomes(`"`+v.Value+`"`)
	case v.kind == text && wanted == list && !strings.ContainsAny(v.Value, ", "):
		f.Fix = []Literal{{`["` + r.source[v.Start:v.End] + `"]`, v.Start - 1, v.End + 1}}
	}
	return f
}

// unquotedKind returns what a string would be without its quotes, if that is a number or a boolean.
func unquotedKind(written string) kind {
	if written == "true" || written == "false" {
		return boolean
	}
	if n, err := strconv.ParseFloat(written, 64); err == nil && n >= 0 && n < 1e15 && strconv.FormatFloat(n, 'f', -1, 64) == written {
		return number
	}
	return 0
}

func wrongWord(v *value, words []string, name string) Fault {
	f := at(v, Fault{Subject: name, Cause: fmt.Sprintf("`%s` cannot be `%s`", name, cmp.Or(v.Value, `""`)), Advice: "write one of " + quoted(words)})
	if len(words) == 1 {
		f.Advice = "write " + quoted(words)
	}
	if word := meant(v.Value, words); word != "" {
		f.Advice, f.Fix = "write `"+word+"`", v.becomes(word)
	}
	return f
}

func quoted(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }
