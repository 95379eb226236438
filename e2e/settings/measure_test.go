//go:build e2e

package settings

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/claudemock"
)

// outcome is what Claude Code makes of a wrong value.
type outcome uint8

const (
	voids outcome = iota
	// dropped leaves the rest of the file in force, and taken has an effect all the same.
	dropped
	taken
)

// measurer tries wrong values on one session, which reads the settings anew each time that it is asked for them.
type measurer struct {
	t         *testing.T
	session   *claudemock.Session
	file, url string
	// inForce holds what took effect of each file that was tried, which is "" for a void one.
	inForce map[string]string
	rows    []string
}

func newMeasurer(t *testing.T, server *claudemock.Server) *measurer {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, ".claude"), 0o755))
	return &measurer{t: t, session: server.Start(t, dir, t.TempDir()), file: filepath.Join(dir, ".claude/settings.json"), url: server.URL, inForce: map[string]string{}}
}

// witness is an unknown key, which Claude Code keeps exactly if it keeps the file.
const witness = "witness"

func (m *measurer) try(settings any) string {
	text := encode(m.t, with(settings, witness, 1))
	if kept, ok := m.inForce[text]; ok {
		return kept
	}
	must(m.t, os.WriteFile(m.file, []byte(text), 0o644))
	var answer struct{ Effective object }
	m.session.Ask("get_settings", &answer)
	if m.inForce[text] = ""; answer.Effective[witness] != nil {
		m.inForce[text] = encode(m.t, answer.Effective)
	}
	return m.inForce[text]
}

// place is a key or an item in the settings.
type place struct {
	name     string
	required bool
	// holding returns the smallest settings that have a value there, or with absent that have none.
	holding func(value any) any
}

type absent struct{}

// with returns a copy of an object in which one key is set, or absent.
func with(v any, key string, value any) object {
	members := maps.Clone(v.(object))
	if members[key] = value; value == (absent{}) {
		delete(members, key)
	}
	return members
}

func (p place) member(around any, name, key string) place {
	return place{name: p.name + "." + name, holding: func(value any) any { return p.holding(with(around, key, value)) }}
}

func (p place) item() place {
	return place{name: p.name + ".[]", holding: func(value any) any {
		if value == (absent{}) {
			return p.holding([]any{})
		}
		return p.holding([]any{value})
	}}
}

// outcomeOf returns the mildest outcome of some values, since only what always voids a file may be said to.
func (m *measurer) outcomeOf(p place, values ...any) outcome {
	mildest := voids
	for _, value := range values {
		switch kept := m.try(p.holding(value)); {
		case kept == "":
		case len(kept) > len(m.try(p.holding(absent{}))):
			return taken
		default:
			mildest = dropped
		}
	}
	return mildest
}

// wrongValues stand for their types.
var wrongValues = map[string][]any{
	"string": {"zz"}, "number": {7}, "boolean": {true, false}, "list": {[]any{"zz"}}, "object": {object{"zz": "zz"}}, "null": {nil},
}

// unlistedWords are tried wherever the schema lists words, since Claude Code takes some that it does not print.
var unlistedWords = []string{"manual"}

// row is a line of the table in the making.
type row struct {
	types, facts, tolerated []string
	canVoid                 bool
}

// note records the outcome of one sort of wrong value, and reports whether it is wrong at all.
func (r *row) note(sort string, o outcome) bool {
	if r.canVoid = r.canVoid || o == voids; o == dropped {
		r.tolerated = append(r.tolerated, sort)
	}
	return o != taken
}

func (r *row) String() string {
	words := append([]string{strings.Join(r.types, "|")}, r.facts...)
	if len(r.types) == len(kinds) {
		words[0] = "any"
	}
	switch {
	case r.tolerated == nil:
	case r.canVoid:
		words = append(words, "tolerates="+strings.Join(r.tolerated, "|"))
	default:
		words = append(words, "tolerates=all")
	}
	return strings.Join(words, " ")
}

