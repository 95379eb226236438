package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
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
		parts := splitAtHeadings(doc.Markdown.Blocks, 2)
		for i, part := range parts {
			section, end := ContextSection{Path: doc.Path, Line: doc.Text.LineNumber(part[0].Start)}, len(doc.Text.Source)
			if i+1 < len(parts) {
				end = doc.Text.LineStart(doc.Text.LineNumber(parts[i+1][0].Start))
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

// splitAtHeadings starts a part at each heading down to a level. A part that is too long to tell where to cut is split at the next level.
func splitAtHeadings(blocks []*markdown.Block, level int) (parts [][]*markdown.Block) {
	const longPart, deepestLevel = 4_000, 6 // about 1,000 tokens
	for len(blocks) > 0 {
		end := 1
		for end < len(blocks) && (blocks[end].Kind != markdown.Heading || blocks[end].Level > level) {
			end++
		}
		if part := blocks[:end]; level < deepestLevel && part[end-1].End-part[0].Start > longPart {
			parts = append(parts, splitAtHeadings(part, level+1)...)
		} else {
			parts = append(parts, part)
		}
		blocks = blocks[end:]
	}
	return parts
}

var (
	// occasionalTask matches the heading of a job that most sessions do not do.
	occasionalTask = lazy.Regexp(`(?i)\b(add(ing)? (an?|new)|creating|how to|releas(e|es|ing)|deploy(ing|ment)?|publish(ing)?|upgrading|migrating|troubleshooting|playbook|runbook|debugging)\b`)
	numberedStep   = lazy.Regexp(`^\s*\d+[.)]\s`)
)

func (s *ContextSection) advise(t *tree.Tree, doc *load.Document, part []*markdown.Block) {
	const fewestSteps, fewestPaths = 3, 3
	steps := 0
	for _, b := range part {
		if line := doc.Text.LineNumber(b.Start); b.Kind == markdown.Fence || b.Item && numberedStep().MatchString(doc.Text.Line(line)) {
			steps++
		}
	}
	asRule := func(folder, why string) {
		// A rule for a large share of the repository would load in most sessions all the same.
		const largestShare = 4
		if !doc.User && !tree.IsAbs(doc.Home) && countFiles(t, folder)*largestShare <= countFiles(t, doc.Home) {
			s.CouldBe, s.Paths, s.Why = "rule", tree.Relative(doc.Home, folder)+"/**", why
		}
	}
	switch beside, paths := tree.Parent(doc.Path), pathsIn(t, doc, part); {
	case steps >= fewestSteps && occasionalTask().MatchString(s.Heading):
		s.CouldBe, s.Why = "skill", "it gives the steps of one task"
	case doc.Type == load.Imported && !strings.HasPrefix(beside, ".") && slices.ContainsFunc(t.List(beside), vocab.IsSource):
		asRule(beside, "its file lies beside that code")
	case len(paths) >= fewestPaths:
		folder, count := usualFolder(paths)
		asRule(folder, fmt.Sprintf("%d of its %d paths lie there", count, len(paths)))
	}
}

// pathsIn returns the files and folders that a section's code spans name. Documents and scripts are used from anywhere, so they do not count.
func pathsIn(t *tree.Tree, doc *load.Document, part []*markdown.Block) (paths []string) {
	var usedFromAnywhere = vocab.Words("bin script scripts doc docs .claude").Indexed()
	for _, b := range part {
		for _, span := range b.Spans {
			text := doc.Markdown.In(span)
			if span.Kind != markdown.Code || b.IsCode() || !strings.Contains(text, "/") || tree.IsAbs(text) || vocab.IsProse(text) || usedFromAnywhere.NamePartOf(text) {
				continue
			}
			if file := tree.Join(doc.Home, text); !slices.Contains(paths, file) && t.Stat(file) != tree.Missing {
				paths = append(paths, file)
			}
		}
	}
	return paths
}

// usualFolder returns the deepest folder that holds three quarters of some paths, and how many it holds.
func usualFolder(paths []string) (folder string, count int) {
	counts := map[string]int{"": len(paths)}
	for _, p := range paths {
		for ; p != tree.Parent(p); p = tree.Parent(p) {
			if counts[p]++; counts[p]*4 >= len(paths)*3 && len(p) > len(folder) {
				folder = p
			}
		}
	}
	return folder, counts[folder]
}

func countFiles(t *tree.Tree, dir string) (count int) {
	for range t.Files(dir) {
		count++
	}
	return count
}
