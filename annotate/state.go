package annotate

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
)

const (
	stateVersion = 1
	mostPushes   = 10
	// longestRecord leaves the report half of a comment, and holds about 80 findings.
	longestRecord = largestComment / 2
)

// state is what a comment remembers, hidden in its first line after the marker.
type state struct {
	Version int `json:"version"`
	// Run is the newest workflow run that wrote the comment.
	Run    int64  `json:"run"`
	Pushes []push `json:"pushes"`
	// Review is the record of Claude's last review, so that the next run does not pay for it again.
	Review string `json:"review,omitempty"`
}

type push struct {
	Commit string `json:"commit"`
	Score  *int   `json:"score"`
	// Penalty is absent from what the first release wrote.
	Penalty int `json:"penalty,omitempty"`
}

// marker opens a hidden line that is the same whenever the parts are.
func marker(kind string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("<!-- claudevet-%s %x ", kind, sum[:8])
}

const markerEnd = "-->"

// readState starts afresh from a state that was edited by hand or written by another version.
func readState(afterMarker string) state {
	var s state
	text, _, _ := strings.Cut(afterMarker, markerEnd)
	if json.Unmarshal([]byte(text), &s) != nil || s.Version != stateVersion ||
		slices.ContainsFunc(s.Pushes, func(p push) bool { return !isCommit(p.Commit) || !isScore(p.Score) }) {
		return state{}
	}
	return s
}

func isScore(score *int) bool { return score == nil || 0 <= *score && *score <= 100 }

// supersedes reports whether a later push has written the comment, as when runs overtake each other or an old one is rerun.
func (s state) supersedes(p *pull) bool {
	return p.run > 0 && s.Run > p.run && len(s.Pushes) > 0 && s.Pushes[len(s.Pushes)-1].Commit != p.head
}

// with records a push. Another run for the newest one replaces its score.
func (s state) with(p *pull, n note) state {
	pushes := slices.Clone(s.Pushes)
	if last := len(pushes) - 1; last >= 0 && pushes[last].Commit == p.head {
		pushes = pushes[:last]
	}
	pushes = append(pushes, push{p.head, n.score, n.penalty})
	if n.record != "" && len(n.record) <= longestRecord {
		s.Review = n.record
	}
	return state{Version: stateVersion, Run: max(s.Run, p.run), Pushes: pushes[max(len(pushes)-mostPushes, 0):], Review: s.Review}
}

// line ends the line that a marker opens.
func (s state) line() string {
	text, _ := json.Marshal(s) // numbers and strings always encode, and ">" is escaped
	return string(text) + " " + markerEnd + "\n"
}

func (s state) trend() []check.TrendPoint {
	points := make([]check.TrendPoint, len(s.Pushes))
	for i, p := range s.Pushes {
		points[i] = check.TrendPoint{Commit: p.Commit, Score: p.Score, Penalty: p.Penalty}
	}
	return points
}
