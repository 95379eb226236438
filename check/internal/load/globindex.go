package load

import (
	"bytes"
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
)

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
