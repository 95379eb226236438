// Package risk ranks instruction lines by what they share with a diff, to find those that a change may have made untrue.
//
// Both are read as terms: words, word pairs and names. A term weighs by what the change did to it, where, and how rare it is in the
// instructions. A line scores the sum of its best terms.
package risk

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/secret"
	"github.com/claudevet/claudevet/internal/textfile"
)

const maxLines = 20

// Line is a line at risk, with the hunks that put it there.
type Line struct {
	finding.LineAtRisk
	// Causes have the most telling first.
	Causes []Cause
}

// Cause is a hunk that puts a line at risk.
type Cause struct {
	File *tree.FileDiff
	// Hunk is an index into the file's hunks, or ByName. Offset is the index of the removed or added line that has the term.
	Hunk, Offset int
}

// ByName is the Hunk of a Cause where the line has the file's name.
const ByName = -1

// Ranking is the lines that share enough with a diff, best first.
type Ranking []candidate

// Rank ranks the lines of a repository's own instructions. The documents are those after the change, sorted by path.
func Rank(diff []tree.FileDiff, docs []*load.Document) Ranking {
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc *load.Document) bool { return doc.User || len(doc.Markdown.Blocks) == 0 })
	isLinked := func(doc *load.Document) bool { return doc.Type == load.Linked }
	ranked := rankAmong(diff, slices.DeleteFunc(slices.Clone(docs), isLinked))
	// A line that is reported otherwise counts here: a change that breaks one statement often breaks its neighbours.
	if len(ranked) > 0 && ranked[0].score < standsOut {
		ranked = nil
	}
	// Linked documents are long, so they would drown the instructions and share much by chance. They come last, on strong evidence only.
	for _, c := range rankAmong(diff, slices.DeleteFunc(docs, func(doc *load.Document) bool { return !isLinked(doc) })) {
		if c.score >= strongScore {
			c.score = standsOut
			ranked = append(ranked, c)
		}
	}
	return ranked
}

func rankAmong(diff []tree.FileDiff, docs []*load.Document) []candidate {
	if len(diff) == 0 || len(docs) == 0 {
		return nil
	}
	x := indexDiff(diff, func(p string) bool { return load.Find(docs, p) != nil })
	all, lines := x.candidates(docs)
	x.countSurvivors()
	gain := math.Pow(max(1, fewLines/float64(lines)), fewLinesGain)
	for i := range all {
		all[i].rate()
		all[i].score *= gain
	}
	shareWithinSections(all)
	all = slices.DeleteFunc(all, func(c candidate) bool { return c.score < listedScore })
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return all
}

