package fix

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/internal/textfile"
)

// Patch is a plan as `git apply` takes it, in the repository's root.
type Patch struct {
	Text string
	// Outside is set when it names files beyond the root, for which git wants --unsafe-paths.
	Outside bool
	// Left says why files are not in it.
	Left []error
}

// Patch renders the plan.
func (p *Plan) Patch() Patch {
	var patch Patch
	var text strings.Builder
	for _, group := range p.Groups() {
		for i := range group {
			for _, path := range []*string{&group[i].From, &group[i].To} {
				if way, err := filepath.Rel(p.Before.Root, *path); filepath.IsAbs(*path) && err == nil {
					*path, patch.Outside = filepath.ToSlash(way), true
				}
			}
		}
		rendered, err := edit.Render(group)
		if text.WriteString(rendered); err != nil {
			patch.Left = append(patch.Left, err)
		}
	}
	patch.Text = text.String()
	return patch
}

// Show returns the patch for a writer: byte for byte, unless that is a terminal.
func (p Patch) Show(w io.Writer, isTerminal bool) string {
	if !isTerminal {
		return p.Text
	}
	return paintDiff(display.For(w), p.Text)
}

// Preview returns the fixes that were taken and the diff that they come to.
func (p *Plan) Preview(t display.Terminal) string {
	var text strings.Builder
	for _, fix := range p.Taken {
		text.WriteString(heading(t, fix))
	}
	return text.String() + "\n" + paintDiff(t, edit.Preview(slices.Concat(p.Groups()...))) + "\n"
}

// DescribeHeld returns the fixes that were not offered, each with its reason.
func (p *Plan) DescribeHeld(t display.Terminal) string {
	var text strings.Builder
	for _, held := range p.Held {
		fmt.Fprintf(&text, "%s  %s %s\n", heading(t, held.Fix), t.Paint(display.Yellow, "not fixed:"), t.Message(held.Reason))
		if !held.Exposes {
			fmt.Fprintf(&text, "  by hand: %s\n", t.Message(held.Fix[0].Suggestion))
		}
	}
	return text.String()
}

// DescribeUnasked returns the fixes that are taken only one at a time, each with its fingerprint.
func (p *Plan) DescribeUnasked(t display.Terminal) string {
	unasked := p.Unasked()
	if len(unasked) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Left for your judgement: %s. Answer for each in a terminal, without --yes, or name one with --finding:\n", display.Count(len(unasked), "edit"))
	for _, fix := range unasked {
		fmt.Fprintf(&text, "  %s %s", t.Paint(display.Dim, fix[0].Fingerprint), heading(t, fix))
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

// DescribeTraded returns a line for each low finding that the plan leaves in return for a worse one.
func (p *Plan) DescribeTraded(t display.Terminal) string {
	var text strings.Builder
	for _, traded := range byFault(p.Traded) {
		if slices.ContainsFunc(p.After.Findings, func(f finding.Finding) bool { return f.Fingerprint == traded[0].Fingerprint }) {
			text.WriteString("New low finding, in return for a worse one: " + heading(t, traded))
		}
	}
	return text.String()
}

// Count counts the selected findings as the score and the reports do: the occurrences of one fault once.
func Count(findings []finding.Finding, selected func(finding.Finding) bool) int {
	return len(byFault(where(findings, selected)))
}

// DescribeScore returns a sentence on how the score moves, and how many findings are left.
func DescribeScore(before, after *check.Result) string {
	if after.Score == nil {
		return "No instruction files are left."
	}
	score := transition(*cmp.Or(before.Score, after.Score), *after.Score) + pointsLost(before, after)
	left := display.Count(len(byFault(after.Findings)), "finding") + " left"
	if after.Base != nil && len(after.Findings) > 0 {
		left += ", " + display.Number(Count(after.Findings, func(f finding.Finding) bool { return f.Status == finding.New })) + " of them new"
	}
	return fmt.Sprintf("Score %s, with %s.", score, left)
}

// DescribeStanding returns a sentence on the score of a result that has one.
func DescribeStanding(r *check.Result) string {
	return fmt.Sprintf("Score %d/100%s, with %s in %s.", *r.Score, pointsLost(r, r), display.Count(len(byFault(r.Findings)), "finding"), display.Count(len(r.Files), "file"))
}

// pointsLost shows the progress that a score at its floor hides.
func pointsLost(before, after *check.Result) string {
	if !isFloored(before) && !isFloored(after) {
		return ""
	}
	return " (" + transition(before.Penalty, after.Penalty) + " points lost)"
}

func isFloored(r *check.Result) bool { return r.Score != nil && 100-r.Penalty < *r.Score }

func transition(from, to int) string {
	if from == to {
		return display.Number(to)
	}
	return display.Number(from) + " → " + display.Number(to)
}
