package report

import (
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// shownAtRisk is how many lines at risk a report for people shows. On an ordinary change few of them are really stale.
const shownAtRisk = 5

// riskReason is a message that says what a line shares with the change.
func riskReason(line finding.LineAtRisk) string {
	const terms, files = 3, 2
	return "shares `" + strings.Join(line.Terms[:min(len(line.Terms), terms)], "`, `") + "` with " + someOf(line.ChangedFiles, files)
}

// stillAtRisk leaves out the lines that Claude's review cleared. Readers take weak ones for noise on a pull request.
func stillAtRisk(r *check.Result, onlyStrong bool) []finding.LineAtRisk {
	return where(r.AtRisk, func(line finding.LineAtRisk) bool { return !line.Cleared && (line.Strong || !onlyStrong) })
}

// firstAtRisk returns the lines to show, and a message about the rest if there are any.
func firstAtRisk(r *check.Result, onlyStrong bool) (lines []finding.LineAtRisk, more string) {
	lines = stillAtRisk(r, onlyStrong)
	if rest := len(lines) - shownAtRisk; rest > 0 {
		return lines[:shownAtRisk], display.Number(rest) + " more in the JSON report"
	}
	return lines, ""
}

func (s *screen) atRisk(r *check.Result) {
	lines, more := firstAtRisk(r, false)
	if len(lines) == 0 {
		return
	}
	dim := func(text string) { s.line(s.Paint(display.Dim, display.Line(text))) }
	dim("Lines at risk: no findings, but this change may have made them untrue")
	for _, line := range lines {
		dim("  " + place(line.File, line.Line) + ": " + riskReason(line))
		dim("    " + aroundTerm(line, s.Columns-len("    ")))
	}
	if more != "" {
		dim("  " + more)
	}
	s.line()
}

// aroundTerm cuts a long line to the part that has its most telling term.
func aroundTerm(line finding.LineAtRisk, cells int) string {
	column, endColumn := 0, 0
	if len(line.Terms) > 0 {
		if at := strings.Index(line.Text, line.Terms[0]); at >= 0 {
			column, endColumn = at+1, at+1+len(line.Terms[0])
		}
	}
	before, span, after := display.Window(line.Text, column, endColumn, cells)
	return before + span + after
}

func (p *page) atRisk() {
	const cells = 200
	lines, more := firstAtRisk(p.r, p.isComment)
	if len(lines) == 0 {
		return
	}
	rows := list(lines, p.room.rest, func(line finding.LineAtRisk) string {
		return p.place(line.File, line.Line) + " " + prose(riskReason(line)) + "<br>" + code(aroundTerm(line, cells))
	})
	p.fold(display.Count(len(lines), "line")+" at risk", "These are no findings, but this change may have made them untrue.\n\n"+rows+"\n"+more)
}
