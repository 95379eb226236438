package report

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/edit"
)

// patch is the sure fixes and confirmed corrections that survive being copied from a code block.
type patch struct {
	text  string
	fixes int
	// files are those that its fixes edit.
	files map[string]bool
	// byClaude is set if it holds a correction, which `fix` has only where the review was saved.
	byClaude bool
}

// readyPatch is empty for a result read from JSON, which lacks the files' contents.
func readyPatch(r *check.Result, findings []finding.Finding) patch {
	// A code block changes carriage returns and stray bytes, and git would then refuse the whole patch.
	copyable := map[string]bool{}
	ready := where(findings, func(f finding.Finding) bool { return f.IsReady() })
	if len(ready) == 0 {
		return patch{}
	}
	sources := r.Sources()
	for path, raw := range sources {
		copyable[path] = raw != nil && !isOutside(path) && survivesFence(string(raw))
	}
	ready = slices.DeleteFunc(ready, func(f finding.Finding) bool {
		return !copyable[f.File] || slices.ContainsFunc(f.Edits, func(e finding.Edit) bool {
			showsFile := e.Op != finding.Create && e.Op != finding.MakeExecutable
			return showsFile && !copyable[e.File] || !survivesFence(e.New)
		})
	})
	text, left := edit.Patch(sources, ready)
	files := map[string]bool{}
	for _, f := range ready {
		for _, e := range f.Edits {
			files[e.File] = true
		}
	}
	return patch{text, len(faults(ready)) - len(faults(left)), files, slices.ContainsFunc(ready, func(f finding.Finding) bool { return f.Confirmed })}
}

func survivesFence(text string) bool { return strings.Contains(display.Fence("", text), text) }
