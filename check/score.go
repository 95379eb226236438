package check

import (
	"github.com/claudevet/claudevet/check/finding"
)

const (
	lowestScore = 2
	// maxLowPenalty keeps polish alone from leaving green.
	maxLowPenalty = 20
)

// Score returns the health score of a set of findings, and the points lost before its floor. Occurrences of one fault cost once.
func Score(findings []finding.Finding) (score, penalty int) {
	points := map[string]int{}
	for _, f := range findings {
		cause := f.Cause()
		points[cause] = max(points[cause], f.Severity.Points())
	}
	lows := 0
	for _, cost := range points {
		if cost == finding.Low.Points() {
			lows += cost
		} else {
			penalty += cost
		}
	}
	penalty += min(lows, maxLowPenalty)
	return max(100-penalty, lowestScore), penalty
}
