// Package commands judges the scripts, targets, recipes and packages that a command tells a build tool to run.
package commands

import (
	"fmt"
	"path"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/configured"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/tree"
)

type command struct {
	claim.Spot
	task *toolchain.Task
	name string
}

type mention = claim.Mention[*command]

// Kind is a task in a command line.
var Kind = &claim.Kind[*command]{
	Name: "command", Scope: claim.AboutRepository,
	Extract: func(on *claim.Page) []*command { return append(inHooks(on), commandsIn(on.Source)...) },
	Resolve: claim.Each(resolve), Sought: sought,
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Gone | prose.Banned},
		{UpTo: claim.Unlisted, Own: prose.AnyHedge &^ prose.ToBeMade, Around: prose.Gone | prose.Banned | prose.Outside},
	},
	Guards: guards,
}

var commandsIn = claim.Once(func(source *claim.Source) []*command {
	var found []*command
	for _, piece := range source.Pieces() {
		if piece.Form != claim.Command {
			continue
		}
		for i := range piece.Uses.Tasks {
			found = append(found, newCommand(&piece.Uses.Tasks[i], piece.Block))
		}
	}
	return found
})

func inHooks(on *claim.Page) (found []*command) {
	for _, task := range configured.Tasks(on.Doc) {
		found = append(found, newCommand(&task, nil))
	}
	return found
}

func newCommand(task *toolchain.Task, block *markdown.Block) *command {
	return &command{claim.Spot{Start: task.Start, End: task.Name.End(), Block: block, Subject: task.Tool.Family + " " + task.Name.Text}, task, task.Name.Text}
}

func lookUp(on *claim.Page, c *command) toolchain.Lookup {
	// A folder that is named in the same breath leaves no other manifest to be meant.
	exactDir := c.task.Dir != "" && !c.InCode()
	return on.Manifests.Find(c.task, on.Doc.Home, exactDir)
}

func resolve(m mention) claim.Resolution {
	c, tool := m.Claim, m.Claim.task.Tool
	now := lookUp(m.Page, c)
	if now.Reach == toolchain.Here {
		return claim.Holds(now.Manifest.Path)
	}
	if tool.Implies != nil && tool.Implies(m.Manifests, tree.Join(m.Doc.Home, c.task.Dir), c.name) {
		return claim.Unknown(fmt.Sprintf("%s runs it without a %s of that name", tool.Name, tool.Noun))
	}
	removals := removal(m, now)
	switch {
	case now.Reach == toolchain.Elsewhere:
		return claim.Holds(now.Manifest.Path).Despite(removals...)
	case now.Open:
		return claim.Unknown("the manifest may define more than can be read from it")
	case now.Manifest == nil:
		return claim.Unknown("there is no manifest for it to be missing from").Despite(removals...)
	case c.task.MayBeProgram && (tool.MeansTask == nil || !tool.MeansTask(m.Manifests, c.task)):
		return claim.Unknown("it may be an installed program").Despite(removals...)
	}
	return claim.Missing(removals...).Despite(claim.Fault{Evidence: claim.Unlisted, Report: func() claim.Report { return reportUnlisted(m, now.Manifest) }})
}

func sought(m mention) string {
	task := m.Claim.task
	if now := lookUp(m.Page, m.Claim); now.Manifest != nil && !task.AnyWorkspace {
		return fmt.Sprintf("the %s `%s` in `%s`", task.Tool.Noun, m.Claim.name, now.Manifest.Path)
	}
	return fmt.Sprintf("the %s `%s` in any `%s`", task.Tool.Noun, m.Claim.name, task.Tool.Format.Names[0])
}

func reportUnlisted(m mention, manifest *toolchain.Manifest) claim.Report {
	where := "`" + manifest.Path + "` has no"
	if m.Claim.task.AnyWorkspace {
		where = "no `" + path.Base(manifest.Path) + "` has the"
	}
	return claim.Report{
		Message:    fmt.Sprintf("`%s` fails: %s %s `%s`", m.Text(), where, m.Claim.task.Tool.Noun, m.Claim.name),
		Suggestion: suggest(m.Claim, manifest),
	}
}

// ManifestsOn returns the files that define a page's commands, without those that change with every dependency.
func ManifestsOn(on *claim.Page) []string {
	var files []string
	for _, c := range commandsIn(on.Source) {
		if at := lookUp(on, c); at.Reach != toolchain.Nowhere && !c.task.Tool.Format.ListsDependencies {
			files = append(files, at.Manifest.Path)
		}
	}
	return files
}
