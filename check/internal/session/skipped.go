package session

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/remark"
)

// Skipped lists what a judged session could not check.
func (s *Session) Skipped() []remark.Skipped {
	skipped := []remark.Skipped{}
	for _, left := range s.Head.Project.LeftOut {
		if s.Selects(&load.Document{Path: left.Path}) {
			skipped = append(skipped, remark.Skipped{File: left.Path, Reason: left.Reason})
		}
	}
	for _, doc := range s.Selected(s.Head) {
		if source := strings.TrimSpace(doc.Text.Source); !strings.Contains(source, "\n") && strings.Contains(source, "\r") {
			skipped = append(skipped, remark.Skipped{File: doc.Path, Reason: "its lines end in a bare carriage return, so it was read as one line; save it with LF or CRLF"})
		}
	}
	for _, reason := range s.Repo.Gaps() {
		skipped = append(skipped, remark.Skipped{Reason: reason})
	}
	return skipped
}
