package setup

import (
	_ "embed" // the tables
	"maps"
	"slices"
	"strings"
	"sync"
)

// A table has a line for each place: its path, its types, and facts such as `required` or `min=1`. After a `#`, words say what a pattern wants.
// In a path, `[]` is each item, `*` each other key, and `=NAME` what also holds where `type` is NAME.
var (
	//go:embed tables/settings.txt
	settingsTable string
	//go:embed tables/manifests.txt
	manifestsTable string
)

// shape is what Claude Code accepts in one place. Keys that it does not list are free.
type shape struct {
	kinds  kind
	facts  map[string]string
	wanted string
	below  map[string]*shape
}

var shapes = sync.OnceValue(func() map[string]*shape {
	byPath := map[string]*shape{"": {below: map[string]*shape{}}}
	for line := range strings.Lines(settingsTable + manifestsTable) {
		row, wanted, _ := strings.Cut(line, "# ")
		words := strings.Fields(row)
		if len(words) == 0 {
			continue
		}
		s := &shape{facts: map[string]string{}, wanted: strings.TrimSpace(wanted), below: map[string]*shape{}}
		for k, name := range kindNames {
			if words[1] == "any" || slices.Contains(strings.Split(words[1], "|"), name) {
				s.kinds |= k
			}
		}
		for _, fact := range words[2:] {
			name, detail, _ := strings.Cut(fact, "=")
			s.facts[name] = detail
		}
		if other, ok := s.facts["like"]; ok {
			s.below = maps.Clone(byPath[other].below)
		}
		dot := strings.LastIndexByte(words[0], '.')
		byPath[words[0]], byPath[words[0][:max(dot, 0)]].below[words[0][dot+1:]] = s, s
	}
	return byPath
})

var kindNames = map[kind]string{text: "string", number: "number", boolean: "boolean", list: "list", object: "object", null: "null"}

// list returns the words of a fact.
func (s *shape) list(fact string) []string { return strings.Split(s.facts[fact], "|") }

// member returns the shape under a key of an object, or nil.
func (s *shape) member(key string) *shape {
	if own := s.below[key]; own != nil && key != "[]" && !strings.HasPrefix(key, "=") {
		return own
	}
	return s.below["*"]
}

func (s *shape) keys() []string { return slices.Sorted(maps.Keys(s.below)) }

// tolerates reports whether Claude Code only passes over a value of a wrong type, or one that goes against a fact.
func (s *shape) tolerates(sort string) bool {
	return s.facts["tolerates"] == "all" || slices.Contains(s.list("tolerates"), sort)
}

func events() []string { return shapes()["event"].list("words") }
