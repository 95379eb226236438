// Package configured judges the paths that configuration names: what hooks, MCP servers and a skill's !`commands` run, and a plugin's parts.
package configured

import (
	"fmt"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// need is how surely a missing path breaks what names it.
type need uint8

const (
	// required is a script that is run, or a part of a plugin.
	required need = iota
	// likely is a file that is read, which an earlier step may have made.
	likely
	// possible is any other argument. It counts only once the change removes it.
	possible
)

// reference is a path in configuration. Its Ref is the path from base.
type reference struct {
	claim.Spot
	base string
	// fromProject is set where base is the folder that Claude Code is launched in, which may also be the repository's root.
	fromProject bool
	// isSpelt says that the spot holds the path and nothing else.
	isSpelt bool
	need    need
	// lead words a message up to the path, and advice goes with it where there is no new path.
	lead, advice string
	// group is the subject of faults that cost once together, or "".
	group string
}

type mention = claim.Mention[*reference]

func newKind(name string, extract func(*claim.Page) []*reference) *claim.Kind[*reference] {
	return &claim.Kind[*reference]{
		Name: name, Extract: extract, Resolve: resolve,
		Sought: func(m mention) string { return "`" + tree.Join(m.Claim.base, m.Claim.Ref) + "`" },
	}
}

// newReference places a path inside the string that holds it.
func newReference(source string, in setup.Literal, base, p string) *reference {
	r := &reference{Spot: claim.Spot{Start: in.Start, End: in.End, Subject: p, Ref: p}, base: base}
	if at := strings.Index(source[in.Start:in.End], p); at >= 0 {
		r.Start, r.End, r.isSpelt = in.Start+at, in.Start+at+len(p), true
	}
	return r
}

// find returns where a reference leads.
func (r *reference) find(t *tree.Tree) (string, tree.Kind) {
	resolved, kind := t.Resolve(tree.Join(r.base, r.Ref))
	if kind == tree.Missing && r.fromProject {
		if fromRoot, kindFromRoot := t.Resolve(r.Ref); kindFromRoot == tree.File {
			return fromRoot, kindFromRoot
		}
	}
	return resolved, kind
}

func resolve(m mention) claim.Resolution {
	resolved, kind := m.Claim.find(m.Tree)
	switch {
	case kind == tree.File || kind == tree.Dir:
		return claim.Holds(resolved)
	case kind != tree.Missing:
		return claim.Unknown("it lies in a submodule or outside the repository")
	case m.Tree.Ignored(resolved, path.Ext(resolved) == "") || strings.Contains(resolved, "node_modules/"):
		return claim.Unknown("git ignores that path, so it may be on disk")
	case m.Claim.need == possible && (m.Base == nil || !m.Change.Removed(resolved)):
		return claim.Unknown("it is an argument, which need not be a path that exists")
	}
	absent := &claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return reportUnlisted(m) }}
	absent = absent.WeakIf(m.Claim.need != required && !isInSkillFolder(m) && m.Tree.OtherCase(tree.Join(m.Claim.base, m.Claim.Ref)) == "")
	if lost := m.LossOf(resolved); lost != nil {
		return claim.Missing(lost.Fault(func() claim.Report { return reportLoss(m, lost) }), absent)
	}
	return claim.Missing(absent)
}

// isInSkillFolder reports whether the path starts from the skill's folder, where a command does not.
func isInSkillFolder(m mention) bool {
	return m.Claim.fromProject && m.Doc.Bundle != "" && m.Exists(tree.Join(m.Doc.Bundle, m.Claim.Ref))
}

func reportLoss(m mention, lost *claim.Loss) claim.Report {
	r := report(m, lost.Fate(), lost.MovedTo())
	// Two short scripts of one name can pass for a move by their first lines alone.
	isSameContent := lost.Step == nil && m.Change.MovedUnchanged(lost.Path)
	r.Unsure = !isSameContent && m.Tree.Stat(r.MovedTo) == tree.File
	return r
}

func reportUnlisted(m mention) claim.Report {
	r, c := report(m, "does not exist", ""), m.Claim
	if other := m.Tree.OtherCase(tree.Join(c.base, c.Ref)); other != "" {
		return report(m, "differs in case from `"+other+"`, and is not found on Linux", other)
	}
	// The usual slip is to start from the wrong folder. That is a guess, so it gets no fix.
	if isInSkillFolder(m) {
		r.Suggestion = "a command starts in the project's folder, and this file is `" + tree.Join(m.Doc.Bundle, c.Ref) + "`"
	} else if fromTop := tree.Join(m.Doc.Home, c.Ref); fromTop != c.base && tree.Within(fromTop, c.base) && m.Exists(fromTop) {
		r.Suggestion = "paths start at the plugin's folder: write `./" + tree.Relative(c.base, fromTop) + "`"
	}
	return r
}

// report offers a new path only where the file itself moved there: whatever it names will run.
func report(m mention, fate, movedTo string) claim.Report {
	c := m.Claim
	r := claim.Report{Message: fmt.Sprintf("%s `%s`, which %s", c.lead, c.Ref, fate), Suggestion: c.advice, Subject: c.group}
	if kind := m.Tree.Stat(movedTo); movedTo == "" || kind != tree.File && kind != tree.Dir {
		return r
	}
	r.MovedTo = movedTo
	if !tree.Within(movedTo, c.base) && !c.fromProject {
		return r // an installed plugin or skill has only its own folder
	}
	better := tree.Relative(c.base, movedTo)
	r.Suggestion = "write `" + better + "` for `" + c.Ref + "`"
	needsQuoting := strings.ContainsAny(better, " \"'\\$`;&|<>()")
	// Under another extension it needs another interpreter, and without any slash it is sought on the PATH.
	keepsSlash := strings.Contains(better, "/") || strings.HasSuffix(m.Doc.Text.Source[:c.Start], "/")
	if c.isSpelt && !needsQuoting && keepsSlash && path.Ext(better) == path.Ext(c.Ref) {
		r.Fixes = []claim.Fix{{Start: c.Start, End: c.End, Text: better}}
	}
	return r
}
