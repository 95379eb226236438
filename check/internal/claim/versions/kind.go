// Package versions judges the versions that a text states.
package versions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

type statement struct {
	claim.Spot
	product
	release release
	orLater bool
}

type mention = claim.Mention[*statement]

// Kind is a well-known product's name followed by a version, which is false if every manifest disagrees.
var Kind = &claim.Kind[*statement]{
	Name: "version", Scope: claim.ProjectGuides,
	Extract: func(on *claim.Page) []*statement { return statementsIn(on.Source) },
	Resolve: claim.Each(resolve),
	Sought:  func(m mention) string { return "the version of `" + m.Claim.source + "` in every manifest" },
	Hedges:  []claim.Hedge{{UpTo: claim.Unlisted, Own: claim.Doubts, Around: claim.Doubts}},
	Guards: []claim.Guard[*statement]{
		{Name: "other-version", Why: "the sentence speaks of a version other than the one in use", UpTo: claim.Unlisted, Applies: func(c claim.Case[*statement]) bool {
			before, after := c.Sentence(&c.Claim.Spot)
			return prose.ComparingCues.In(prose.PlainWords(before).Last(3)) || prose.ComparingCues.In(prose.PlainWords(after).First(2))
		}},
		{Name: "names-both", Why: "the file gives the right version too, so it tells of a change", UpTo: claim.Unlisted, Applies: func(c claim.Case[*statement]) bool {
			pins := pinsOf(c.Mention)
			return slices.ContainsFunc(statementsIn(c.Source), func(other *statement) bool {
				return other.source == c.Claim.source && !other.orLater && slices.ContainsFunc(pins, other.agrees)
			})
		}},
	},
}

var statementsIn = claim.Once(func(source *claim.Source) []*statement {
	var found []*statement
	for _, block := range source.Markdown.Blocks {
		text := source.Markdown.Of(block)
		if block.IsCode() || !strings.ContainsAny(text, "0123456789") {
			continue
		}
		for start, name := range vocab.LetterRuns(text) {
			if p, known := productNamed(name); known {
				if s, length := readStatement(p, text[start+len(name):]); s != nil {
					s.Start, s.End, s.Block, s.Subject = block.Start+start, block.Start+start+len(name)+length, block, name
					found = append(found, s)
				}
			}
		}
	}
	return found
})

// readStatement reads the version that follows a product's name, and returns how much text it takes.
func readStatement(p product, text string) (*statement, int) {
	gap := strings.TrimLeft(strings.TrimPrefix(text, " CSS"), "*:| `")
	if word := len("version"); len(gap) > word && strings.EqualFold(gap[:word], "version") {
		gap = strings.TrimLeft(gap[word:], "*:| `")
	}
	number := strings.TrimLeft(gap, "v>=≥ ")
	r, length := parseRelease(number, p.parts)
	hasUnit := length < len(number) && (vocab.IsLetter(number[length]) || number[length] == '%')
	tail := strings.TrimLeft(number[length:], ".0123456789x")
	isListOrRange := len(tail) > 1 && strings.ContainsAny(tail[:1], "/-,") && vocab.IsDigit(tail[1]) || strings.HasPrefix(tail, "–")
	if length == 0 || r[p.parts-1] < 0 || hasUnit || isListOrRange {
		return nil, 0
	}
	isOpenEnded := strings.HasPrefix(tail, "+") || strings.HasPrefix(tail, " or ") || strings.HasPrefix(tail, " and ")
	return &statement{product: p, release: r, orLater: isOpenEnded || strings.ContainsAny(gap[:len(gap)-len(number)], ">≥")}, len(text) - len(number) + length
}

func resolve(m mention) claim.Resolution {
	pins := pinsOf(m)
	if len(pins) == 0 || slices.ContainsFunc(pins, func(p pin) bool { return p.isUnknown }) {
		return claim.Unknown("no manifest gives a version that can be compared")
	}
	if i := slices.IndexFunc(pins, m.Claim.agrees); i >= 0 {
		return claim.Holds(pins[i].file).Because(fmt.Sprintf("`%s` asks for `%s`", pins[i].file, pins[i].text))
	}
	return claim.Missing(claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report {
		return claim.Report{
			Message:    fmt.Sprintf("this says `%s`, but `%s` asks for `%s`", plainly(m.Text()), pins[0].file, pins[0].text),
			Suggestion: fmt.Sprintf("drop the number and point to `%s`, or bring it up to date", pins[0].file),
		}
	}})
}
