package load

import (
	"bytes"
	"fmt"
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// MaxExpansions is how many patterns Claude Code makes of the braces in one file's `paths`.
const MaxExpansions = 1000

// Scope is the `paths` of a file.
type Scope struct {
	Globs    []Glob
	patterns tree.Patterns
}

// Glob is one pattern of `paths`, as written.
type Glob struct {
	Text string
	Line int
	// Patterns are what Claude Code matches: .gitignore lines, here in lower case.
	Patterns []string
}

// scopeOf returns nil where `paths` is absent or restricts nothing.
func scopeOf(front Frontmatter) *Scope { return ScopeOf(front.Get("paths")) }

// ScopeOf reads a field as Claude Code reads `paths`.
func ScopeOf(field Field) *Scope {
	values, lines := field.List, field.ListLines
	if field.IsText {
		values, lines = []string{field.Value}, []int{field.Line}
	}
	scope := &Scope{}
	var all []string
	for i, value := range values {
		for _, text := range splitOutsideBraces(value) {
			if text = strings.TrimSpace(text); text != "" {
				glob := NewGlob(text, MaxExpansions-len(all))
				glob.Line = lines[i]
				scope.Globs, all = append(scope.Globs, glob), append(all, glob.Patterns...)
			}
		}
	}
	if !slices.ContainsFunc(all, func(pattern string) bool { return pattern != "**" && pattern != "" }) {
		return nil
	}
	scope.patterns = tree.ParsePatterns(all)
	return scope
}

// NewGlob reads a pattern. Its braces stay as they are if they would make more patterns than the budget.
func NewGlob(text string, budget int) Glob {
	patterns := expandBraces(text, budget)
	for i, pattern := range patterns {
		patterns[i] = tree.Fold(strings.TrimSuffix(pattern, "/**"))
	}
	return Glob{Text: text, Patterns: patterns}
}

// Matches reports whether reading a file, given relative to the home, brings the scoped file in.
func (s *Scope) Matches(file string) bool { return s.patterns.Match(tree.Fold(file)) }

func (s *Scope) String() string {
	texts := make([]string, len(s.Globs))
	for i, glob := range s.Globs {
		texts[i] = glob.Text
	}
	return strings.Join(texts, ", ")
}

// Dead reports whether the way in which the patterns are written keeps them all from ever matching.
func (s *Scope) Dead() bool {
	return !slices.ContainsFunc(s.Globs, func(g Glob) bool {
		why, _ := g.Unmatchable()
		return !g.Negated() && why == ""
	})
}

func splitOutsideBraces(text string) []string {
	var parts []string
	depth, start := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		case ',':
			if depth == 0 {
				parts, start = append(parts, text[start:i]), i+1
			}
		}
	}
	return append(parts, text[start:])
}

// expandBraces pairs the first `{` with the first `}`, as Claude Code does, and goes on with each result.
func expandBraces(text string, budget int) []string {
	const longest = 4096
	var done []string
	for pending := []string{text}; len(pending) > 0; {
		next := pending[0]
		pending = pending[1:]
		before, rest, _ := strings.Cut(next, "{")
		choices, after, closed := strings.Cut(rest, "}")
		if !closed || choices == "" {
			done = append(done, next)
			continue
		}
		if len(text) > longest || len(done)+len(pending)+strings.Count(choices, ",") >= budget {
			return []string{text}
		}
		for choice := range strings.SplitSeq(choices, ",") {
			pending = append(pending, before+strings.TrimSpace(choice)+after)
		}
	}
	return done
}

// Negated reports whether the pattern takes files out.
func (g Glob) Negated() bool { return strings.HasPrefix(g.Text, "!") }

