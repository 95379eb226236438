package report

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// MemoryListText writes a row for each project.
func MemoryListText(w io.Writer, ranked []check.RankedMemory) error {
	s := newScreen(w)
	s.projectTable(ranked)
	return s.Flush()
}

func projectName(m *check.StoredMemory) string { return fromHome(cmp.Or(m.Path, m.Project)) }

func (s *screen) projectTable(ranked []check.RankedMemory) {
	if len(ranked) == 0 {
		s.line("No project has memory.")
		return
	}
	s.line(s.Paint(display.Dim, "Score  Findings  Files       Size    Index  Project"))
	for _, m := range ranked {
		score, findings, index, remark := "-", "-", "-", ""
		files, size := fmt.Sprint(m.FileCount), byteSize(m.Bytes)
		if isUnread := m.Error != "" && m.FileCount == 0; isUnread {
			files, size = "-", "-"
		}
		if m.Score != nil {
			score, findings = fmt.Sprint(*m.Score), fmt.Sprint(m.Findings)
		}
		if m.Index != nil && m.Index.MaxLines > 0 {
			index = fmt.Sprintf("%d/%d", m.Index.Lines, m.Index.MaxLines)
		}
		if m.Error != "" {
			remark = "  " + s.Paint(display.Red, "not checked: ") + s.Message(m.Error)
		} else if m.Path == "" && m.Project != m.Dir {
			remark = s.Paint(display.Dim, "  (its folder was not found)")
		}
		s.line(s.score(m.Score, fmt.Sprintf("%5s", score)), fmt.Sprintf("  %8s  %5s  %9s  %7s  ", findings, files, size, index),
			display.Line(projectName(&m.StoredMemory)), remark)
	}
}

// MemorySearchText writes the lines that a search found, by project, and the exact ones first.
func MemorySearchText(w io.Writer, matches []check.MemoryMatch) error {
	const fewestCells = 40
	s := newScreen(w)
	projects := map[string]bool{}
	for i, m := range matches {
		startsScattered := !m.Exact && (i == 0 || matches[i-1].Exact)
		if startsScattered && i > 0 {
			s.line()
		}
		if startsScattered {
			s.line(s.Paint(display.Dim, "Files that hold all the words, but not as a phrase:"))
		}
		if i == 0 || startsScattered || m.Project != matches[i-1].Project {
			projects[m.Project] = true
			s.line(s.Paint(display.Bold, display.Line(fromHome(cmp.Or(m.Path, m.Project)))))
		}
		at := "  " + display.Line(place(m.File, m.Line)) + ": "
		before, span, after := display.Window(m.Text, m.Column, m.EndColumn, max(s.Columns-display.Width(at), fewestCells))
		s.line(s.Paint(display.Dim, at), before, s.Paint(display.Yellow, span), after)
	}
	if len(matches) == 0 {
		s.line("No memory holds that text.")
	} else {
		s.line("\n", display.Count(len(matches), "line"), " in ", display.Count(len(projects), "project"), ".")
	}
	return s.Flush()
}

// MemoryExport writes memory in the form that memory dashboards read. Each file is cut after so many characters; 0 cuts none.
func MemoryExport(w io.Writer, stored []check.StoredMemory, characters int, now time.Time) error {
	type file struct {
		Name      string `json:"name"`
		Content   string `json:"content"`
		Truncated bool   `json:"truncated,omitempty"`
	}
	type project struct {
		Project string `json:"project"`
		Path    string `json:"path,omitempty"`
		Files   []file `json:"files"`
	}
	projects := []project{}
	for _, m := range stored {
		p := project{Project: m.Project, Path: m.Path}
		for _, f := range m.Files {
			content := f.Content
			if characters > 0 {
				content = fmt.Sprintf("%.*s", characters, content)
			}
			p.Files = append(p.Files, file{f.Name, content, len(content) < len(f.Content)})
		}
		if len(p.Files) > 0 {
			projects = append(projects, p)
		}
	}
	return ValueJSON(w, struct {
		Memories   []project `json:"memories"`
		ExportedAt string    `json:"exportedAt"`
	}{projects, now.UTC().Format(time.RFC3339)})
}