// measure adds the row of a place, and those of the places below it.
func (m *measurer) measure(p place, s *schema) {
	choices, r := s.choices(), new(row)
	for _, kind := range kinds {
		if choices[kind] != nil || len(choices) == 0 || !r.note(kind, m.outcomeOfKind(p, s, kind)) {
			r.types = append(r.types, kind)
		}
	}
	if p.required && m.try(p.holding(absent{})) != m.try(p.holding(s.sample(m.url))) {
		r.facts = append(r.facts, "required")
		r.note("required", min(m.outcomeOf(p, absent{}), dropped))
	}
	// Where a union has several alternatives of one type, a value may fit any of them.
	for _, kind := range kinds {
		if len(choices[kind]) == 1 {
			m.measureLimits(p, choices[kind][0], r)
		}
	}
	m.rows = append(m.rows, p.name+" "+r.String())

	if lists := choices["list"]; len(lists) == 1 && lists[0].Items != nil && !slices.Contains(ruleLists, p.name) {
		m.measure(p.item(), lists[0].Items)
	}
	if objects := choices["object"]; len(objects) == 1 {
		m.measureMembers(p, objects[0], objects[0].sample(m.url))
	} else if len(objects) > 1 && tagged(objects) != nil {
		m.measureMembers(p, tagged(objects), objects[0].sample(m.url))
	}
}

// ruleLists hold permission rules, of which the schema knows only that they are strings.
var ruleLists = []string{"settings.permissions.allow", "settings.permissions.ask", "settings.permissions.deny"}

func (m *measurer) outcomeOfKind(p place, s *schema, kind string) outcome {
	values := wrongValues[kind]
	if sample := s.sample(m.url); kind == "string" && s.Type != "object" && s.Type != "array" {
		values = append(values, fmt.Sprint(sample)) // the right value, in quotes
	}
	o := m.outcomeOf(p, values...)
	if kind == "null" && o == dropped && !p.required {
		return taken // it says that there is no value, and there is none
	}
	return o
}

func (m *measurer) measureLimits(p place, s *schema, r *row) {
	for _, l := range s.limits() {
		sort, _, _ := strings.Cut(l.fact, "=")
		o := m.outcomeOf(p, l.wrong)
		// A pattern makes a poor message, which only a void file is worth.
		if sort == "pattern" && o == dropped || !r.note(sort, o) {
			continue
		}
		for _, word := range unlistedWords {
			if sort == "words" && !slices.Contains(s.words(), word) && m.outcomeOf(p, word) == taken {
				l.fact += "|" + word
			}
		}
		r.facts = append(r.facts, l.fact)
	}
}

func (m *measurer) measureMembers(p place, s *schema, sample any) {
	if m.try(p.holding(sample)) == "" {
		m.t.Errorf("%s cannot be measured: %s voids the file, though it fits the schema", p.name, encode(m.t, p.holding(sample)))
		return
	}
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		below := p.member(sample, key, key)
		below.required = slices.Contains(s.Required, key)
		m.measure(below, s.Properties[key])
	}
	if each := s.members(); each != nil {
		m.measure(p.member(sample, "*", "zz"), each)
	}
}

// measureHooks adds the events and the types of hook. It tries them as guards, where a fault shows by voiding the file.
func (m *measurer) measureHooks(events *schema) {
	m.rows = append(m.rows, "event string words="+strings.Join(events.PropertyNames.Enum, "|"))
	p := place{name: "hook", holding: func(hook any) any {
		return object{"hooks": object{"PreToolUse": []any{object{"hooks": []any{hook}}}}}
	}}
	types := events.members().Items.Properties["hooks"].Items.AnyOf
	m.rows = append(m.rows, "hook object")
	m.measureMembers(p, tagged(types), types[0].sample(m.url))
	for _, typ := range types {
		sample := typ.sample(m.url)
		p.name = "hook.=" + typ.Properties["type"].words()[0]
		delete(typ.Properties, "type")
		m.rows = append(m.rows, p.name+" object")
		m.measureMembers(p, typ, sample)
	}
}

func encode(t *testing.T, v any) string {
	text, err := json.Marshal(v)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
