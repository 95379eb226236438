package refs

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file judges the `@` imports that name nothing. Those that miss an existing file are a matter of loading.

type directive struct {
	claim.Spot
	*load.Import
}

type importMention = claim.Mention[*directive]

// Imports is an import.
var Imports = &claim.Kind[*directive]{
	Name: "import", Extract: importsOn, Resolve: resolveImport,
	Sought: func(m importMention) string { return "the file `" + m.Claim.Target + "`" },
}

func importsOn(on *claim.Page) []*directive {
	var found []*directive
	for i := range on.Doc.Imports {
		imp := &on.Doc.Imports[i]
		name := strings.TrimPrefix(on.Doc.Text.Source[imp.Start:imp.End], "@")
		found = append(found, &directive{claim.Spot{Start: imp.Start, End: imp.End, Block: on.Doc.Markdown.BlockAt(imp.Start), Subject: name}, imp})
	}
	return found
}

func resolveImport(m importMention) claim.Resolution {
	target := m.Claim.Target
	switch {
	case m.Claim.Missing:
	case m.Claim.Fault != load.ImportSound:
		return claim.Holds(m.Claim.Meant).Because(fmt.Sprintf("`%s` exists; whether it loads is for the rule `broken-import`", m.Claim.Meant))
	case m.Exists(target) && !tree.IsAbs(target):
		return claim.Holds(target)
	default:
		return claim.NoClaim()
	}
	isExample := m.Says().Own.Has(prose.Example|prose.Maybe|prose.Quoted) && !standsAlone(m)
	isMadeUp := vocab.HasPlaceholder(m.Claim.Subject) && m.Says().Has(prose.Example)
	absent := (&claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return reportImport(m, "does not exist", "") }}).
		Unless(isExample, "example", "the sentence gives it as an example or an option").
		Unless(isMadeUp, "placeholder", "it is a made-up name in an example")
	// A removal overrules those doubts only about a line that is older.
	if lost := m.LossOf(target); lost != nil && (!isExample && !isMadeUp || m.LineIsOlder(&m.Claim.Spot, lost)) {
		return claim.Missing(lost.Fault(func() claim.Report {
			r := reportImport(m, lost.Fate(), lost.MovedTo())
			r.Unsure = !lost.IsSureMove()
			return r
		}), absent)
	}
	return claim.Missing(absent)
}

func reportImport(m importMention, fate, movedTo string) claim.Report {
	r := claim.Report{Message: fmt.Sprintf("`%s` imports nothing: `%s` %s", m.Text(), m.Claim.Target, fate), Suggestion: "correct the path, or remove the import"}
	if movedTo == "" {
		return r
	}
	way := strings.ReplaceAll(tree.Relative(tree.Parent(m.Doc.Path), movedTo), " ", `\ `)
	// An import that starts with a character beyond ASCII does not load.
	if strings.HasPrefix(m.Claim.Subject, "./") && !strings.HasPrefix(way, "../") || !vocab.IsASCII(way[:1]) {
		way = "./" + way
	}
	r.MovedTo, r.Suggestion = movedTo, fmt.Sprintf("write `@%s`", way)
	// Under another extension it might not load.
	if vocab.Extension(movedTo) == vocab.Extension(m.Claim.Target) {
		r.Fixes = []claim.Fix{{Start: m.Claim.Spot.Start, End: m.Claim.Spot.End, Text: "@" + way}}
	}
	return r
}

func standsAlone(m importMention) bool {
	before := m.Doc.Text.Source[:m.Claim.Spot.Start]
	return strings.Trim(before[strings.LastIndexByte(before, '\n')+1:], " \t-*") == ""
}