// Lines lists the best lines but those that are reported otherwise. It is empty when nothing stands out.
func (r Ranking) Lines(reported func(file string, line int) bool) []Line {
	lines := []Line{}
	masked := map[*load.Document]*textfile.Text{}
	for _, c := range r {
		if len(lines) == maxLines {
			break
		}
		if reported(c.doc.Path, c.line) {
			continue
		}
		if masked[c.doc] == nil {
			masked[c.doc] = textfile.New(secret.Mask(c.doc.Text.Source))
		}
		if line := c.describe(masked[c.doc].Line(c.line)); len(line.Terms) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// describe leaves out a term that is part of a credential.
func (c *candidate) describe(masked string) Line {
	line := Line{LineAtRisk: finding.LineAtRisk{File: c.doc.Path, Line: c.line, Text: display.Clip(textfile.Valid(strings.TrimSpace(masked)), maxLine), Strong: c.score >= strongScore}}
	text := c.doc.Text.Line(c.line)
	for _, m := range c.matches {
		spelled := text[m.start:m.end]
		if !strings.Contains(masked, spelled) {
			continue
		}
		if !slices.ContainsFunc(line.Terms, func(earlier string) bool { return strings.Contains(earlier, spelled) }) {
			line.Terms = append(line.Terms, spelled)
		}
		line.ChangedFiles = appendNew(line.ChangedFiles, m.source.Path())
		line.Causes = appendNew(line.Causes, Cause{m.source.FileDiff, m.hunk, m.offset})
	}
	return line
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// candidate is an instruction line that shares terms with the diff.
type candidate struct {
	doc         *load.Document
	line, words int
	// section numbers the stretch between two headings.
	section int
	// shared are all terms that the diff has too. Scoring leaves in matches the ones that count, best first.
	shared  []sharedTerm
	matches []match
	score   float64
}

type sharedTerm struct {
	term
	changed *changedTerm
}

// match is a shared term with what the diff did to it.
type match struct {
	sharedTerm
	evidence
}

// candidates finds the lines that share terms with the diff, and counts all lines.
func (x *diffIndex) candidates(docs []*load.Document) (found []candidate, lines int) {
	section := 0
	var shared []sharedTerm
	for _, doc := range docs {
		headings, written := headingLines(doc), x.writtenLines(doc.Path)
		for line := 1; line <= doc.Text.LineCount(); line++ {
			if line == 1 || headings[line] {
				section++
			}
			terms := x.scan(doc.Text.Line(line))
			if len(terms) > 0 {
				lines++
			}
			// Whoever wrote a line in this change has just thought about it.
			if shared = x.match(shared[:0], terms, lines); len(shared) > 0 && !written[line] {
				found = append(found, candidate{doc: doc, line: line, words: len(x.words), section: section, shared: slices.Clone(shared)})
			}
		}
	}
	return found, lines
}

func headingLines(doc *load.Document) map[int]bool {
	lines := map[int]bool{}
	for _, block := range doc.Markdown.Blocks {
		if block.Kind == markdown.Heading {
			line, _ := doc.Text.Position(block.Start)
			lines[line] = true
		}
	}
	return lines
}

func (x *diffIndex) writtenLines(file string) map[int]bool {
	lines := map[int]bool{}
	if i := slices.IndexFunc(x.sources, func(s *source) bool { return s.NewPath == file }); i >= 0 {
		for _, h := range x.sources[i].Hunks {
			for n := range h.Added {
				lines[h.NewLine+n] = true
			}
		}
	}
	return lines
}

func (x *diffIndex) match(matches []sharedTerm, terms []term, lineID int) []sharedTerm {
	for _, t := range terms {
		changed := x.terms[t.key]
		if changed == nil {
			continue
		}
		if changed.lastLine != lineID {
			changed.lines, changed.lastLine = changed.lines+1, lineID
		} else if !slices.ContainsFunc(matches, func(m sharedTerm) bool { return m.changed == changed && m.group == t.group }) {
			continue // a term counts where the line first has it
		}
		matches = append(matches, sharedTerm{t, changed})
	}
	return matches
}

// rate gives the line its own score, from its best few names.
func (c *candidate) rate() {
	const usualNames = 16
	text, best := c.doc.Text.Line(c.line), make([]match, 0, usualNames)
	for _, shared := range c.shared {
		m := match{shared, shared.changed.evidenceFor(c.doc.Home)}
		if m.weight *= shapeWeights[m.shape]; m.shape == plainWord && strings.Count(text[:m.start], "`")%2 == 1 {
			m.weight *= codeSpanWeight
		}
		switch last := len(best) - 1; {
		case m.weight == 0:
		case last < 0 || best[last].group != m.group:
			best = append(best, m)
		case m.weight > best[last].weight:
			best[last] = m
		}
	}
	slices.SortStableFunc(best, func(a, b match) int { return cmp.Compare(b.weight, a.weight) })
	c.shared, c.matches = nil, slices.Clone(best[:min(len(best), termsPerLine)])
	for _, m := range c.matches {
		if m.source != best[0].source {
			m.weight *= otherFileWeight
		}
		c.score += m.weight
	}
	c.score *= documentWeight(c.doc) * math.Pow(max(1, float64(c.words)/usualWords), -lengthDamping)
}

func documentWeight(doc *load.Document) float64 {
	switch doc.Type {
	case load.SkillFile:
		return supportWeight
	case load.Skill, load.Command, load.Subagent, load.MemoryTopic:
		return onCallWeight
	}
	return 1
}

// shareWithinSections takes candidates in the order of their lines.
func shareWithinSections(all []candidate) {
	for len(all) > 0 {
		end, best, second := 0, 0.0, 0.0
		for ; end < len(all) && all[end].section == all[0].section; end++ {
			best, second = max(best, all[end].score), max(second, min(best, all[end].score))
		}
		for i, c := range all[:end] {
			switch {
			case c.score == best:
				all[i].score += sectionShare * second
			case c.score > 0:
				all[i].score += sectionShare * best
			}
		}
		all = all[end:]
	}
}
