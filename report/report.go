// Package report writes the result of a check as text, JSON, Markdown, SARIF, a web page, a fix prompt or a badge.
//
// Every string in a result is taken as untrusted: it may come from a stranger's repository, a model or a JSON file.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// colourOf returns the colour of a score, in a terminal and in a badge.
func colourOf(score *int) (style display.Style, rgb string) {
	switch {
	case score == nil:
		return display.Dim, "#6e7781"
	case *score >= 80:
		return display.Green, "#1a7f37"
	case *score >= 50:
		return display.Yellow, "#9a6700"
	}
	return display.Red, "#cf222e"
}

// statement is what a finding says, led by its title if it has one.
func statement(f *finding.Finding) string {
	if f.Title == "" || f.Message == "" || strings.HasPrefix(f.Message, f.Title) {
		return cmp.Or(f.Message, f.Title)
	}
	return strings.TrimSuffix(f.Title, ".") + ": " + f.Message
}

// fullStatement adds a finding's evidence and its fix, for a format that has one text for all.
func fullStatement(f *finding.Finding) string {
	text := statement(f)
	for _, e := range f.Evidence {
		text = strings.TrimSuffix(text, ".") + ". Evidence: " + display.Clip(e.String(), longestPath)
	}
	if f.Suggestion != "" {
		text = strings.TrimSuffix(text, ".") + ". Fix: " + f.Suggestion
	}
	return text
}

// ruleLabel is a finding's rule, and for a false statement whether it is confirmed.
func ruleLabel(f *finding.Finding) string {
	switch {
	case f.Confirmed:
		return f.Rule + ", confirmed"
	case len(f.Evidence) > 0:
		return f.Rule + ", not confirmed"
	}
	return f.Rule
}

// hasEvidence is false for a finding about a whole file, whose first line shows nothing.
func hasEvidence(f *finding.Finding) bool {
	return strings.TrimSpace(f.Excerpt) != "" && (f.Line > 1 || f.Column > 0 || f.Quote != "")
}

func place(file string, line int) string {
	if line < 1 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// standing is a score together with the points that were lost, which go on counting below the score's floor.
type standing struct{ score, lost int }

func (s standing) floored() bool { return s.lost > 100-s.score }

// pointsLost also serves a report from a release that gave only the score.
func (s standing) pointsLost() int { return max(s.lost, 100-s.score) }

// String reads "87/100", or "2/100 (143 points lost)".
func (s standing) String() string {
	if s.floored() {
		return fmt.Sprintf("%d/100 (%s lost)", s.score, display.Count(s.lost, "point"))
	}
	return fmt.Sprintf("%d/100", s.score)
}

// since reads "down 3 from 90", or at the floor "24 points better".
func (s standing) since(earlier standing) string {
	switch gained := earlier.pointsLost() - s.pointsLost(); {
	case s.score < earlier.score:
		return fmt.Sprintf("down %d from %d", earlier.score-s.score, earlier.score)
	case s.score > earlier.score:
		return fmt.Sprintf("up %d from %d", s.score-earlier.score, earlier.score)
	case gained == 0:
		return "unchanged"
	case earlier.lost == 0: // a report from a release that did not say
		return "at the floor"
	case gained > 0:
		return display.Count(gained, "point") + " better"
	default:
		return display.Count(-gained, "point") + " worse"
	}
}

// standingOf takes a result that has a score.
func standingOf(r *check.Result) standing { return standing{*r.Score, r.Penalty} }

// scoreMove reads ", down 3 from 90", and is empty unless the base has a score too.
func scoreMove(r *check.Result) string {
	if r.Base == nil || r.Base.Score == nil {
		return ""
	}
	return ", " + standingOf(r).since(standing{*r.Base.Score, r.Base.Penalty})
}

func verdict(r *check.Result) string {
	switch {
	case !r.Passed:
		return "check failed"
	case len(r.Gates) == 0:
		return "no gate applies"
	}
	return "check passed"
}

func failedGates(r *check.Result) []check.Gate {
	return where(r.Gates, func(g check.Gate) bool { return !g.Passed })
}

// launchCost says what loads at launch, and what the change did to it.
func launchCost(r *check.Result) string {
	text := "about " + display.Count(r.LaunchTokens, "token") + " at launch"
	if move := launchMove(r); move != "" {
		return text + " (" + move + ")"
	}
	return text
}

func launchMove(r *check.Result) string {
	switch {
	case r.Base == nil || r.Base.LaunchTokens == r.LaunchTokens:
		return ""
	case r.Base.LaunchTokens < r.LaunchTokens:
		return "this change adds " + display.Number(r.LaunchTokens-r.Base.LaunchTokens)
	}
	return "this change saves " + display.Number(r.Base.LaunchTokens-r.LaunchTokens)
}

// firstParagraph returns it on one line.
func firstParagraph(markdown string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(markdown), "\n\n")
	return strings.Join(strings.Fields(paragraph), " ")
}

func shortCommit(id string) string { return fmt.Sprintf("%.7s", id) }

// mapped converts each item, and never returns nil.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// where returns the items that are to be kept, in a list of their own.
func where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
