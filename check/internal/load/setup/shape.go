package setup

import (
	"cmp"
	_ "embed" // the tables
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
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
	tables := settingsTable + manifestsTable
	byPath := make(map[string]*shape, strings.Count(tables, "\n"))
	byPath[""] = &shape{}
	for line := range strings.Lines(tables) {
		row, wanted, _ := strings.Cut(line, "# ")
		words := strings.Fields(row)
		if len(words) == 0 {
			continue
		}
		s := &shape{kinds: kindsNamed(words[1]), wanted: strings.TrimSpace(wanted)}
		for _, fact := range words[2:] {
			name, detail, _ := strings.Cut(fact, "=")
			s.facts = with(s.facts, name, detail)
		}
		if other, ok := s.facts["like"]; ok {
			s.below = maps.Clone(byPath[other].below)
		}
		dot := strings.LastIndexByte(words[0], '.')
		above := byPath[words[0][:max(dot, 0)]]
		byPath[words[0]], above.below = s, with(above.below, words[0][dot+1:], s)
	}
	return byPath
})

// with makes the map only now, since most shapes have no facts and nothing below them.
func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

func kindsNamed(names string) (kinds kind) {
	for k, name := range kindNames {
		if names == "any" || strings.Contains(names, name) {
			kinds |= k
		}
	}
	return kinds
}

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

// misfits returns the ways in which a value departs from a shape. Those that Claude Code tolerates are Minor.
// name is the value's key, with those above it.
func (r *reader) misfits(v *value, s *shape, name string) (faults []Fault) {
	if v == nil || s == nil || v.kind == alias {
		return nil
	}
	if !v.is(s.kinds) {
		f := r.wrongKind(v, s, name)
		f.Minor = s.tolerates(kindNames[v.kind])
		return []Fault{f}
	}
	for _, fact := range slices.Sorted(maps.Keys(s.facts)) {
		if f := s.breach(v, fact, name); f != nil {
			f.Minor = s.tolerates(fact)
			return []Fault{*f}
		}
	}
	below := func(key string) string { return strings.TrimPrefix(name+"."+key, ".") }
	for _, key := range s.keys() {
		if _, isRequired := s.below[key].facts["required"]; isRequired && v.is(object) && v.get(key) == nil {
			faults = append(faults, at(v.label(), Fault{Subject: below(key), Cause: fmt.Sprintf("`%s` is missing", below(key)), Advice: "add it", Minor: s.below[key].tolerates("required")}))
		}
	}
	for key, member := range v.members() {
		faults = append(faults, r.misfits(member, s.member(key), below(key))...)
	}
	if v.is(list) {
		for _, item := range v.items {
			faults = append(faults, r.misfits(item, s.below["[]"], name+"[]")...)
		}
	}
	return faults
}

// absoluteURL is the start of what JavaScript takes for a URL.
const absoluteURL = `^\s*[A-Za-z][A-Za-z0-9+.-]*:`

// breach returns how a value goes against one fact, or nil. It quotes only a wrong word, since any other value may be a secret.
func (s *shape) breach(v *value, fact, name string) *Fault {
	detail := s.facts[fact]
	n, errNumber := strconv.ParseFloat(v.Value, 64)
	bound, _ := strconv.ParseFloat(detail, 64) // 0 for a fact that is no bound
	isNumber := v.is(number) && errNumber == nil
	fails := func(pattern string, v *value) bool {
		return v.is(text) && !regexp.MustCompile(pattern).MatchString(v.Value)
	}
	must := func(where *value, wanted string) *Fault {
		return new(at(where, Fault{Subject: name, Cause: fmt.Sprintf("`%s` must %s", name, wanted), Advice: "change it, or remove the key"}))
	}
	switch {
	case fact == "words" && v.is(text) && !slices.Contains(s.list(fact), v.Value):
		return new(wrongWord(v, s.list(fact), name))
	case fact == "pattern" && fails(detail, v):
		return must(v, "be "+cmp.Or(s.wanted, "a match for `"+detail+"`"))
	case fact == "url" && fails(absoluteURL, v):
		return must(v, "be a URL that starts with its scheme, such as `https://`")
	case fact == "filled" && v.is(text|list|object) && v.isEmpty():
		return must(v, "not be empty")
	case fact == "whole" && isNumber && n != math.Trunc(n):
		return must(v, "be a whole number")
	case fact == "min" && isNumber && n < bound:
		return must(v, "be at least "+detail)
	case fact == "above" && isNumber && n <= bound:
		return must(v, "be above "+detail)
	case fact == "max" && isNumber && n > bound:
		return must(v, "be at most "+detail)
	case fact == "either" && (v.get(s.list(fact)[0]) == nil) == (v.get(s.list(fact)[1]) == nil):
		return must(v.label(), "have exactly one of "+quoted(s.list(fact)))
	case fact == "keys":
		if i := slices.IndexFunc(v.items, func(member *value) bool { return fails(detail, member.key) }); i >= 0 {
			return must(v.items[i].key, "have keys that are "+s.wanted)
		}
	}
	return nil
}

func (r *reader) wrongKind(v *value, s *shape, name string) Fault {
	wanted := s.kinds &^ null
	f := at(v, Fault{Subject: name, Cause: fmt.Sprintf("`%s` must be %s, not %s", name, wanted, v.kind), Advice: "write " + wanted.String()})
	takesWords := s.facts["words"] != ""
	if takesWords {
		f.Advice = "write one of " + quoted(s.list("words"))
	}
	// An edit would carry the value into reports.
	if slices.ContainsFunc(strings.Split(name, "."), func(key string) bool { return key == "env" || key == "headers" }) {
		return f
	}
	switch {
	case v.kind == null:
		f.Advice = "remove the key"
	case v.kind == text && s.kinds&unquotedKind(v.Value) != 0:
		f.Advice, f.Fix, f.Sure = "remove the quotes", []Literal{{v.Value, v.Start - 1, v.End + 1}}, true
	case v.kind == number && wanted == text && !takesWords:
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

// meant returns the known name that an unknown one is a near miss of, or "". Any other may belong to a newer release.
func meant(written string, known []string) string {
	if slices.Contains(known, written) {
		return ""
	}
	if i := slices.IndexFunc(known, func(name string) bool { return Bare(name) == Bare(written) }); i >= 0 && !isSwitchedOff(written) {
		return known[i]
	}
	for _, name := range known {
		if isTypo(written, name) {
			return name
		}
	}
	return ""
}

// isSwitchedOff reports whether a name has a mark at its edge, which is how people comment out in JSON.
func isSwitchedOff(name string) bool { return strings.Trim(name, "_-/#") != name }

func isTypo(written, name string) bool {
	// Two slips, which is also what swapped letters count as, would turn one short word into another.
	const shortestWithTwoSlips = 10
	slips := 1
	if len(name) >= shortestWithTwoSlips {
		slips = 2
	}
	if len(written) < 3 || len(written) > len(name)+slips || isSwitchedOff(written) || !strings.EqualFold(written[:1], name[:1]) {
		return false
	}
	return levenshtein.ComputeDistance(strings.ToLower(written), strings.ToLower(name)) <= slips
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Bare drops the capitals and separators of a name.
func Bare(name string) string { return strings.ToLower(separators.Replace(name)) }
