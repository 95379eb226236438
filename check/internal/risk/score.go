package risk

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
)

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
