package lists

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file judges "there are no tests" and "there is no linter".

// thing is what a project may be said to lack.
type thing struct {
	subject, words string
	denials        prose.Cues
	// find returns a file that shows it, or "", and whether it is one of few.
	find func(*claim.Page) (file string, isFew bool)
}

var things = []*thing{
	{"tests", "tests", prose.NoTestsCues, testFile},
	{"linter", "a linter", prose.NoLinterCues, linterFile},
}

type denial struct {
	claim.Spot
	of *thing
	// isAlone is set where the sentence says nothing else.
	isAlone bool
}

type denialMention = claim.Mention[*denial]

// Denials is a sentence that denies something of the whole project.
var Denials = &claim.Kind[*denial]{
	Name: "absence", Scope: claim.ProjectGuides, Extract: denialsOn, Resolve: resolveDenial,
	Sought: func(m denialMention) string { return "files that show " + m.Claim.of.words },
	Hedges: []claim.Hedge{{UpTo: claim.Unlisted, Around: prose.Example | prose.Maybe | prose.Outside}},
}

func denialsOn(on *claim.Page) []*denial {
	var found []*denial
	for _, block := range on.Doc.Markdown.Blocks {
		text := on.Doc.Markdown.Of(block)
		if block.Kind != markdown.Paragraph || block.Parent != nil || !vocab.HoldsAny(text, "no ", "No ") || !vocab.HoldsAny(text, "test", "lint") {
			continue
		}
		for start, end := range prose.Sentences(on.Doc.Text.Source, block.Start, block.End) {
			// What follows a semicolon or a dash is advice, and does not narrow the denial.
			sentence := on.Doc.Text.Source[start:end]
			clause, _, _ := strings.Cut(strings.NewReplacer(" — ", ";", " - ", ";").Replace(sentence), ";")
			words := prose.Plain(strings.ReplaceAll(string(prose.PlainWords(clause)), " automated ", " "))
			if !isBareDenial(words) {
				continue
			}
			for _, t := range things {
				if isDirect := t.denials.In(words); isDirect || t.isListedIn(words) {
					found = append(found, &denial{claim.Spot{Start: start, End: end, Block: block, Subject: t.subject}, t, isDirect && clause == sentence})
				}
			}
		}
	}
	return found
}

// isListedIn is true for a later item of "no bundler, linter or test suite".
func (t *thing) isListedIn(words prose.Plain) bool {
	_, list, _ := strings.Cut(string(words), " no ")
	for strings.Contains(list, " or ") || strings.HasPrefix(list, "or ") {
		if _, list, _ = strings.Cut(list, " "); t.denials.In(prose.Plain(" no " + list)) {
			return true
		}
	}
	return false
}

// denialWords are all that a denial may be made of.
const denialWords vocab.Words = " no there there's are is currently yet still at the moment this project repo repository codebase has have we in configured set up setup" +
	" exist exists present automated formal a any note for now available defined installed or tests test testing suite framework runner linter linters linting lint formatter" +
	" bundler build step system ci pipeline and "

// isBareDenial reports whether a sentence has no word that narrows it, as "no tests for the parser" or "if there are no tests" do.
func isBareDenial(words prose.Plain) bool {
	isNarrowed := slices.ContainsFunc(strings.Fields(string(words)), func(word string) bool { return !denialWords.Has(word) })
	// "No tests" alone may be an item of a checklist, and a last "for" or "in" stood before a path.
	return !isNarrowed && prose.StateCues.In(words) && !words.EndsWith("for") && !words.EndsWith("in")
}

func resolveDenial(m denialMention) claim.Resolution {
	evidence, isFew := m.Claim.of.find(m.Page)
	if evidence == "" {
		return claim.Holds("").Because("no file shows " + m.Claim.of.words)
	}
	fault := claim.Unlisted.Fault(fmt.Sprintf("this denies having %s, but there is `%s`", m.Claim.of.words, evidence), "give the command that runs it instead")
	return claim.Missing(fault.WeakIf(isFew || !m.Claim.isAlone).
		Unless(m.Doc.Scope != nil, "scoped-rule", "the rule speaks only of some files"))
}
