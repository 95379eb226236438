package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// standingAt takes a point that has a score.
func standingAt(point *check.TrendPoint) standing { return standing{*point.Score, point.Penalty} }

// TrendText draws the scores of past commits, a bar for each.
func TrendText(w io.Writer, trend []check.TrendPoint) error {
	const barCells = 20
	s := newScreen(w)
	var first, previous *check.TrendPoint
	for _, point := range trend {
		label := point.Date.Format(time.DateOnly) + "  " + s.Paint(display.Dim, display.Line(shortCommit(point.Commit))) + "  "
		switch {
		case point.Error != "":
			s.line(label, s.Paint(display.Red, "not checked: "), s.Message(point.Error))
		case point.Score == nil:
			s.line(label, "no instruction files")
		default:
			filled, step := min(max((*point.Score*barCells+50)/100, 1), barCells), ""
			if gained := standingAt(cmp.Or(previous, &point)).pointsLost() - standingAt(&point).pointsLost(); gained != 0 {
				step = fmt.Sprintf("%+d", gained)
			}
			facts := display.Count(point.Files, "file") + ", ~" + display.Count(point.LaunchTokens, "token")
			if standingAt(&point).floored() {
				facts = display.Count(point.Penalty, "point") + " lost, " + facts
			}
			s.line(label, s.score(point.Score, strings.Repeat("█", filled)), s.Paint(display.Dim, strings.Repeat("·", barCells-filled)),
				fmt.Sprintf(" %3d %3s  ", *point.Score, step), s.Paint(display.Dim, facts))
			first, previous = cmp.Or(first, &point), &point
		}
	}
	if first != previous {
		s.line("\n", s.score(previous.Score, "Score "+standingAt(previous).String()), ", ", standingAt(previous).since(standingAt(first)),
			" since ", first.Date.Format(time.DateOnly), ". Tokens are estimates of what loads at launch.")
	}
	if len(trend) > 0 && trend[0].Shallow {
		s.note("this clone is shallow; `git fetch --unshallow` brings the older commits")
	}
	return s.Flush()
}
