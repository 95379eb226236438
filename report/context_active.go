package report

import (
	"cmp"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// activeEntry is a hook or a server, below the file that declares it.
type activeEntry struct{ file, when, name, remark string }

func hookEntry(h check.ContextHook) activeEntry {
	const longestAction = 60
	name, action := h.Event, display.Clip(strings.Join(strings.Fields(h.Action), " "), longestAction)
	if h.Matcher != "" {
		name += " (" + h.Matcher + ")"
	}
	if h.Type != "command" && action != "" {
		action = h.Type + ": " + action
	}
	return activeEntry{h.Path, h.Why, name, cmp.Or(action, h.Type)}
}

func serverEntry(s check.ContextServer) activeEntry {
	return activeEntry{s.Path, s.Why, s.Name, s.Type}
}

// active draws a section of hooks or servers, if there are any.
func (s contextScreen) active(title string, entries []activeEntry) {
	if len(entries) == 0 {
		return
	}
	var files []*branch
	for i, entry := range entries {
		if i == 0 || entries[i-1].file != entry.file {
			files = append(files, &branch{item: &check.ContextItem{Path: entry.file, Why: entry.when}})
		}
		file := files[len(files)-1]
		file.below = append(file.below, &branch{item: &check.ContextItem{Path: entry.name, Note: entry.remark}})
	}
	s.line(s.Paint(display.Bold, figures(0, 0)+strings.Repeat(" ", barCells+1)+title))
	s.draw(files, nil, "", display.Cyan)
	s.line()
}
