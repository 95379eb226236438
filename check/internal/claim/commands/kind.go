// Package commands judges the scripts, targets, packages and other names that a command gives to a build tool,
// and the choice of a package manager.
package commands

import (
	"fmt"
	"strings"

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
	Resolve: resolve, Sought: sought,
	Hedges: []claim.Hedge{
		{UpTo: claim.RemovedByChange, Own: prose.Gone | prose.Banned},
		{UpTo: claim.RemovedEarlier, Own: prose.Dropped | prose.Example | prose.Quoted},
		{UpTo: claim.Unlisted, Own: prose.AnyHedge &^ prose.ToBeMade, Around: prose.Gone | prose.Banned | prose.Outside},
	},
}

var commandsIn = claim.Once(func(source *claim.Source) []*command {
	var found []*command
	for piece := range source.Pieces(claim.Command) {
		for i := range piece.Uses.Tasks {
			found = append(found, newCommand(source, &piece.Uses.Tasks[i], piece.Block))
		}
	}
	return found
})

func inHooks(on *claim.Page) (found []*command) {
	for _, task := range configured.Tasks(on.Doc) {
		found = append(found, newCommand(on.Source, &task, nil))
	}
	return found
}

func newCommand(source *claim.Source, task *toolchain.Task, block *markdown.Block) *command {
	c := &command{task: task, name: task.Key}
	c.Start, c.End, c.Block = task.Start, withClosingQuote(source.Text.Source, task.Start, task.End()), block
	c.Subject, c.Tentative = task.List.Family+" "+task.Key, task.MayBeArgument
	return c
}

func withClosingQuote(text string, start, end int) int {
	if end < len(text) && strings.ContainsAny(text[end:end+1], `"'`) && strings.Count(text[start:end], text[end:end+1])%2 == 1 {
		return end + 1
	}
	return end
}

func lookUp(on *claim.Page, c *command) toolchain.Lookup {
	// A folder that is named in the same breath leaves no other manifest to be meant.
	exactDir := c.task.Dir != "" && !c.InCode()
	return on.Manifests.Find(c.task, on.Doc.Home, exactDir)
}

func resolve(m mention) claim.Resolution {
	task, list := m.Claim.task, m.Claim.task.List
	if task.UnknownFlag != "" && !list.Partial {
		return claim.Unknown(fmt.Sprintf("the flag `%s` may change what it runs", task.UnknownFlag))
	}
	now := lookUp(m.Page, m.Claim)
	if now.Adrift {
		return claim.Unknown("the folder or package that it runs in is not here").Despite(folderRemoval(m, now))
	}
	if now.Reach == toolchain.Here && list.Partial {
		return claim.Holds(now.Manifest.Path).Because(fmt.Sprintf("`%s` holds the name", now.Manifest.Path))
	}
	if now.Reach == toolchain.Here {
		return claim.Holds(now.Manifest.Path)
	}
	if isImplied(m, now) {
		return claim.Unknown(fmt.Sprintf("%s needs no %s of that name for it", task.Tool.Name, list.Noun))
	}
	if now.Open != nil && now.Open.Damaged != "" {
		m.Tree.NoteUnread(now.Open.Damaged, now.Open.Flaw)
	}
	removed := removal(m, now)
	if now.Reach == toolchain.Elsewhere {
		return claim.Holds(now.Manifest.Path).Despite(removed)
	}
	if doubt := whyAbsenceProvesNothing(m, now); doubt != "" {
		return claim.Unknown(doubt).Despite(removed)
	}
	// A change that removes a name may well write a line which says so, and only the removal is graded by the line's age.
	if removed != nil && removed.Loss.Step == nil {
		return claim.Missing(removed)
	}
	return claim.Missing(removed, absence(m, now))
}

func isImplied(m mention, now toolchain.Lookup) bool {
	task := m.Claim.task
	if task.MayBeProgram && task.List.Programs != nil && m.Manifests.Lists(task.List.Programs, task.Key) {
		return true
	}
	if task.List.Implies == nil {
		return false
	}
	dir, _ := m.Manifests.Folder(task, m.Doc.Home)
	if task.Workspace != "" && now.Manifest != nil {
		dir = tree.Parent(now.Manifest.Path)
	}
	return task.List.Implies(m.Manifests, dir, task.Key)
}

// whyAbsenceProvesNothing returns "" if the manifest that lacks a task is a closed list.
func whyAbsenceProvesNothing(m mention, now toolchain.Lookup) string {
	switch task, list := m.Claim.task, m.Claim.task.List; {
	case now.Manifest == nil:
		return "there is no manifest for it to be missing from"
	case now.Open != nil && now.Open.Flaw != nil:
		return fmt.Sprintf("`%s` cannot be read whole: %s", now.Open.Path, strings.Join(strings.Fields(now.Open.Flaw.Error()), " "))
	case now.Open != nil:
		return fmt.Sprintf("`%s` may define more than can be read from it", now.Open.Path)
	case list.Partial:
		return "a plugin or code may define it, so only its removal would show"
	case task.MayBeArgument:
		return "the word may be an argument"
	case isInert(m, now):
		return "it is declared, though it does nothing"
	case task.MayBeProgram && (list.MeansTask == nil || !list.MeansTask(m.Manifests, task)):
		return "it may be an installed program"
	}
	return ""
}

func isInert(m mention, now toolchain.Lookup) bool {
	return now.Manifest != nil && now.Manifest.Inert[m.Claim.name]
}

// ManifestsOn returns the files that define a page's commands, without those that change with every dependency.
func ManifestsOn(on *claim.Page) []string {
	var files []string
	for _, c := range commandsIn(on.Source) {
		if at := lookUp(on, c); at.Reach != toolchain.Nowhere && !c.task.List.Format.ListsDependencies {
			files = append(files, at.Manifest.Path)
		}
	}
	return files
}
