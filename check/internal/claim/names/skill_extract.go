package names

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

// skill is what may be the name of a skill, slash command or subagent.
type skill struct {
	claim.Spot
	slashed bool
}

// last is the name without its namespace.
func (n *skill) last() string { return n.Subject[strings.LastIndexByte(n.Subject, ':')+1:] }

var skillsIn = claim.Once(func(source *claim.Source) []*skill {
	found := inFrontmatter(source)
	for piece, text := range source.Pieces(claim.Prose, claim.Span, claim.Listing) {
		if piece.Block == nil {
			continue
		}
		add := func(start, end int) {
			name, slashed := strings.CutPrefix(text[start:end], "/")
			found = append(found, &skill{claim.Spot{Start: piece.Start + start, End: piece.Start + end, Block: piece.Block, Subject: name, Tentative: true}, slashed})
		}
		if piece.Form != claim.Span {
			for _, at := range namesInProse(text) {
				add(at[0], at[1])
			}
		} else if nameAt(text) == text {
			add(0, len(text))
		}
		for i := range len(text) {
			if text[i] == '/' && startsWord(source.Text.Source, piece, piece.Start+i) {
				if command := commandAt(text[i+1:]); command != "" {
					add(i, i+1+len(command))
				}
			}
		}
	}
	return found
})

// roleWord marks the name before it, and afterKey matches one that a call of the Agent or Skill tool gives.
var (
	roleWord = lazy.Regexp(`^ (?:sub-?)?(?:agent|skill)\b`)
	afterKey = lazy.Regexp(`subagent_type["']?\s*[:=]\s*["']?([a-z][a-z0-9]*(?:-[a-z0-9]+)+)`)
)

// namesInProse returns the bounds of the names that stand in no code span. A piece that is nothing but a name is set in bold.
func namesInProse(text string) (bounds [][2]int) {
	switch {
	case !strings.Contains(text, "-"):
	case nameAt(text) == text:
		bounds = append(bounds, [2]int{0, len(text)})
	case strings.Contains(text, "agent") || strings.Contains(text, "skill"):
		for start, word := range code.Words(text, "-") {
			end, standsAlone := start+len(word), start == 0 || strings.IndexByte(" \t\n(@", text[start-1]) >= 0
			if standsAlone && strings.Contains(word, "-") && nameAt(word) == word && roleWord().MatchString(text[end:]) {
				bounds = append(bounds, [2]int{start, end})
			}
		}
		for _, at := range afterKey().FindAllStringSubmatchIndex(text, -1) {
			bounds = append(bounds, [2]int{at[2], at[3]})
		}
	}
	return bounds
}

func startsWord(source string, piece *claim.Piece, at int) bool {
	switch {
	case piece.Form == claim.Span:
		return at == piece.Start
	case at > piece.Start:
		return source[at-1] == ' ' || source[at-1] == '('
	}
	return at == 0 || source[at-1] <= ' ' || source[at-1] == '*'
}

// commandAt returns the name that follows a slash, unless a path goes on after it.
func commandAt(text string) string {
	command := nameAt(text)
	if rest := strings.TrimLeft(text[len(command):], ".,:;)"); rest == "" || rest[0] == ' ' {
		return command
	}
	return ""
}

func nameAt(text string) string {
	end := 0
	for end < len(text) && (vocab.IsLower(text[end]) || vocab.IsDigit(text[end]) || strings.IndexByte("-_:", text[end]) >= 0) {
		end++
	}
	if found := strings.TrimRight(text[:end], ":-"); len(found) > 1 && vocab.IsLower(found[0]) {
		return found
	}
	return ""
}

func inFrontmatter(source *claim.Source) []*skill {
	var found []*skill
	for i, field := range source.Front.Fields {
		if field.Key != "skills" && field.Key != "agent" {
			continue
		}
		start, end := claim.FieldRange(source.Content, i)
		start = min(start+len(field.Key), end)
		for _, value := range append(strings.Split(field.Value, ","), field.List...) {
			value = strings.TrimSpace(value)
			if at := strings.Index(source.Text.Source[start:end], value); value != "" && nameAt(value) == value && at >= 0 {
				found = append(found, &skill{Spot: claim.Spot{Start: start + at, End: start + at + len(value), Subject: value}})
			}
		}
	}
	return found
}
