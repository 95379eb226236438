package rules

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
)

var memoryPastDate = &Rule{
	ID: "memory-past-date", Kind: finding.Stale, Severity: finding.Low, Timed: true,
	Summary: "A memory plans something for a date that has passed.",
	Explanation: "Claude will go on treating the deadline or freeze as ahead. A date counts after words such as \"due\", \"until\", \"scheduled for\" or \"will … on\"; " +
		"one in a sentence about the past stays quiet. A month or quarter passes when it ends, `03/04/2026` when both readings have, and a date without a year is " +
		"the first such day after the file last changed. Time never makes this new in a pull request.\n\nRecord what happened, or delete the line.",
	Example: memoryExampleIndex + "- The schema is frozen until 5 March 2021.\n",
	Check: eachMemoryFile(func(p *Pass, file *memory.File) {
		for _, passage := range file.Passages {
			for _, date := range passage.Dates {
				// The extra day covers every time zone.
				if !p.isOlder(date.Last, 1) || !passage.IsPlan(date) || passage.Mark() != "" || file.Mark != "" {
					continue
				}
				written := passage.Words[date.Start:date.End]
				p.ReportAt(file.Document, passage.Start+date.Start, passage.Start+date.End, finding.Finding{
					Ref: written, Message: fmt.Sprintf("this looks ahead to %s, which has passed", written),
					Suggestion: "record what happened, or delete it", TokensSaved: tokensBetween(file.Document, passage.Start, passage.End),
				})
				break
			}
		}
	}),
}

var memoryRelativeDate = &Rule{
	ID: "memory-relative-date", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A memory says \"next week\" or \"yesterday\", which a later session cannot place.",
	Explanation: "Memory is read long after it is written. A phrase in quotes or code, and one in a paragraph or under a heading that also gives a date, stays quiet.\n\n" +
		"Write the date.",
	Example: memoryExampleIndex + "- The orders table moves to the new cluster next week.\n",
	Check: eachMemoryFile(func(p *Pass, file *memory.File) {
		underDate := false
		for _, passage := range file.Passages {
			if passage.Level > 0 {
				underDate = len(passage.Dates) > 0
			}
			start, end, ok := prose.RelativeDate(passage.Words)
			if !ok || underDate || len(passage.Dates) > 0 || passage.Quoted || file.Mark != "" {
				continue
			}
			phrase := passage.Words[start:end]
			p.ReportAt(file.Document, passage.Start+start, passage.Start+end, finding.Finding{
				Ref: phrase, Subject: strings.ToLower(phrase), Message: fmt.Sprintf("%q means nothing to a later session", phrase),
				Suggestion: "write the date, or delete what has passed", TokensSaved: tokensBetween(file.Document, passage.Start, passage.End),
			})
		}
	}),
}
