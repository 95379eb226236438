package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

const (
	// passageReach is how many lines of a long paragraph or code block go along on each side of a line at risk.
	passageReach = 6
	// passageLineLimit is in characters, and keeps 20 passages within a request however they are wrapped.
	passageLineLimit = 2000
)

// describeRisk writes the request of the change reviewer: the passages at risk, and the hunks that put them there.
func (s *Subject) describeRisk(r *request, j *job) {
	heading := "The passages at risk:"
	for _, doc := range j.docs {
		// A credential can span lines, so the whole file is masked before any is taken from it.
		masked := textfile.New(secret.Mask(doc.Text.Source))
		for _, p := range passagesOf(doc, j.atRisk) {
			about := fmt.Sprintf(" path=%q lines=\"%d-%d\" under=%q", nameInCopy(doc.Path), p.first, p.last, p.surroundings(masked))
			var lines []string
			for line := p.first; line <= p.last; line++ {
				lines = append(lines, display.Clip(masked.Line(line), passageLineLimit))
			}
			r.section(heading, "passage", about, strings.Join(lines, "\n"))
			heading = ""
		}
	}
	var reasons []string
	for _, line := range j.atRisk {
		reasons = append(reasons, fmt.Sprintf("%s:%d: %s", nameInCopy(line.File), line.Line, strings.Join(line.Terms, ", ")))
	}
	r.list("The words that each line shares with the change, the likeliest line first:", "shared", reasons)
	r.section("The hunks that have those words, and others of the same files:", "diff", "", s.Change.excerpts(j.atRisk))
	s.listChanged(r)
	r.list("Already reported, so leave these out:", "reported", s.reported(j, nil))
}

// riskyPassage is lines of a document around one or more lines at risk.
type riskyPassage struct {
	first, last int
	// block holds the first of those, and is nil in frontmatter.
	block *markdown.Block
}

// passagesOf widens a document's lines at risk to their paragraphs, and joins those that touch.
func passagesOf(doc *load.Document, atRisk []risk.Line) (passages []riskyPassage) {
	var lines []int
	for _, line := range atRisk {
		if line.File == doc.Path {
			lines = append(lines, line.Line)
		}
	}
	slices.Sort(lines)
	for _, line := range lines {
		p := passageAround(doc, line)
		if last := len(passages) - 1; last >= 0 && p.first <= passages[last].last+1 {
			passages[last].last = max(passages[last].last, p.last)
		} else {
			passages = append(passages, p)
		}
	}
	return passages
}

func passageAround(doc *load.Document, line int) riskyPassage {
	for _, block := range doc.Markdown.Blocks {
		first, _ := doc.Text.Position(block.Start)
		last, _ := doc.Text.Position(max(block.Start, block.End-1))
		if first <= line && line <= last {
			return riskyPassage{max(first, line-passageReach), min(last, line+passageReach), block}
		}
	}
	return riskyPassage{first: line, last: line}
}

// surroundings gives what a passage is read under, outermost first: its headings, and what introduces its list or table.
func (p riskyPassage) surroundings(masked *textfile.Text) string {
	if p.block == nil {
		return ""
	}
	above := []*markdown.Block{p.block.Header, p.block.Parent, p.block.Lead}
	for heading := p.block.Heading; heading != nil; heading = heading.Heading {
		above = append(above, heading)
	}
	var texts []string
	for _, block := range slices.Backward(above) {
		if block != nil {
			texts = append(texts, display.Clip(squeeze(masked.Source[block.Start:block.End]), titleLimit))
		}
	}
	return strings.Join(slices.Compact(texts), " > ")
}
