package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

// ContextSection is a part of a file that loads at launch.
type ContextSection struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Heading is "" for the text above the first one.
	Heading string `json:"heading"`
	// Lines and Tokens measure the text as sent. Tokens is an estimate.
	Lines  int `json:"lines"`
	Tokens int `json:"tokens"`
	// CouldBe is "rule" or "skill" where the section need not load at launch, and Why gives the reason.
	CouldBe string `json:"could_be,omitempty"`
	Why     string `json:"why,omitempty"`
	// Paths is the pattern that such a rule would have.
	Paths string `json:"paths,omitempty"`
}

// worthMoving is about twice what a skill's line in the listing costs, so that a move saves something.
const worthMoving = 100

// launchSections divides what loads at launch by its headings.
func launchSections(project *load.Project) []ContextSection {
	sections := []ContextSection{}
	for _, sent := range project.Launch {
		doc := sent.Document
		if sent.Listing || doc.IsMemory() {
			continue
		}
		parts := splitAtHeadings(doc.Markdown.Blocks)
		lineOf := func(part []*markdown.Block) int {
			line, _ := doc.Text.Position(part[0].Start)
			return line
		}
		for i, part := range parts {
			section, end := ContextSection{Path: doc.Path, Line: lineOf(part)}, len(doc.Text.Source)
			if i+1 < len(parts) {
				end = doc.Text.LineStart(lineOf(parts[i+1]))
			}
			if part[0].Kind == markdown.Heading {
				section.Heading = secret.Mask(doc.Markdown.Prose(part[0]))
			}
			text := doc.SentBetween(doc.Text.LineStart(section.Line), end)
			if section.Lines, section.Tokens = strings.Count(text, "\n")+1, textfile.Tokens(text); section.Tokens >= worthMoving {
				section.advise(project.Tree, doc, part)
			}
			if section.Tokens > 0 {
				sections = append(sections, section)
			}
		}
	}
	return sections
}

// splitAtHeadings starts a part at each heading down to the highest level that has several, since a lone one is the title.
func splitAtHeadings(blocks []*markdown.Block) (parts [][]*markdown.Block) {
	var counts [7]int
	for _, b := range blocks {
		if b.Kind == markdown.Heading {
			counts[b.Level]++
		}
	}
	deepest := slices.IndexFunc(counts[:], func(n int) bool { return n > 1 })
	for _, b := range blocks {
		if parts == nil || b.Kind == markdown.Heading && b.Level <= max(deepest, 2) {
			parts = append(parts, nil)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], b)
	}
	return parts
}

var (
	// occasionalTask matches the heading of a job that most sessions do not do.
	occasionalTask = lazy.Regexp(`(?i)\b(add(ing)? (an?|new)|creating|how to|releas(e|es|ing)|deploy(ing|ment)?|publish(ing)?|upgrading|migrating|troubleshooting|debugging)\b`)
	numberedStep   = lazy.Regexp(`^\s*\d+[.)]\s`)
)

func (s *ContextSection) advise(t *tree.Tree, doc *load.Document, part []*markdown.Block) {
	const fewestSteps = 3
	steps := 0
	for _, b := range part {
		if line, _ := doc.Text.Position(b.Start); b.Kind == markdown.Fence || b.Item && numberedStep().MatchString(doc.Text.Line(line)) {
			steps++
		}
	}
	if steps >= fewestSteps && occasionalTask().MatchString(s.Heading) {
		s.CouldBe, s.Why = "skill", "it gives the steps of one task"
	} else if folder, count := folderOf(t, doc, part); folder != "" {
		s.CouldBe, s.Paths = "rule", tree.Relative(doc.Home, folder)+"/**"
		s.Why = fmt.Sprintf("all %d paths in it lie there", count)
	}
}

// folderOf returns the folder that holds all the paths in a section's code spans, if few sessions work there.
func folderOf(t *tree.Tree, doc *load.Document, part []*markdown.Block) (folder string, count int) {
	var paths []string
	for _, b := range part {
		for _, span := range b.Spans {
			text := doc.Markdown.In(span)
			// A document that the section points to is no sign of where it applies.
			if span.Kind != markdown.Code || b.IsCode() || !strings.Contains(text, "/") || strings.HasSuffix(text, ".md") || tree.IsAbs(text) {
				continue
			}
			if file := tree.Join(doc.Home, text); t.Stat(file) != tree.Missing && !slices.Contains(paths, file) {
				paths = append(paths, file)
			}
		}
	}
	if len(paths) < 2 || doc.User || tree.IsAbs(doc.Home) {
		return "", 0
	}
	for folder = paths[0]; slices.ContainsFunc(paths, func(p string) bool { return !tree.Within(p, folder) }) && folder != ""; {
		folder = tree.Parent(folder)
	}
	// A rule for a large share of the repository would load in most sessions all the same.
	const largestShare = 4
	if countFiles(t, folder)*largestShare > countFiles(t, doc.Home) {
		return "", 0
	}
	return folder, len(paths)
}

func countFiles(t *tree.Tree, dir string) (count int) {
	for range t.Files(dir) {
		count++
	}
	return count
}