// Unmatchable says why no file can match the pattern, or returns "". It also returns the pattern that was meant, where that is plain.
func (g Glob) Unmatchable() (why, better string) {
	text := g.Text
	switch {
	case strings.HasPrefix(text, "./"):
		if better = text[2:]; !strings.Contains(strings.TrimSuffix(better, "/"), "/") {
			better = "/" + better
		}
		return "a leading `./` is taken for a folder's name", better
	case strings.HasPrefix(text, "../"):
		return "patterns cannot reach above the folder that holds `.claude`", ""
	case strings.HasPrefix(text, "~/"), strings.HasPrefix(text, "/home/"), strings.HasPrefix(text, "/Users/"), len(text) > 2 && text[1] == ':':
		return "patterns are relative to the folder that holds `.claude`", ""
	case vocab.HoldsAny(text, "\n", "* ", " *"):
		return "patterns are parted by commas, not by spaces or line ends", strings.Join(strings.Fields(text), ", ")
	case strings.HasPrefix(text, "[*"), strings.HasSuffix(text, "]") && vocab.HoldsAny(text, "*") && !vocab.HoldsAny(text, "["):
		return "a list whose patterns have no quotes is read as text, brackets and all", strings.Trim(text, "[]")
	case vocab.HoldsAny(text, ",") && slices.ContainsFunc(g.Patterns, func(pattern string) bool { return pattern == tree.Fold(strings.TrimSuffix(text, "/**")) }) && vocab.HoldsAny(text, "}"):
		return fmt.Sprintf("braces that make more than %d patterns are not expanded", MaxExpansions), ""
	case vocab.HoldsAny(text, "!("):
		return "extended globs are not understood", ""
	case vocab.HoldsAny(text, "|") && vocab.HoldsAny(text, "("):
		if strings.Count(text, "@(") == strings.Count(text, "(") {
			better = strings.NewReplacer("@(", "{", "|", ",", ")", "}").Replace(text)
		}
		return "extended globs are not understood", better
	case !vocab.HoldsAny(text, "/", `\[`, `\(`, `\ `) && vocab.HoldsAny(text, `\`):
		return "a backslash escapes the next character; it does not part folders", strings.ReplaceAll(text, `\`, "/")
	}
	return "", ""
}

// Fixed splits the pattern after the folders, or the whole path, that it spells out.
func (g Glob) Fixed() (fixed, rest string) {
	end := len(g.Text)
	if wild := strings.IndexAny(g.Text, `*?[{\`); wild >= 0 {
		end = max(strings.LastIndexByte(g.Text[:wild], '/'), 0)
	}
	fixed = strings.TrimSuffix(g.Text[:end], "/")
	return strings.TrimPrefix(fixed, "/"), g.Text[len(fixed):]
}

// Samples returns paths of the kind that the pattern matches.
func (g Glob) Samples() []string {
	samples := expandBraces(g.Text, MaxExpansions)
	for i, text := range samples {
		samples[i] = strings.Trim(strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x").Replace(text), "/")
	}
	return samples
}

// FindGlob returns the offsets of one of the file's patterns, if the source spells it without escapes.
func (c *Content) FindGlob(g Glob) (start, end int, found bool) {
	line, from := c.Text.Line(g.Line), 0
	if key, _, ok := cutKey(line); ok {
		from = len(key) + len(":")
	}
	for {
		at := strings.Index(line[from:], g.Text)
		if at < 0 {
			return 0, 0, false
		}
		start, end = from+at, from+at+len(g.Text)
		const separators = " \t,\"'"
		if (start == 0 || strings.ContainsAny(line[start-1:start], separators+"[")) && (end == len(line) || strings.ContainsAny(line[end:end+1], separators+"]")) {
			return c.Text.LineStart(g.Line) + start, c.Text.LineStart(g.Line) + end, true
		}
		from = start + 1
	}
}

// RespellGlob returns what to write in the place of a pattern for Claude Code to read another, which depends on the quotes around it.
func (d *Document) RespellGlob(g Glob, better string) (string, bool) {
	// Each try parses the frontmatter again.
	const largestFrontmatter = 8 << 10
	if better == "" || d.Front.End > largestFrontmatter {
		return "", false
	}
	if d.Type == OtherAgent {
		return better, true
	}
	start, end, _ := d.FindGlob(g)
	wanted := splitOutsideBraces(better)[0]
	for _, text := range []string{better, strings.ReplaceAll(better, `\`, `\\`), Quote(better)} {
		front, _ := parseFrontmatter(d.Text.Source[:start] + text + d.Text.Source[end:max(d.Front.End, end)])
		if scope := scopeOf(front); scope != nil && slices.ContainsFunc(scope.Globs, func(g Glob) bool { return g.Text == wanted }) {
			return text, true
		}
	}
	return "", false
}

// GlobIndex says whether patterns match any file of a tree. It is not safe for concurrent use.
type GlobIndex struct {
	tree   *tree.Tree
	byHome map[string]*pathList
	known  map[[2]string]bool
}

// NewGlobIndex reads the tree's paths only once they are asked for.
func NewGlobIndex(t *tree.Tree) *GlobIndex {
	return &GlobIndex{tree: t, byHome: map[string]*pathList{}, known: map[[2]string]bool{}}
}

// Matches reports whether a pattern matches a file below the folder that it is relative to.
func (x *GlobIndex) Matches(home string, g Glob) bool {
	return slices.ContainsFunc(g.Patterns, func(pattern string) bool {
		matches, known := x.known[[2]string{home, pattern}]
		if !known {
			matches = x.paths(home).match(pattern)
			x.known[[2]string{home, pattern}] = matches
		}
		return matches
	})
}

func (x *GlobIndex) paths(home string) *pathList {
	if x.byHome[home] == nil {
		list := &pathList{}
		for file := range x.tree.Files(home) {
			list.text = append(append(list.text, tree.Fold(strings.TrimPrefix(file[len(home):], "/"))...), '\n')
		}
		x.byHome[home] = list
	}
	return x.byHome[home]
}

// pathList is the paths below a folder, in lower case, each ended by a line end.
type pathList struct {
	text []byte
	// index is made once scanning has cost as much as making it; scanned counts the bytes until then.
	index   *suffixarray.Index
	scanned int
}

// scansPerIndex is roughly how many scans of a text take as long as sorting its suffixes.
const scansPerIndex = 100

// match tries a pattern only on the paths that hold one of its stretches without wildcards. It looks at a few places of each
// stretch, then at more, so the work ends with the first match or the rarest stretch.
func (l *pathList) match(pattern string) bool {
	patterns, needles := tree.ParsePatterns([]string{pattern}), plainStretches(pattern)
	for most := 1; ; most *= 8 {
		for _, needle := range needles {
			places := l.find(needle, most)
			if slices.ContainsFunc(places, func(at int) bool { return patterns.Match(l.pathAt(at)) }) {
				return true
			}
			if len(places) < most {
				return false
			}
		}
	}
}

// plainStretches returns texts that every matching path holds, the longest first. Without any, every path holds its line end.
func plainStretches(pattern string) []string {
	plain, _, _ := strings.Cut(strings.ReplaceAll(pattern, `\`, "*"), "[")
	var stretches []string
	for part := range strings.FieldsFuncSeq(plain, func(r rune) bool { return r == '*' || r == '?' }) {
		if part = strings.Trim(part, "/ "); part != "" {
			stretches = append(stretches, part)
		}
	}
	if len(stretches) == 0 {
		return []string{"\n"}
	}
	slices.SortStableFunc(stretches, func(a, b string) int { return len(b) - len(a) })
	return stretches
}

// find returns at most so many offsets of a text.
func (l *pathList) find(needle string, most int) (places []int) {
	if l.index == nil && l.scanned > scansPerIndex*len(l.text) {
		l.index = suffixarray.New(l.text)
	}
	if l.index != nil {
		return l.index.Lookup([]byte(needle), most)
	}
	from := 0
	for len(places) < most {
		at := bytes.Index(l.text[from:], []byte(needle))
		if at < 0 {
			from = len(l.text)
			break
		}
		places, from = append(places, from+at), from+at+len(needle)
	}
	l.scanned += from
	return places
}

func (l *pathList) pathAt(offset int) string {
	return string(l.text[bytes.LastIndexByte(l.text[:offset], '\n')+1 : offset+bytes.IndexByte(l.text[offset:], '\n')])
}
