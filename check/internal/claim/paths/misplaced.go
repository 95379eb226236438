package paths

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file weighs a reference that may well lead somewhere, but not as the text needs it to.

// patternFault holds the pattern below a folder to the files in it.
func (m *mention) patternFault() *claim.Fault {
	p, folder := m.page, m.now.path
	if m.glob == "" || m.now.tier != anchored || strings.Count(m.glob, "{") > 2 || p.Tree.Stat(folder) != tree.Dir {
		return nil
	}
	matches := func(t *tree.Tree, glob string) bool {
		for file := range t.Files(folder) {
			if doublestar.MatchUnvalidated(strings.TrimSuffix(glob, "/")+"{,/**}", file[len(folder)+1:]) {
				return true
			}
		}
		return false
	}
	fault := func(evidence claim.Evidence, when string) *claim.Fault {
		return &claim.Fault{Evidence: evidence, Report: func() claim.Report {
			return claim.Report{
				Subject: m.Subject + "/" + m.glob, Message: fmt.Sprintf("`%s` matches nothing%s", m.text(), when),
				Suggestion: "write a pattern that matches the files as they now are, or remove it",
			}
		}}
	}
	// Plans, notes and data come and go, unless the pattern spells much of a name.
	const muchOfName = 8
	isSpecific := vocab.IsSource(m.glob) || len(strings.Trim(strings.TrimSuffix(path.Base(m.glob), path.Ext(m.glob)), "*")) >= muchOfName
	mayBeEmptied := p.Base != nil && p.Change.Removed(folder) && !vocab.IsProse(m.glob)
	mayBeWrong := isSpecific && p.IsProjectGuide() && isPlainPlace(m.reference)
	switch {
	case !mayBeEmptied && !mayBeWrong, matches(p.Tree, m.glob):
	case mayBeEmptied && matches(p.Base.Tree, m.glob):
		return fault(claim.RemovedByChange, " after this change")
	case mayBeWrong && !matches(p.Tree, "**/"+m.glob) && !p.Tree.Ignored(tree.Join(folder, strings.ReplaceAll(m.glob, "*", "x")), false):
		return fault(claim.Plausible, "")
	}
	return nil
}

// placeFault is for what is found, but only in a folder other than the one that the text gives.
func (m *mention) placeFault() *claim.Fault {
	if m.now.tier == nowhere || m.now.tier == anchored || !m.page.IsProjectGuide() {
		return nil
	}
	report := claim.Report{MovedTo: m.now.path, Suggestion: fmt.Sprintf("refer to `%s`, or remove the entry", m.now.path)}
	switch home := m.homeOfList(); {
	case m.isRunFromWrongFolder():
		report.Message = fmt.Sprintf("`%s` runs only from `%s/`, which the command does not enter", m.text(), m.now.from)
		report.Suggestion, report.Fixes = m.rewrite(m.page.Doc.Home, m.now.path)
	case home != "" && !slices.ContainsFunc(m.page.Tree.Ending(m.name), func(p string) bool { return tree.Within(p, home) }):
		report.Message = fmt.Sprintf("`%s` is listed under `%s/`, which holds no such thing", m.text(), home)
	default:
		return nil
	}
	return &claim.Fault{Evidence: claim.Plausible, Report: func() claim.Report { return report }}
}

// projectFiles mark a folder in which people run commands without saying so.
const projectFiles vocab.Words = " package.json pyproject.toml setup.py requirements.txt Cargo.toml go.mod Gemfile composer.json mix.exs Makefile "

// isRunFromWrongFolder reports whether a script is found only below a folder that nothing tells the reader to enter.
func (m *mention) isRunFromWrongFolder() bool {
	if m.place != asProgram || m.now.matches > 1 || m.under != "" || m.now.from == "" || !m.isFile() || !m.isDistinctive() {
		return false
	}
	return !strings.Contains(m.page.Doc.Text.Source, "cd "+m.now.from) && !slices.ContainsFunc(m.page.Tree.List(m.now.from), projectFiles.Has)
}

// list is the items or rows that stand side by side.
type list struct{ outer, parent *markdown.Block }

// homeOfList returns the folder that the text above a list names, if the mention is an entry and most entries lie there. Else it returns "".
func (m *mention) homeOfList() string {
	if m.place != inSpan || m.dotted || m.rooted || !m.looksLikePath() || !m.leadsItem() {
		return ""
	}
	return m.page.homes()[list{m.Block.Outer, m.Block.Parent}]
}

func (p *page) homesOfLists() map[list]string {
	type inFolder struct {
		list
		folder string
	}
	sizes, counts := map[list]int{}, map[inFolder]int{}
	for _, m := range p.mentions {
		if m.place != inSpan || !m.leadsItem() {
			continue
		}
		own := list{m.Block.Outer, m.Block.Parent}
		sizes[own]++
		if m.now.tier == anchored && slices.ContainsFunc(p.foldersAround(m.reference), func(named string) bool { return named != "" && tree.EndsWith(m.now.from, named) }) {
			counts[inFolder{own, m.now.from}]++
		}
	}
	homes := map[list]string{}
	for in, count := range counts {
		if count >= 2 && count*2 > sizes[in.list] {
			homes[in.list] = in.folder
		}
	}
	return homes
}
