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

type skillOn = claim.Mention[*skill]

// Skill is the name of a skill, slash command or subagent. Only one that the repository had and removed is false,
// since any other may be the user's or a plugin's.
var Skill = &claim.Kind[*skill]{
	Name: "name", Scope: claim.AboutRepository,
	Extract: func(on *claim.Page) []*skill { return skillsIn(on.Source) },
	Resolve: resolveSkill,
	Sought:  func(m skillOn) string { return "a skill, command or subagent called `" + m.Claim.Subject + "`" },
	Hedges:  []claim.Hedge{{UpTo: claim.RemovedByChange, Own: prose.Gone | prose.Dropped | prose.Banned | prose.Quoted}},
}

func mayStillExist(m skillOn, lost *claim.Loss) bool {
	_, kind := m.Tree.Resolve(lost.Path)
	hasFile := path.Base(lost.Path) != "SKILL.md" && len(m.Tree.Named(m.Claim.last()+".md")) > 0
	hasFolder := slices.ContainsFunc(m.Tree.Named(m.Claim.last()), func(p string) bool { return path.Base(tree.Parent(p)) == "skills" })
	return hasFile || hasFolder || kind == tree.Submodule || kind == tree.Outside || m.Tree.Ignored(lost.Path, false)
}

// builtins keep working after a repository drops its own skill or subagent of that name.
const builtins vocab.Words = " add-dir agents batch bug clear code-review compact config context cost debug diff doctor explore export feedback general-purpose help hooks init" +
	" insights login logout loop mcp memory model permissions plan plugin pr-comments release-notes rename resume review rewind run schedule security-review" +
	" simplify skills stats status statusline tasks theme todos upgrade usage verify "

var isBuiltin = builtins.Indexed()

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

func resolveSkill(m skillOn) claim.Resolution {
	if old := renamedInFrontmatter(m.World, m.Claim); old != nil {
		return claim.Missing(skillFault(m, "subagent", m.NewLoss(old.Path, nil)))
	}
	if file := definitions(m.World)[m.Claim.last()]; file != "" {
		if !isCalledFor(m) {
			return claim.NoClaim()
		}
		return claim.Holds(file)
	}
	if isBuiltin(m.Claim.Subject) {
		return claim.NoClaim()
	}
	role, lost := lostDefinition(m.World, m.Claim)
	if lost == nil {
		return claim.Unknown("the repository is not known to have defined it, so it may be the user's or a plugin's")
	}
	before, after := m.Sentence(&m.Claim.Spot)
	isSaidInstalled := prose.InstalledCues.In(prose.PlainWords(before + after))
	return claim.Missing(skillFault(m, role, lost).WeakIf(isSaidInstalled).
		Unless(isSaidInstalled && !m.LineIsOlder(&m.Claim.Spot, lost), "installed", "the sentence says that it is installed from elsewhere").
		Unless(mayStillExist(m, lost), "defined-elsewhere", "it may still be there: under another path, in a submodule or ignored by git"))
}

func skillFault(m skillOn, role string, lost *claim.Loss) *claim.Fault {
	return lost.Fault(func() claim.Report { return reportSkill(m, role, lost) }).
		Unless(!isCalledFor(m), "ordinary-word", "nothing marks the word as a skill or subagent")
}

// byName holds the skills, commands and subagents under the names that Claude Code gives them.
var byName = claim.Once(func(w *claim.World) map[string]*load.Document {
	docs := map[string]*load.Document{}
	for _, doc := range w.Project.Documents {
		if doc.Type == load.Skill || doc.Type == load.Command || doc.Type == load.Subagent {
			docs[doc.Name[strings.LastIndexByte(doc.Name, ':')+1:]] = doc
		}
	}
	return docs
})

// renamedInFrontmatter returns the base's subagent whose file the change kept and whose `name`, by which alone it is called, it altered.
func renamedInFrontmatter(w *claim.World, n *skill) *load.Document {
	if w.Base == nil || n.slashed || byName(w)[n.last()] != nil {
		return nil
	}
	old := byName(w.Base)[n.last()]
	if old == nil || old.Type != load.Subagent {
		return nil
	}
	if now := w.PageAt(old.Path); now == nil || now.Doc.Front.Get("name").Value == "" {
		return nil
	}
	return old
}

// isCalledFor is false for an ordinary word that nothing marks as a skill or subagent.
func isCalledFor(m skillOn) bool {
	return strings.Contains(m.Claim.Subject, "-") || isMarked(m)
}

// isMarked reports whether a slash, a key of the frontmatter or a word beside the name says what it is.
func isMarked(m skillOn) bool {
	if m.Claim.slashed || m.Claim.Block == nil {
		return true
	}
	before, after := m.Sentence(&m.Claim.Spot)
	return prose.RoleCues.In(prose.PlainWords(before).Last(2)) || prose.RoleCues.In(prose.PlainWords(after).First(1))
}

// lostDefinition finds the removed file that defined a name.
func lostDefinition(w *claim.World, n *skill) (role string, lost *claim.Loss) {
	if w.Base != nil {
		// This also finds what a plugin in the repository, or a link, defined.
		old := byName(w.Base)[n.last()]
		if old != nil && old.Loads != load.Never && w.Change.Removed(old.Path) && (!n.slashed || old.Type != load.Subagent) && (n.last() == n.Subject || old.Name == n.Subject) {
			return string(old.Type), w.LossOf(old.Path)
		}
	}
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

func reportSkill(m skillOn, role string, lost *claim.Loss) claim.Report {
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
		// A plain word may mean something else too, and a command that became a subagent is called in another way.
		Unsure: !isMarked(m) || (successor.Doc.Type == load.Subagent) != (role == "subagent") || m.Says().Has(prose.Example),
	}
}
