package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

func (p *page) icon() string {
	switch {
	case !p.r.Passed:
		return "❌"
	case p.r.Analysis.Unfinished():
		return "⚠️"
	case len(p.r.Gates) == 0 || p.r.Score == nil:
		return "ℹ️"
	}
	return "✅"
}

func (p *page) score() string {
	if p.r.Score == nil {
		return prose(noFiles(p.r))
	}
	return standingOf(p.r).String() + scoreMove(p.r)
}

func (p *page) failures() []string {
	const mostGates = 5
	var said []string
	for _, gate := range failedGates(p.r) {
		said = append(said, prose(gate.Detail)+" (the setting "+code(gate.Name)+")")
	}
	return said[:min(len(said), mostGates)]
}

func (p *page) heading() {
	p.block("### ", p.icon(), " claudevet: ", p.score(), " · ", verdict(p.r))
	if p.r.Analysis.Unfinished() {
		p.block("> ⚠️ ", prose(reviewOutcome(p.r.Analysis)))
	}
}

func (p *page) failedGates() {
	if failures := p.failures(); len(failures) > 0 {
		p.block("**Why it fails:** ", strings.Join(failures, ";<br>"), ".")
	}
}

func (p *page) oneLine(news string) string {
	parts := slices.Concat([]string{p.icon() + " **claudevet:** " + p.score(), news, verdict(p.r)}, p.failures())
	if advice := p.ratchetAdvice(); advice != "" {
		parts = append(parts, advice)
	}
	for _, other := range []struct {
		count int
		noun  string
	}{{len(p.older), "older finding"}, {len(p.reviewed), "review finding"}, {len(p.r.Dismissed), "dismissed finding"}, {len(p.r.Skipped), "skipped item"}, {len(p.r.Notes), "note"}} {
		if other.count > 0 {
			parts = append(parts, display.Count(other.count, other.noun))
		}
	}
	if len(p.r.Files) > 0 {
		parts = append(parts, verified(p.r))
	}
	if gap, _, _ := strings.Cut(historyGap(p.r), ":"); gap != "" {
		parts = append(parts, gap)
	}
	if p.r.Analysis != nil {
		parts = append(parts, prose(reviewRemarks(p.r.Analysis)[0]))
	}
	if len(p.Pushes) > 1 {
		parts = append(parts, "score by push: "+scoreTrail(p.Pushes))
	}
	if p.DetailsURL != "" {
		parts = append(parts, link("details", p.DetailsURL))
	}
	return strings.Join(parts, " · ") + "\n"
}

// installURL tells a reader how to get the commands that a report suggests.
const installURL = "https://github.com/claudevet/claudevet/blob/main/docs/recipes.md#install"

// About says what claudevet is, to someone who meets it on a pull request.
const About = "claudevet checks the instructions for coding agents, such as CLAUDE.md, against the repository."

func (p *page) footer() {
	var parts []string
	if p.isComment && len(p.r.Files) > 0 {
		parts = append(parts, display.Count(len(p.r.Files), "instruction file")+", "+launchCost(p.r))
	}
	if len(p.r.Files) > 0 {
		parts = append(parts, verified(p.r))
	}
	if len(p.Pushes) > 1 {
		parts = append(parts, "score by push: "+scoreTrail(p.Pushes))
	}
	if !p.isComment && len(p.r.Trend) > 1 {
		parts = append(parts, "score over time: "+scoreTrail(p.r.Trend))
	}
	if p.r.Base != nil {
		parts = append(parts, "compared with "+code(shortCommit(p.r.Base.Commit)))
	}
	if gap := historyGap(p.r); gap != "" {
		parts = append(parts, gap)
	}
	if p.DetailsURL != "" {
		parts = append(parts, link("full report", p.DetailsURL))
	}
	p.block("<sub>", About, " Of 100 points, a high finding costs 10, a med 3 and a low 1. ", link("Install it", installURL), " to check before you push.<br>",
		strings.Join(parts, " · "), "</sub>")
}

// scoreTrail reads "90 → 87 → 2 (143 lost)".
func scoreTrail(points []check.TrendPoint) string {
	const mostPoints = 10
	points = points[max(len(points)-mostPoints, 0):]
	scores := make([]string, len(points))
	for i, point := range points {
		if scores[i] = "–"; point.Score != nil {
			scores[i] = strconv.Itoa(*point.Score)
			if standingAt(&point).floored() {
				scores[i] += " (" + display.Number(point.Penalty) + " lost)"
			}
		}
	}
	return strings.Join(scores, " → ")
}
