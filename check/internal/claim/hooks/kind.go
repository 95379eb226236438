// Package hooks judges the scripts that a hook or a status line runs.
package hooks

import (
	"fmt"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
)

type script struct {
	claim.Spot
	// isSpelt says that the spot holds the path and nothing else.
	isSpelt bool
}

type mention = claim.Mention[*script]

// Kind is a path that a configured command is sure to run.
var Kind = &claim.Kind[*script]{
	Name: "hook", Extract: extract, Resolve: claim.Each(resolve),
	Sought: func(m mention) string { return "the file `" + tree.Join(m.Doc.Home, m.Claim.Ref) + "`" },
}

func extract(on *claim.Page) []*script {
	doc := on.Doc
	if doc.Settings == nil || doc.User || doc.Shipped {
		return nil
	}
	var found []*script
	for _, hook := range doc.Settings.Hooks {
		for _, p := range scriptsIn(hook.Value) {
			found = append(found, locate(doc, hook, p))
		}
	}
	return found
}

func locate(doc *load.Document, hook load.Setting, p string) *script {
	s := &script{Spot: claim.Spot{Start: hook.Start, End: hook.End, Subject: p, Ref: p}}
	if at := strings.Index(doc.Text.Source[hook.Start:hook.End], p); at >= 0 {
		s.Start, s.End, s.isSpelt = hook.Start+at, hook.Start+at+len(p), true
	}
	return s
}

// scriptsIn returns the paths, from the project's folder, that a command is sure to run.
func scriptsIn(command string) (scripts []string) {
	calls, _ := new(shell.Reader).Read(command, 0)
	for _, call := range calls {
		if call.When == shell.Perhaps || call.AfterTest {
			continue
		}
		var uses toolchain.Uses
		uses.Read(call, false)
		for _, file := range uses.Files {
			p, rooted := file.Below(shell.ProjectDir)
			isInterpreted := file.Start != call.Args[0].Start
			// A runner takes a package or a module by a name that looks like a path, but has no extension.
			mayBePackage := isInterpreted && path.Ext(p) == ""
			startsInProject := rooted || file.Dir == "" && strings.Contains(p, "/")
			if file.Role == toolchain.Run && startsInProject && isPlainPath(p) && !mayBePackage {
				scripts = append(scripts, path.Clean(p))
			}
		}
	}
	return scripts
}

func isPlainPath(p string) bool {
	return p != "" && !strings.ContainsAny(p[:1], "/~-@") && !strings.ContainsAny(p, `$*?:\%=`)
}

func resolve(m mention) claim.Resolution {
	resolved, kind := m.Tree.Resolve(tree.Join(m.Doc.Home, m.Claim.Ref))
	if fromRoot, kindFromRoot := m.Tree.Resolve(m.Claim.Ref); kindFromRoot == tree.File {
		resolved, kind = fromRoot, kindFromRoot
	}
	switch {
	case kind == tree.File || kind == tree.Dir:
		return claim.Holds(resolved)
	case kind != tree.Missing:
		return claim.Unknown("it lies in a submodule or outside the repository")
	case m.Tree.Ignored(resolved, false) || strings.Contains(resolved, "node_modules/"):
		return claim.Unknown("git ignores that path, so it may be on disk")
	}
	if lost := m.LossOf(resolved); lost != nil {
		return claim.Missing(lost.Fault(func() claim.Report { return report(m, lost.Fate(), lost.MovedTo()) }))
	}
	return claim.Missing(claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return report(m, "does not exist", "") }})
}

// report offers a new path only where the script itself moved there: whatever it names will run.
func report(m mention, fate, movedTo string) claim.Report {
	r := claim.Report{Message: fmt.Sprintf("this command runs `%s`, which %s", m.Claim.Ref, fate), Suggestion: "correct the path, or remove the hook"}
	if m.Tree.Stat(movedTo) != tree.File {
		return r
	}
	better := tree.Relative(m.Doc.Home, movedTo)
	r.MovedTo, r.Suggestion = movedTo, "write `"+better+"`"
	needsQuoting := strings.ContainsAny(better, " \"'\\$`;&|<>()")
	// Under another extension it needs another interpreter, and without a slash it is sought on the PATH.
	runsAlike := path.Ext(better) == path.Ext(m.Claim.Ref) && strings.Contains(better, "/")
	if m.Claim.isSpelt && !needsQuoting && runsAlike {
		r.Fixes = []claim.Fix{{Start: m.Claim.Start, End: m.Claim.End, Text: better}}
	}
	return r
}
