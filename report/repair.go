package report

import (
	"fmt"
	"io"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// Repair writes the body of a pull request that applies some of a result's fixes.
func Repair(w io.Writer, before *check.Result, fixes []finding.Finding, scoreAfter int, options MarkdownOptions) error {
	p, all := &page{MarkdownOptions: options, r: before}, faults(fixes)
	return p.write(w, func() {
		p.block(fmt.Sprintf("Coding agents rely on these files as they are written, and claudevet found %s in them that it can repair. "+
			"That takes their score from **%d to %d** of 100.", display.Count(len(all), "problem"), *before.Score, scoreAfter))
		if before.Analysis.Unfinished() {
			p.block("> ⚠️ ", prose(reviewOutcome(before.Analysis)))
		}
		p.block(list(all, p.room.lead, p.faultRow))
		p.block("<sub>A model wrote the edits that are marked as confirmed, so read those. If your checks wait, approve their run on this page. ",
			"Close this to decline these edits for good. Once you commit to the branch, claudevet leaves it alone.</sub>")
	}, "")
}
