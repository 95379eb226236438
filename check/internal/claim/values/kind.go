// Package values judges a port, limit or default that the change altered in the code and left as it was in the text.
package values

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

type mention = claim.Mention[*value]

const portOwner = "port"

// Kind is a value beside a name or address. A text is full of numbers, so only one that the change touched is taken for a claim.
var Kind = &claim.Kind[*value]{
	Name: "value", Scope: claim.AboutRepository, Extract: extract, Resolve: resolve,
	Sought: func(m mention) string {
		return fmt.Sprintf("the value of `%s` in `%s`", m.Claim.owner, m.Claim.altered.file.Path())
	},
	Hedges: []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Dropped}},
	Guards: []claim.Guard[*value]{
		{Name: "written-later", Why: "the change wrote this line too", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*value]) bool {
			return !c.SaidAtBase(c.LineAt(&c.Claim.Spot))
		}},
		{Name: "names-both", Why: "the line has the new value too", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*value]) bool {
			return code.Holds(strings.ToLower(c.LineAt(&c.Claim.Spot)), normal(c.Claim.altered.new))
		}},
		{Name: "sample", Why: "a sample may set any value", UpTo: claim.RemovedByChange, Applies: func(c claim.Case[*value]) bool {
			saysDefault := strings.Contains(strings.ToLower(c.LineAt(&c.Claim.Spot)), "default")
			isSet := c.Claim.InCode() && !vocab.IsDigit(c.Text()[0]) || c.Says().Own.Has(prose.Example)
			return c.Claim.owner != portOwner && isSet && !saysDefault
		}},
	},
}

func extract(on *claim.Page) []*value {
	if on.Base == nil || len(alterationsOf(on.World)) == 0 {
		return nil
	}
	var found []*value
	for _, piece := range on.Source.Pieces() {
		for offset, word := range valuesIn(on.Source.Of(&piece)) {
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
}

// valuesIn yields the words of a text, with their dots and dashes, and with the commas of a number.
func valuesIn(text string) func(yield func(int, string) bool) {
	joins := func(i int) bool {
		if i+1 >= len(text) || !vocab.IsWordByte(text[i+1]) {
			return false
		}
		return text[i] == '.' || text[i] == '-' && !vocab.IsDigit(text[i-1]) || text[i] == ',' && vocab.IsDigit(text[i-1]) && vocab.IsDigit(text[i+1])
	}
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && (vocab.IsWordByte(text[end]) || end > start && joins(end)) {
				end++
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
		}
	}
}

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
	words := vocab.SplitName(strings.Map(toNameRune, before+" "+after))
	for _, name := range altered.names {
		parts := slices.DeleteFunc(vocab.SplitName(name), vocab.Words(" default get ").Has)
		isSpeltOut := isTelling && len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(words, part) })
		if code.Holds(before, name) || isTelling && code.Holds(after, name) || isSpeltOut {
			return name
		}
	}
	return ""
}

func toNameRune(r rune) rune {
	if r < 128 && vocab.IsWordByte(byte(r)) {
		return r
	}
	return '_'
}

func resolve(w *claim.World, mentions []mention) []claim.Resolution {
	portsInUse := portsStillInUse(w, mentions)
	return claim.Each(func(m mention) claim.Resolution {
		altered := m.Claim.altered
		if file := portsInUse[altered.old]; file != "" && m.Claim.owner == portOwner {
			return claim.Holds(file)
		}
		if stillPairs(altered, m.Claim.owner) {
			return claim.Holds(altered.file.Path())
		}
		return claim.Missing(claim.Fault{Evidence: claim.RemovedByChange, Report: func() claim.Report {
			what := "`" + m.Claim.owner + "`"
			if m.Claim.owner == portOwner {
				what = "the port"
			}
			return claim.Report{
				Message:    fmt.Sprintf("this change altered %s from `%s` to `%s` in `%s:%d`", what, altered.old, altered.new, altered.file.Path(), altered.line),
				Suggestion: fmt.Sprintf("write `%s`, or point to `%s` instead", altered.new, altered.file.Path()),
				Fixes:      []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: altered.new}}, Unsure: true,
			}
		}})
	})(w, mentions)
}

// stillPairs reports whether another line of the file gives the name its old value.
func stillPairs(altered *alteration, owner string) bool {
	for o := range code.Occurrences(altered.file.Path(), altered.file.New.Source, owner) {
		if code.Holds(o.After, altered.old) && !o.InComment() {
			return true
		}
	}
	return false
}

// portsStillInUse returns, for each altered port that other code still uses, a file that does.
func portsStillInUse(w *claim.World, mentions []mention) map[string]string {
	var ports, files []string
	for _, m := range mentions {
		if m.Claim.owner == portOwner {
			ports = append(ports, m.Claim.altered.old)
		}
	}
	if len(ports) == 0 {
		return nil
	}
	for file := range w.Tree.Files("") {
		if code.IsCode(file) && !code.IsTest(file) && !code.IsSample(file) {
			files = append(files, file)
		}
	}
	slices.Sort(ports)
	finder, inUse := code.NewFinder(slices.Values(slices.Compact(ports))), map[string]string{}
	_ = w.Tree.ReadEach(files, func(i int, content []byte) bool { // the tree records what it could not read
		if !code.IsText(files[i], content) {
			return true
		}
		for port, offset := range finder.In(content) {
			if o := code.At(files[i], content, offset, port); isPortIn(o.Text(), port) && !o.InComment() && !code.IsOwnReport(files[i], content) {
				inUse[port] = files[i]
			}
		}
		return true
	})
	return inUse
}
