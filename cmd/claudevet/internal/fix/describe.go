package fix

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/internal/textfile"
	"github.com/claudevet/claudevet/report"
)

// Patch returns the plan as `git apply` takes it in the repository's root, and lines on what it leaves out or needs.
func (p *Plan) Patch() (patch, remarks string) {
	var text strings.Builder
	outside := ""
	for _, group := range p.Groups() {
		for i := range group {
			for _, path := range []*string{&group[i].From, &group[i].To} {
				if way, err := filepath.Rel(p.Before.Root, *path); filepath.IsAbs(*path) && err == nil {
					*path = filepath.ToSlash(way)
					outside = "The patch names files outside " + display.Line(p.Before.Root) + "; apply it there with `git apply --unsafe-paths`.\n"
				}
			}
		}
		rendered, err := edit.Render(group)
		if text.WriteString(rendered); err != nil {
			remarks += "Not in the patch: " + display.Line(err.Error()) + "; `claudevet fix` can still edit it.\n"
		}
	}
	return text.String(), remarks + outside
}

// Describe returns the fixes that were held, the low findings that the plan leaves in return for worse ones, and the fixes that wait
// for a question. With a preview it also has the fixes that were taken, and their diff.
func (p *Plan) Describe(t display.Terminal, withPreview bool) string {
	var text strings.Builder
	for _, held := range p.Held {
		fmt.Fprintf(&text, "%s  %s %s\n", heading(t, held.Fix), t.Paint(display.Yellow, "not fixed:"), t.Message(held.Reason))
		if !held.Exposes {
			fmt.Fprintf(&text, "  by hand: %s\n", t.Message(held.Fix[0].Suggestion))
		}
	}
	if withPreview && len(p.Taken) > 0 {
		for _, fix := range p.Taken {
			text.WriteString(heading(t, fix))
		}
		text.WriteString("\n" + PaintDiff(t, edit.Preview(slices.Concat(p.Groups()...))) + "\n")
	}
	for _, traded := range report.ByFault(p.Traded) {
		if slices.ContainsFunc(p.After.Findings, func(f finding.Finding) bool { return f.Fingerprint == traded[0].Fingerprint }) {
			text.WriteString("New low finding, in return for a worse one: " + heading(t, traded))
		}
	}
	if unasked := p.Unasked(); len(unasked) > 0 {
		fmt.Fprintf(&text, "Left for your judgement: %s. Answer for each in a terminal, without --yes, or name one with --finding:\n", display.Count(len(unasked), "edit"))
		for _, fix := range unasked {
			fmt.Fprintf(&text, "  %s %s", t.Paint(display.Dim, fix[0].Fingerprint), heading(t, fix))
		}
	}
	return text.String()
}

// DescribeOutcome returns a line for each file that was written or skipped.
func DescribeOutcome(t display.Terminal, outcome *archive.Outcome) string {
	var text strings.Builder
	row := func(style display.Style, verb, path, detail string) {
		fmt.Fprintf(&text, "  %s %s%s\n", t.Paint(style, fmt.Sprintf("%-7s", verb)), display.Line(path), display.Line(detail))
	}
	for _, c := range outcome.Changes {
		before, after := textfile.Decode(c.Before).LineCount(), textfile.Decode(c.After).LineCount()
		lines := " (" + display.Count(after, "line") + ")"
		if c.From != "" && before != after {
			lines = fmt.Sprintf(" (%s → %s)", display.Number(before), display.Count(after, "line"))
		}
		switch {
		case c.Bit == edit.SetBit:
			row(display.Green, "made", c.To, " executable")
		case c.Bit == edit.ClearBit:
			row(display.Green, "made", c.To, " not executable")
		case c.From == "":
			row(display.Green, "created", c.To, lines)
		case c.To == "":
			row(display.Green, "removed", c.From, "")
		case c.Moves():
			row(display.Green, "moved", c.From+" to "+c.To, lines)
		default:
			row(display.Green, "edited", c.To, lines)
		}
	}
	for _, skip := range outcome.Skipped {
		if skip.Original != "" {
			skip.Reason += "; its original is " + skip.Original
		}
		row(display.Yellow, "skipped", skip.Path, ": "+skip.Reason)
	}
	return text.String()
}

// DescribeScore returns a sentence on how the score moves, and how many findings are left.
func DescribeScore(before, after *check.Result) string {
	if after.Score == nil {
		return "No instruction files are left."
	}
	score := transition(*cmp.Or(before.Score, after.Score), *after.Score)
	// A score at its floor hides the progress.
	if isFloored(before) || isFloored(after) {
		score += " (" + transition(before.Penalty, after.Penalty) + " points lost)"
	}
	left := display.Count(len(report.ByFault(after.Findings)), "finding") + " left"
	if after.Base != nil && len(after.Findings) > 0 {
		fresh := where(after.Findings, func(f finding.Finding) bool { return f.Status == finding.New })
		left += ", " + display.Number(len(report.ByFault(fresh))) + " of them new"
	}
	return fmt.Sprintf("Score %s, with %s.", score, left)
}

func isFloored(r *check.Result) bool { return r.Score != nil && 100-r.Penalty < *r.Score }

func transition(from, to int) string {
	if from == to {
		return display.Number(to)
	}
	return display.Number(from) + " → " + display.Number(to)
}
