package refs

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file judges `python -m`. Only a module of a package in the repository can be judged, since any other may be installed.

type module struct {
	claim.Spot
	name string
}

// file is the module's path, without its extension.
func (m *module) file() string { return strings.ReplaceAll(m.name, ".", "/") }

type moduleMention = claim.Mention[*module]

// Modules is the module that a command runs.
var Modules = &claim.Kind[*module]{
	Name: "module", Scope: claim.AboutRepository, Extract: modulesOn, Resolve: resolveModule,
	Sought: func(m moduleMention) string {
		return fmt.Sprintf("a path that ends in `%s.py` or `%[1]s/`", m.Claim.file())
	},
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Gone | prose.Banned},
		{UpTo: claim.Unlisted, Own: claim.Doubts, Around: claim.Doubts},
	},
}

func modulesOn(on *claim.Page) []*module {
	var found []*module
	for piece := range on.Source.Pieces(claim.Command) {
		for _, run := range piece.Uses.Modules {
			found = append(found, &module{claim.Spot{Start: run.Start, End: run.Name.End(), Block: piece.Block, Subject: "python -m " + run.Name.Text}, run.Name.Text})
		}
	}
	return found
}

func findModule(t *tree.Tree, m moduleMention, ends ...string) (found, from string) {
	for _, end := range ends {
		if found, from = paths.Ending(t, m.Doc, end); found != "" {
			break
		}
	}
	return found, from
}

func resolveModule(m moduleMention) claim.Resolution {
	file := m.Claim.file()
	if found, _ := findModule(m.Tree, m, file+".py", file); found != "" {
		return claim.Holds(found)
	}
	top, _, nested := strings.Cut(file, "/")
	var removal, absence *claim.Fault
	if m.Base != nil {
		if was, from := findModule(m.Base.Tree, m, file+".py", file+"/__main__.py"); was != "" && (nested || from == "") {
			lost := m.NewLoss(was, nil)
			removal = lost.Fault(func() claim.Report { return reportLostModule(m, lost) })
		}
	}
	initFile, from := findModule(m.Tree, m, top+"/__init__.py")
	// A folder deep in another package only shares its name with an installed one.
	isOwnPackage := initFile != "" && m.Tree.Stat(tree.Join(from, "__init__.py")) != tree.File
	if nested && isOwnPackage && !m.Tree.Ignored(tree.Join(from, file+".py"), false) {
		absence = claim.Unlisted.Fault(fmt.Sprintf("`%s` fails: the package `%s/` has no module `%s`", m.Text(), tree.Parent(initFile), m.Claim.name[len(top)+1:]), moduleAdvice).
			Unless(vocab.HasPlaceholder(file), "placeholder", "the name is a made-up one").
			Unless(!paths.IsAboutThisTree(m.Page, 1), "other-project", "this file may be about another project")
	}
	return claim.Unknown("it may be installed or generated").Despite(removal, absence)
}

const moduleAdvice = "name a module that exists, or remove the command"

func reportLostModule(m moduleMention, lost *claim.Loss) claim.Report {
	r := claim.Report{Message: fmt.Sprintf("`%s` fails: this change removed `%s`", m.Text(), lost.Path), Suggestion: moduleAdvice, MovedTo: lost.MovedTo()}
	if r.MovedTo != "" {
		r.Message = fmt.Sprintf("`%s` fails: this change moved `%s` to `%s`", m.Text(), lost.Path, r.MovedTo)
	}
	return r
}
