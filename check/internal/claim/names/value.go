package names

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/code"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

type value struct {
	claim.Spot
	altered *alteration
	// owner is the name that the line shares with the code, or "port".
	owner string
}

type valueOn = claim.Mention[*value]

const portOwner = "port"

func (v *value) port() sought { return sought{text: v.altered.old, shape: ports} }

// Value is a value beside a name or address. A text is full of numbers, so only one that the change touched is taken for a claim.
var Value = &claim.Kind[*value]{
	Name: "value", Scope: claim.AboutRepository, Extract: valuesOn, Resolve: resolveValue,
	Sought: func(m valueOn) string {
		return fmt.Sprintf("the value of `%s` in `%s`", m.Claim.owner, m.Claim.altered.file.Path())
	},
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Dropped}, {UpTo: claim.Plausible, Own: prose.Gone}},
}

var valuesOn = claim.Once(func(on *claim.Page) []*value {
	if on.Base == nil || len(alterationsOf(on.World)) == 0 {
		return nil
	}
	var found []*value
	for piece, text := range on.Source.Pieces() {
		for offset, word := range code.Words(text, ".-,") {
			start := piece.Start + offset
			for _, altered := range alterationsOf(on.World)[normal(word)] {
				if owner := ownerOn(on, start, word, altered); owner != "" {
					found = append(found, &value{claim.Spot{Start: start, End: start + len(word), Block: piece.Block, Subject: owner + " " + normal(word)}, altered, owner})
					break
				}
			}
		}
	}
	return found
})

// ownerOn returns what ties the value at an offset to an alteration, or "".
func ownerOn(on *claim.Page, start int, word string, altered *alteration) string {
	const reach = 100
	source := on.Doc.Text.Source
	before := source[max(0, start-reach):start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(source[start+len(word):min(len(source), start+len(word)+reach)], "\n")
	if altered.isPort && isPortIn(before+word+after, word) {
		return portOwner
	}
	// A single digit or a truth value is everywhere, so it takes the very name.
	isTelling := len(word) > 1 && normal(word) != "true" && normal(word) != "false"
	var near []string
	for _, other := range code.Words(before+" "+after, "") {
		near = append(near, vocab.SplitName(other)...)
	}
	for _, name := range altered.names {
		parts := slices.DeleteFunc(vocab.SplitName(name), vocab.Words(" default get ").Has)
		isSpeltOut := isTelling && len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(near, part) })
		if code.Holds(before, name) || isTelling && code.Holds(after, name) || isSpeltOut {
			return name
		}
	}
	return ""
}

func resolveValue(m valueOn) claim.Resolution {
	altered, what := m.Claim.altered, "`"+m.Claim.owner+"`"
	if m.Claim.owner == portOwner {
		if t, _ := traceOf(m.World, m.Claim.port()); t.keptIn != "" {
			return claim.Holds(t.keptIn)
		}
		what = "the port"
	}
	for o := range code.Occurrences(altered.file.Path(), altered.file.New.Source, m.Claim.owner) {
		if code.Holds(o.After(), altered.old) {
			return claim.Holds(altered.file.Path())
		}
	}
	fault := &claim.Fault{Evidence: claim.RemovedByChange, Report: func() claim.Report {
		return claim.Report{
			Message:    fmt.Sprintf("this change altered %s from `%s` to `%s` in `%s:%d`", what, altered.old, altered.new, altered.file.Path(), altered.line),
			Suggestion: fmt.Sprintf("write `%s` if the line means that one, or point to `%s` instead", altered.new, altered.file.Path()),
			// The line may be about another service, or about the past.
			Fixes: []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: altered.new}}, Unsure: true,
		}
	}}
	line := strings.ToLower(m.LineAt(&m.Claim.Spot))
	isSetInSample := m.Claim.InCode() && !vocab.IsDigit(m.Text()[0]) || m.Says().Own.Has(prose.Example)
	return claim.Missing(fault.Unless(code.Holds(line, normal(altered.new)), "names-both", "the line has the new value too").
		Unless(isSetInSample && m.Claim.owner != portOwner && !strings.Contains(line, "default"), "sample", "a sample may set any value"))
}
