// Package names judges the skills, slash commands and subagents that a text calls for.
// Only one that the repository had and removed is false, since any other may be the user's or a plugin's.
package names

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

type mention = claim.Mention[*name]

// Kind is the name of a skill, slash command or subagent.
var Kind = &claim.Kind[*name]{
	Name: "name", Scope: claim.AboutRepository,
	Extract: func(on *claim.Page) []*name { return namesIn(on.Source) },
	Resolve: claim.Each(resolve),
	Sought:  func(m mention) string { return "a skill, command or subagent called `" + m.Claim.Subject + "`" },
	Hedges:  []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Gone | prose.Dropped | prose.Banned | prose.Quoted}},
	Guards:  guards,
}

// builtins keep working after a repository drops its own skill or subagent of that name.
const builtins vocab.Words = " add-dir agents batch bug clear code-review compact config context cost debug diff doctor explore export feedback general-purpose help hooks init" +
	" insights login logout loop mcp memory model permissions plan plugin pr-comments release-notes rename resume review rewind run schedule security-review" +
	" simplify skills stats status statusline tasks theme todos upgrade usage verify "

// definitions returns the file that defines each name by which a skill, command or subagent may be called.
var definitions = claim.Once(func(w *claim.World) map[string]string {
	files := map[string]string{}
	for _, doc := range w.Project.Documents {
		if doc.Type == load.Skill || doc.Type == load.Command || doc.Type == load.Subagent {
			for _, called := range []string{doc.Name, doc.Front.Get("name").Value, path.Base(doc.Bundle), strings.TrimSuffix(path.Base(doc.Path), ".md")} {
				files[called], files[called[strings.LastIndexByte(called, ':')+1:]] = doc.Path, doc.Path
			}
		}
	}
	return files
})

func resolve(m mention) claim.Resolution {
	if file := definitions(m.World)[m.Claim.last()]; file != "" {
		if !isCalledFor(m) {
			return claim.NoClaim()
		}
		return claim.Holds(file)
	}
	if builtins.Has(m.Claim.Subject) {
		return claim.NoClaim()
	}
	role, lost := lostDefinition(m.World, m.Claim)
	if lost == nil {
		return claim.Unknown("the repository is not known to have defined it, so it may be the user's or a plugin's")
	}
	return claim.Missing(lost.Fault(func() claim.Report { return report(m, role, lost) }))
}

// isCalledFor is false for an ordinary word that nothing marks as a skill or subagent.
func isCalledFor(m mention) bool {
	if m.Claim.slashed || m.Claim.Block == nil || strings.Contains(m.Claim.Subject, "-") {
		return true
	}
	before, after := m.Sentence(&m.Claim.Spot)
	return prose.RoleCues.In(prose.PlainWords(before).Last(2)) || prose.RoleCues.In(prose.PlainWords(after).First(1))
}

// lostDefinition finds the removed file that defined a name.
func lostDefinition(w *claim.World, n *name) (role string, lost *claim.Loss) {
	earlier := []*tree.Tree{w.History().Gone}
	if w.Base != nil {
		earlier = slices.Insert(earlier, 0, w.Base.Tree)
	}
	for _, t := range earlier {
		for _, p := range t.Named(n.last()) {
			inSkills := strings.HasSuffix(p, ".claude/skills/"+n.Subject) || strings.HasSuffix(p, ".agents/skills/"+n.Subject)
			if inSkills && t.Stat(p+"/SKILL.md") == tree.File {
				return "skill", w.LossOf(p + "/SKILL.md")
			}
		}
		for _, p := range t.Named(n.last() + ".md") {
			switch {
			case strings.HasSuffix(p, ".claude/commands/"+strings.ReplaceAll(n.Subject, ":", "/")+".md"):
				return "command", w.LossOf(p)
			case strings.Contains(p, ".claude/agents/") && n.last() == n.Subject && !n.slashed:
				return "subagent", w.LossOf(p)
			}
		}
	}
	return "", nil
}

func report(m mention, role string, lost *claim.Loss) claim.Report {
	old := m.Claim.Subject
	successor := m.PageAt(lost.MovedTo())
	if successor == nil || successor.Doc.Name == "" {
		return claim.Report{Message: fmt.Sprintf("the %s `%s` (`%s`) was deleted %s", role, old, lost.Path, lost.Cause()), Suggestion: claim.Removal}
	}
	renamed := successor.Doc.Name
	return claim.Report{
		Message:    fmt.Sprintf("the %s `%s` was renamed to `%s` %s", role, old, renamed, lost.Cause()),
		Suggestion: fmt.Sprintf("write `%s`", strings.TrimSuffix(m.Text(), old)+renamed),
		MovedTo:    successor.Doc.Path,
		Fixes:      []claim.Fix{{Start: m.Claim.End - len(old), End: m.Claim.End, Text: renamed}},
	}
}
