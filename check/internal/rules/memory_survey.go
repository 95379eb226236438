package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
)

var memoryProjectGone = &Rule{
	ID: "memory-project-gone", Kind: finding.Invalidate, Severity: finding.Low,
	Summary: "The folder of the project that a memory belongs to is gone.",
	Explanation: "Only `claudevet memory` reports this. Claude Code files memory under the project's path, so no session loads it once the project " +
		"is deleted, moved or renamed.\n\nIf the project moved, move the files to its new memory folder. Otherwise `claudevet fix --all-projects` asks whether to archive them. " +
		"`--yes` never does, since the project may be on a disk that is not mounted.",
	Example: "-- ~/.claude/projects/-gone-lantern/memory/MEMORY.md --\n- Page parcels by id.\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		if p.Survey == nil || !p.Survey.Gone[p.onDisk(folder)] {
			return
		}
		files := folder.Documents()
		f := finding.Finding{
			Subject:    "folder",
			Message:    "this project's folder is gone, so no session loads its memory (" + display.Count(len(files), "file") + ")",
			Suggestion: "archive the memory, unless the project has moved or its disk is not mounted",
		}
		for _, doc := range files {
			f.Edits = append(f.Edits, finding.Edit{Op: finding.Remove, File: doc.Path})
			// What a link leads to may be in use elsewhere, and what cannot be read cannot be archived.
			if doc.FoundAt() != doc.Path || doc.Flaw.Unread() {
				f.Edits = nil
				break
			}
		}
		p.Report(files[0], f)
	}),
}

// onDisk returns the name by which a survey knows a folder. The two differ for memory that lies inside the repository.
func (p *Pass) onDisk(folder *memory.Folder) string {
	if tree.IsAbs(folder.Dir) {
		return folder.Dir
	}
	return filepath.ToSlash(p.Tree.Abs(folder.Dir))
}

// fewestKeepers leaves out two projects, which are often two clones of one repository.
const fewestKeepers = 3

var memoryPromote = &Rule{
	ID: "memory-promote", Kind: finding.Promote, Severity: finding.Low,
	Summary: "The same preference is remembered in three or more projects.",
	Explanation: "Only `claudevet memory` reports this, in the first of those projects. Claude has to learn it again in every new project. " +
		"A preference is a sentence that says always, never, use or prefer, or the first sentence of a `user` or `feedback` memory. " +
		"The words must be the same, apart from articles, plurals and the reason given. Memories of the types `project` and `reference` stay quiet, " +
		"and so does a preference that your own CLAUDE.md has already.\n\nMove it to your own CLAUDE.md, which every project loads.",
	Example: "-- ~/.claude/projects/api/memory/MEMORY.md --\n- Never add emoji to commit messages.\n" +
		"-- ~/.claude/projects/docs/memory/MEMORY.md --\n- Do not add emoji to a commit message.\n" +
		"-- ~/.claude/projects/web/memory/MEMORY.md --\n- NEVER add emoji to commit messages.\n",
	Check: eachMemory(func(p *Pass, folder *memory.Folder) {
		if p.Survey == nil {
			return
		}
		for _, preference := range folder.Preferences() {
			keepers := p.Survey.Keepers[preference.Gist]
			isPromoted := func(s *prose.Statement) bool { return s.Doc.User && memory.Gist(s) == preference.Gist }
			if len(keepers) >= fewestKeepers && keepers[0].Dir == p.onDisk(folder) && !slices.ContainsFunc(p.standing(), isPromoted) {
				p.reportPromotion(&preference, keepers)
			}
		}
	}),
}

func (p *Pass) reportPromotion(preference *memory.Preference, keepers []memory.Keeper) {
	f := finding.Finding{
		Subject: preference.Gist, Scope: finding.ScopeCross,
		Message:    fmt.Sprintf("%s is remembered in %d projects", inQuotes(preference.Text()), len(keepers)),
		Suggestion: "move it to your own CLAUDE.md, which every project loads",
	}
	for _, other := range keepers[1:] {
		f.Related = append(f.Related, finding.Place{File: other.File, Line: other.Line})
	}
	p.reportStatement(&preference.Statement, nil, f)
}
