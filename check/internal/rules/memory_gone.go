package rules

import (
	"path/filepath"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/memory"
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
	Check: func(p *Pass) {
		if p.Survey == nil {
			return
		}
		for _, folder := range p.claudeMemory() {
			files := slices.Clone(folder.Memory.Topics)
			if folder.Memory.Index != nil {
				files = slices.Insert(files, 0, folder.Memory.Index)
			}
			if !p.Survey.Gone[p.onDisk(folder)] || len(files) == 0 {
				continue
			}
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
		}
	},
}

// onDisk returns the name by which a survey knows a folder. The two differ for memory that lies inside the repository.
func (p *Pass) onDisk(folder *memory.Folder) string {
	if tree.IsAbs(folder.Dir) {
		return folder.Dir
	}
	return filepath.ToSlash(p.Tree.Abs(folder.Dir))
}
