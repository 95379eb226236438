package check

import (
	"fmt"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/internal/display"
)

// headroomNotes gives the room left in the fullest memory index that no finding speaks of.
func headroomNotes(s *session) []finding.Note {
	var fullest *load.Document
	var most memory.Usage
	count := 0
	for _, m := range s.Head.Project.Memories {
		if m.Index == nil || m.Origin == "codex" || m.Index.Loads == load.Never || m.Index.CutLine > 0 || !s.Selects(m.Index) {
			continue
		}
		if usage := memory.Measure(m.Index); !usage.Near() {
			if count++; fullest == nil || usage.Fullness() > most.Fullness() {
				fullest, most = m.Index, usage
			}
		}
	}
	if fullest == nil {
		return nil
	}
	message := fmt.Sprintf("this memory index uses %s, which leaves room for %s", most, display.Count(most.Room(), "more line"))
	if count > 1 {
		message += fmt.Sprintf("; it is the fullest of %d that are within their limits", count)
	}
	return []finding.Note{{File: fullest.Path, Message: message}}
}
