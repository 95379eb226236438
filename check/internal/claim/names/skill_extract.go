package names

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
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
		add := func(start int, text string, slashed bool) {
			end := start + len(text)
			if slashed {
				end++
			}
			found = append(found, &skill{claim.Spot{Start: start, End: end, Block: piece.Block, Subject: text, Tentative: true}, slashed})
		}
		if piece.Form == claim.Span && nameAt(text) == text {
			add(piece.Start, text, false)
		}
		if piece.Form != claim.Span {
			for _, at := range namesInProse(text) {
				add(piece.Start+at[0], text[at[0]:at[1]], false)
			}
		}
		for i := range len(text) {
			if text[i] == '/' && startsWord(source.Text.Source, piece, piece.Start+i) {
				if command := commandAt(text[i+1:]); command != "" {
					add(piece.Start+i, command, true)
				}
			}
		}
	}
	return found
})

// beforeRole matches a name of several words that the next word marks, and afterKey one that a call of the Agent or Skill tool gives.
var (
	beforeRole = lazy.Regexp(`(?:^|[\s(@])([a-z][a-z0-9]*(?:-[a-z0-9]+)+) (?:sub-?)?(?:agent|skill)\b`)
	afterKey   = lazy.Regexp(`subagent_type["']?\s*[:=]\s*["']?([a-z][a-z0-9]*(?:-[a-z0-9]+)+)`)
)

// namesInProse returns the bounds of the names that stand in no code span. A piece that is nothing but a name is set in bold.
func namesInProse(text string) (bounds [][2]int) {
	switch {
	case !strings.Contains(text, "-"):
	case nameAt(text) == text:
		bounds = append(bounds, [2]int{0, len(text)})
	case strings.Contains(text, "agent") || strings.Contains(text, "skill"):
		for _, at := range append(beforeRole().FindAllStringSubmatchIndex(text, -1), afterKey().FindAllStringSubmatchIndex(text, -1)...) {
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
