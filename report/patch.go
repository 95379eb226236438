package report

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/edit"
)

// patch is the sure fixes that survive being copied from a code block.
type patch struct {
	text  string
	fixes int
	// files are those that its fixes edit.
	files map[string]bool
}

// surePatch is empty for a result read from JSON, which lacks the files' contents.
func surePatch(r *check.Result, findings []finding.Finding) patch {
	// A code block changes carriage returns and stray bytes, and git would then refuse the whole patch.
	copyable := map[string]bool{}
	sure := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !f.SureFix || len(f.Edits) == 0 })
	if len(sure) == 0 {
		return patch{}
	}
	sources := r.Sources()
	for path, raw := range sources {
		copyable[path] = raw != nil && !isOutside(path) && survivesFence(string(raw))
	}
	sure = slices.DeleteFunc(sure, func(f finding.Finding) bool {
		return !copyable[f.File] || slices.ContainsFunc(f.Edits, func(e finding.Edit) bool {
			showsFile := e.Op != finding.Create && e.Op != finding.MakeExecutable
			return showsFile && !copyable[e.File] || !survivesFence(e.New)
		})
	})
	text, left := edit.Patch(sources, sure)
	files := map[string]bool{}
	for _, f := range sure {
		for _, e := range f.Edits {
			files[e.File] = true
		}
	}
	return patch{text, len(faults(sure)) - len(faults(left)), files}
}

func survivesFence(text string) bool { return strings.Contains(display.Fence("", text), text) }
