package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// sections lists the parts of what loads at launch, the costliest first. It has nothing to add where each file is one part.
func (s contextScreen) sections(all []check.ContextSection) {
	const mostShown = 20
	files := slices.Compact(mapped(all, func(section check.ContextSection) string { return section.Path }))
	if len(files) == len(all) && !slices.ContainsFunc(all, func(section check.ContextSection) bool { return section.CouldBe != "" }) {
		return
	}
	all = slices.SortedStableFunc(slices.Values(all), func(a, b check.ContextSection) int { return b.Tokens - a.Tokens })
	blank := strings.Repeat(" ", len(figures(0, 0))+barCells+1)
	s.line(blank, s.Paint(display.Bold, "Sections at launch"))
	rest := check.ContextSection{}
	for i, section := range all {
		if i >= mostShown && section.CouldBe == "" {
			rest.Lines, rest.Tokens = rest.Lines+section.Lines, rest.Tokens+section.Tokens
			continue
		}
		s.line(figures(section.Lines, section.Tokens), s.bar(section.Tokens, display.Green), display.Line(cmp.Or(section.Heading, "(no heading)")),
			"  ", s.Paint(display.Dim, display.Line(place(section.Path, section.Line))))
		switch section.CouldBe {
		case "rule":
			s.line(blank, "  ", s.Message("could be a rule with `paths: "+section.Paths+"`: "+section.Why))
		case "skill":
			s.line(blank, "  ", s.Message("could be a skill: "+section.Why))
		}
	}
	if rest.Tokens > 0 {
		s.line(figures(rest.Lines, rest.Tokens), s.bar(rest.Tokens, display.Green), s.Paint(display.Dim, "smaller sections, which --format json lists"))
	}
	s.line()
}
