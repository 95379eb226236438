package report

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// MemoryReviewText writes the size of each memory folder, and a card for each category of finding. The command fix is named as what applies edits.
func MemoryReviewText(w io.Writer, r *check.MemoryReview, fix string) error {
	s := newScreen(w)
	for _, folder := range r.Folders {
		score := ""
		if len(r.Folders) > 1 {
			score = "  " + s.score(&folder.Score, fmt.Sprintf("%d/100", folder.Score))
		}
		s.line(s.Paint(display.Bold, display.Line(fromHome(folder.Dir))), score)
		s.line("  ", display.Count(folder.Files, "file"), ", ", byteSize(folder.Bytes), ", ~", display.Count(folder.Tokens, "token"), "; ", s.indexUsage(folder.Index))
	}
	var found []finding.Finding
	for _, category := range r.Categories {
		s.memoryCard(category, func(file string) string { return inMemory(file, r.Folders) })
		found = append(found, category.Findings...)
	}
	if len(r.Folders) > 0 {
		s.line()
	}
	s.dismissals(r.Dismissed)
	s.notRead(r.Skipped)
	if r.Score == nil {
		s.line("No memory was found.")
		return s.Flush()
	}
	s.editsOffered(fix, found)
	together := ""
	if len(r.Folders) > 1 {
		together = fmt.Sprintf(" for the %d folders together", len(r.Folders))
	}
	s.line(s.score(r.Score, fmt.Sprintf("Memory score %d/100", *r.Score)), together, ", ", display.Count(len(faults(found)), "finding"), ". Tokens are estimates.")
	return s.Flush()
}

func (s *screen) editsOffered(fix string, found []finding.Finding) {
	if fixable := Fixable(found); fixable > 0 {
		s.note("`" + fix + "` offers edits for " + display.Count(fixable, "finding"))
	}
}

func (s *screen) indexUsage(index *check.MemoryIndex) string {
	if index == nil {
		return "no index"
	}
	text := fmt.Sprintf("index %d of %d lines, %s of %s characters", index.Lines, index.MaxLines, display.Number(index.Length), display.Number(index.MaxLength))
	if index.MaxLines == 0 {
		text = fmt.Sprintf("summary %s of %s bytes", display.Number(index.Length), display.Number(index.MaxLength))
	}
	switch {
	case index.Loads == "never":
		return text + s.Paint(display.Yellow, ", never loaded")
	case index.Length > index.MaxLength || index.MaxLines > 0 && index.Lines > index.MaxLines:
		return s.Paint(display.Red, text)
	}
	return text
}

func (s *screen) memoryCard(c check.MemoryCategory, shortName func(file string) string) {
	const mostShown = 5
	all := faults(c.Findings)
	facts := display.Count(len(all), "finding")
	if c.TokensSaved > 0 {
		facts += ", saves ~" + display.Count(c.TokensSaved, "token")
	}
	s.line("\n", s.severity(c.Severity), " ", s.Paint(display.Bold, c.Rule), "  ", s.Paint(display.Dim, facts))
	s.line("  ", s.Message(c.Summary))
	var advice []string
	for _, f := range all[:min(len(all), mostShown)] {
		s.line("    ", display.Line(place(shortName(f.File), f.Line)), ": ", s.Message(f.Message))
		if f.Suggestion != "" && !slices.Contains(advice, f.Suggestion) {
			advice = append(advice, f.Suggestion)
		}
	}
	if len(all) > mostShown {
		s.line("    ", s.Paint(display.Dim, fmt.Sprintf("and %d more, which --format json lists", len(all)-mostShown)))
	}
	for _, text := range advice {
		s.line("  ", s.Paint(display.Green, "fix: "), s.Message(text))
	}
}

// inMemory shortens a path to what tells it apart among the folders that were listed above it.
func inMemory(file string, folders []check.MemoryFolder) string {
	for _, folder := range folders {
		if rest, ok := strings.CutPrefix(file, folder.Dir+"/"); ok {
			if len(folders) > 1 {
				return path.Base(folder.Dir) + "/" + rest
			}
			return rest
		}
	}
	return fromHome(file)
}

func (s *screen) notRead(skipped []finding.Skipped) {
	for _, left := range skipped {
		s.line(s.Paint(display.Yellow, "skipped: "), s.Message(strings.TrimPrefix(fromHome(left.File)+": "+left.Reason, ": ")))
	}
}

// fromHome writes "~" for the user's home folder.
func fromHome(file string) string {
	home, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(filepath.ToSlash(file)+"/", filepath.ToSlash(home)+"/"); ok && err == nil {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return file
}

func byteSize(bytes int) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f kB", float64(bytes)/1000)
}
