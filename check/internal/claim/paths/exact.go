package paths

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// A reader finds a path by its end, but a shell does not. This file holds what follows for the paths that commands need.

// mustBeExact is true for what a command runs or enters, and for an entry of a drawing.
func (m *mention) mustBeExact() bool {
	return m.place == asProgram || m.entered || m.place == inDrawing
}

// staysTrueAsEnd reports whether an earlier move left the reference true, though only as the end of the new path.
func (m *mention) staysTrueAsEnd() bool {
	return m.lost.Step != nil && m.now.path != "" && !m.mustBeExact() && m.lost.MovedTo() == m.now.path
}

// projectFiles mark a folder in which people run commands without saying so.
const projectFiles vocab.Words = " package.json pyproject.toml setup.py requirements.txt Cargo.toml go.mod Gemfile composer.json mix.exs Makefile "

// isRunFromWrongFolder reports whether a script is found only below a folder that nothing tells the reader to enter.
func (m *mention) isRunFromWrongFolder() bool {
	isElsewhere := m.now.tier != anchored && m.now.matches == 1 && m.under == "" && m.now.from != ""
	// A name of one word, such as `index.ts`, stands for any script.
	isOwnName := m.isFile() && len(vocab.SplitName(m.name)) > 1
	if m.place != asProgram || !isElsewhere || !m.page.IsProjectGuide() || !isOwnName {
		return false
	}
	if strings.Contains(m.page.Doc.Text.Source, "cd "+m.now.from) {
		return false
	}
	return !slices.ContainsFunc(m.page.Tree.List(m.now.from), projectFiles.Has)
}

func (m *mention) reportWrongFolder() claim.Report {
	report := claim.Report{MovedTo: m.now.path}
	report.Message = fmt.Sprintf("`%s` runs only from `%s/`, which the command does not enter", m.text(), m.now.from)
	report.Suggestion, report.Fixes = m.rewrite(m.page.Doc.Home, m.now.path)
	return report
}

// isOwnScript reports whether a skill runs a script by a path into its own folder.
func (m *mention) isOwnScript(g gap) bool {
	doc := m.page.Doc
	return doc.Type == load.Skill && m.place == asProgram && vocab.IsSource(m.name) && tree.Within(g.full, doc.Bundle) && m.under == ""
}

// isLeftOutByIgnore reports whether the rule that would ignore a skill's script covers the skill too, which git holds all the same.
// The script was then never committed, and no clone has it.
func (m *mention) isLeftOutByIgnore() bool {
	t, skill := m.page.Tree, m.page.Doc.Path
	return m.isOwnScript(m.deepestFolder()) && t.Tracked(skill) && t.Ignored(skill, false)
}
