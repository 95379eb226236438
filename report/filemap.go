package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// fileGroup is a row of a file map, with the types of file that it holds.
type fileGroup struct {
	name  string
	types []string
}

// The last of the fileGroups takes all other types.
var fileGroups = []fileGroup{
	{"instructions", []string{"claude-md", "claude-local-md", "agents-md", "import"}},
	{"rules", []string{"rule"}},
	{"skills", []string{"skill", "skill-file"}},
	{"commands", []string{"command"}},
	{"subagents", []string{"subagent"}},
	{"memory", []string{"memory-index", "memory-topic"}},
	{"settings", []string{"settings"}},
	{"other agents", []string{"other-agent"}},
	{"documents", []string{"linked", "included"}},
	{"other", nil},
}

func groupOf(file *check.File) int {
	for i, group := range fileGroups {
		if slices.Contains(group.types, file.Type) {
			return i
		}
	}
	return len(fileGroups) - 1
}

// overview gives the launch cost, and maps the files with a square each, coloured by its worst finding.
func (p *page) overview() {
	const mostSquares = 12
	if len(p.r.Files) == 0 {
		return
	}
	worst := map[string]finding.Finding{}
	for _, f := range slices.Backward(worstFirst(counted(p.r))) {
		worst[f.File] = f
	}
	groups := make([][]string, len(fileGroups))
	for _, file := range p.r.Files {
		groups[groupOf(&file)] = append(groups[groupOf(&file)], file.Path)
	}
	squares := map[finding.Severity]string{finding.High: "🟥", finding.Med: "🟧", finding.Low: "🟦"}
	var rows []string
	for i, paths := range groups {
		if len(paths) == 0 {
			continue
		}
		slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(worst[b].Severity.Points(), worst[a].Severity.Points()) })
		row := fileGroups[i].name + "&nbsp;"
		for _, path := range paths[:min(len(paths), mostSquares)] {
			if square, faulty := squares[worst[path].Severity]; faulty {
				row += p.linked(square, path, worst[path].Line)
			} else {
				row += "🟩"
			}
		}
		if len(paths) > mostSquares {
			row += "&nbsp;+" + display.Number(len(paths)-mostSquares)
		}
		rows = append(rows, row)
	}
	p.block("**", display.Count(len(p.r.Files), "file"), "**, ", launchCost(p.r), "<br>", strings.Join(rows, " &nbsp; "))
}
