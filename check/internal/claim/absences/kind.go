// Package absences judges "there are no tests" and "there is no linter".
package absences

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// thing is what a project may be said to lack.
type thing struct {
	subject, words string
	denials        *prose.Cues
	// find returns a file that shows it, or "".
	find func(*claim.Page) string
}

var things = []*thing{
	{"tests", "tests", prose.NoTestsCues, testFile},
	{"linter", "a linter", prose.NoLinterCues, linterFile},
}

type denial struct {
	claim.Spot
	of *thing
}

type mention = claim.Mention[*denial]

// Kind is a sentence that denies something of the whole project.
var Kind = &claim.Kind[*denial]{
	Name: "absence", Scope: claim.ProjectGuides, Extract: extract, Resolve: claim.Each(resolve),
	Sought: func(m mention) string { return "files that show " + m.Claim.of.words },
	Hedges: []claim.Hedge{{UpTo: claim.Unlisted, Around: prose.Example | prose.Maybe | prose.Outside}},
	Guards: []claim.Guard[*denial]{
		{Name: "scoped-rule", Why: "the rule speaks only of some files", UpTo: claim.Unlisted, Applies: func(c claim.Case[*denial]) bool { return c.Doc.Scope != nil }},
	},
}

func extract(on *claim.Page) []*denial {
	var found []*denial
	for _, block := range on.Doc.Markdown.Blocks {
		text := on.Doc.Markdown.Of(block)
		mayDeny := strings.Contains(text, "o test") || strings.Contains(text, "o lint") || strings.Contains(text, "o automated")
		if block.Kind != markdown.Paragraph || block.Parent != nil || !mayDeny {
			continue
		}
		for start, end := range prose.Sentences(on.Doc.Text.Source, block.Start, block.End) {
			words := prose.Plain(strings.ReplaceAll(string(prose.PlainWords(on.Doc.Text.Source[start:end])), " automated ", " "))
			if i := slices.IndexFunc(things, func(t *thing) bool { return t.denials.In(words) }); i >= 0 && isBareDenial(words) {
				found = append(found, &denial{claim.Spot{Start: start, End: end, Block: block, Subject: things[i].subject}, things[i]})
			}
		}
	}
	return found
}

// denialWords are all that a denial may be made of.
const denialWords vocab.Words = " no there there's are is currently yet still at the moment this project repo repository codebase has have we in configured set up setup" +
	" exist exists present automated formal a any note for now available defined installed or tests test testing suite framework runner linter linters linting lint formatter "

// isBareDenial reports whether a sentence has no word that narrows it, as "no tests for the parser" or "if there are no tests" do.
func isBareDenial(words prose.Plain) bool {
	for word := range strings.FieldsSeq(string(words)) {
		if !denialWords.Has(word) {
			return false
		}
	}
	// "No tests" alone may be an item of a checklist, and a last "for" or "in" stood before a path.
	return prose.StateCues.In(words) && !words.EndsWith("for") && !words.EndsWith("in")
}

func resolve(m mention) claim.Resolution {
	evidence := m.Claim.of.find(m.Page)
	if evidence == "" {
		return claim.Holds("").Because("no file shows " + m.Claim.of.words)
	}
	return claim.Missing(claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report {
		return claim.Report{Message: fmt.Sprintf("this denies having %s, but there is `%s`", m.Claim.of.words, evidence), Suggestion: "give the command that runs it instead"}
	}})
}

var testMarks = []string{".test.", ".spec.", "_test.", "_spec."}

// testFile returns one of the test files of the page's folder, if there are several.
func testFile(on *claim.Page) string {
	const several = 3
	count := 0
	for file := range on.Tree.Files(on.Doc.Home) {
		name := path.Base(file)
		isTest := strings.HasPrefix(name, "test_") || slices.ContainsFunc(testMarks, func(mark string) bool { return strings.Contains(name, mark) })
		isHidden := strings.Contains("/"+file, "/.")
		if isTest && vocab.IsSource(name) && !vocab.InOutputFolder(file) && !isHidden {
			if count++; count == several {
				return file
			}
		}
	}
	return ""
}

var linterFiles = []string{"eslint.config.", ".eslintrc", "biome.json", ".golangci.", "ruff.toml", ".ruff.toml", ".flake8", ".pylintrc", ".rubocop.yml", ".oxlintrc", ".swiftlint."}

func linterFile(on *claim.Page) string {
	for _, name := range on.Tree.List(on.Doc.Home) {
		if slices.ContainsFunc(linterFiles, func(start string) bool { return strings.HasPrefix(name, start) }) {
			return tree.Join(on.Doc.Home, name)
		}
	}
	return ""
}
