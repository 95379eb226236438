package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// The sentences in this file are messages: untrusted text, with code between backticks.

func noFiles(r *check.Result) string {
	if r.Dir != "" {
		return "no instruction files in `" + r.Dir + "`"
	}
	return "no instruction files"
}

const gateAdvice = "`--base`, `--min-score` or `--fail-on` sets one"

// remarks lists what was not checked, and the notes. Each reason for skipping names at most so many files.
func remarks(r *check.Result, names int) []string {
	all := append(skips(r, names), mapped(r.Notes, noteText)...)
	if gap := historyGap(r); gap != "" {
		all = append(all, gap)
	}
	return all
}

func skips(r *check.Result, names int) []string { return byReason("skipped", r.Skipped, names) }

// byReason has a sentence for each reason, in the order in which they first come up, that names at most so many of its files.
func byReason(opening string, left []finding.Skipped, names int) []string {
	var reasons []string
	files := map[string][]string{}
	for _, one := range left {
		if _, seen := files[one.Reason]; !seen {
			reasons, files[one.Reason] = append(reasons, one.Reason), nil
		}
		if one.File != "" {
			files[one.Reason] = append(files[one.Reason], one.File)
		}
	}
	return mapped(reasons, func(reason string) string {
		switch named := files[reason]; len(named) {
		case 0:
			return opening + ": " + reason
		case 1:
			return opening + " `" + named[0] + "`: " + reason
		default:
			return fmt.Sprintf("%s %s: %s (%s)", opening, display.Count(len(named), "file"), reason, someOf(named, names))
		}
	})
}

func someOf(paths []string, most int) string {
	text := "`" + strings.Join(paths[:min(len(paths), most)], "`, `") + "`"
	if len(paths) > most {
		text += " and " + display.Number(len(paths)-most) + " more"
	}
	return text
}

func noteText(note finding.Note) string {
	if note.File == "" {
		return note.Message
	}
	return "`" + place(note.File, note.Line) + "`: " + note.Message
}

func historyGap(r *check.Result) string {
	switch {
	case len(r.Files) == 0:
	case r.History == check.HistoryShallow:
		return "shallow history: references to files removed long ago may go unnoticed"
	case r.History == check.HistoryNone:
		return "no git history: references to removed files may go unnoticed"
	}
	return ""
}

// reviewState reads "Claude's review failed", without the cause.
func reviewState(status string) string {
	states := map[string]string{"complete": "is complete", "partial": "is partial", "skipped": "was skipped"}
	return "Claude's review " + cmp.Or(states[status], "failed")
}

func reviewOutcome(a *check.Analysis) string {
	if a.NothingReviewed {
		return "Claude reviewed nothing: " + a.Scope
	}
	if a.Error == "" {
		return reviewState(a.Status)
	}
	return reviewState(a.Status) + ": " + a.Error
}

// reviewFacts gives the model, scope, cost and duration of a review that ran, and what its findings count for.
func reviewFacts(a *check.Analysis) string {
	if a.Status == "skipped" || a.NothingReviewed {
		return ""
	}
	facts := []string{"model `" + cmp.Or(a.Model, "unknown") + "`", a.Scope, cost(a.CostUSD), duration(a.DurationMS)}
	if a.Model == check.AgentModel {
		facts = []string{"answered by your agent", a.Scope}
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	if a.Dropped > 0 {
		facts = append(facts, display.Count(a.Dropped, "finding")+" dropped for a quote that is not in the file")
	}
	if a.Gated {
		facts = append(facts, "all its findings count")
	}
	return strings.Join(facts, " · ")
}

// reviewGaps names the files whose review failed or is out of date, once for each cause.
func reviewGaps(files []check.AnalysedFile) []string {
	var gaps []finding.Skipped
	for _, file := range files {
		switch {
		case file.Status == "failed":
			gaps = append(gaps, finding.Skipped{File: file.Path, Reason: cmp.Or(file.Error, "the review failed")})
		case file.Changed:
			gaps = append(gaps, finding.Skipped{File: file.Path, Reason: "changed since the review"})
		}
	}
	const namedFiles = 5
	return byReason("no current review of", gaps, namedFiles)
}

// reviewRemarks is all that is said of a review besides its findings, for outputs that have no place of their own for it.
func reviewRemarks(a *check.Analysis) []string {
	if a == nil {
		return nil
	}
	all := []string{reviewOutcome(a)}
	if facts := reviewFacts(a); facts != "" {
		all[0] += " (" + facts + ")"
	}
	if a.Summary != "" {
		all = append(all, "Claude's summary: "+a.Summary)
	}
	return append(all, reviewGaps(a.Files)...)
}

// allRemarks is everything besides findings and gates, for the same outputs.
func allRemarks(r *check.Result, names int) []string {
	var all []string
	if len(r.Files) == 0 {
		all = append(all, noFiles(r))
	}
	if len(r.Gates) == 0 {
		all = append(all, verdict(r))
	}
	if len(r.Dismissed) > 0 {
		all = append(all, display.Count(len(r.Dismissed), "dismissed finding")+" left out")
	}
	return append(append(all, reviewRemarks(r.Analysis)...), remarks(r, names)...)
}

func cost(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "under 0.01 USD"
	}
	return fmt.Sprintf("%.2f USD", usd)
}

func duration(milliseconds int64) string {
	d := time.Duration(milliseconds) * time.Millisecond
	if d < 10*time.Second {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
