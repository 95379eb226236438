package rules

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/textfile"
)

const defaultStaleDays = 180

var memoryAged = &Rule{
	ID: "memory-aged", Kind: finding.Stale, Severity: finding.Low, Timed: true,
	Summary: "A memory is older than `stale-days`.",
	Explanation: "The limit is 180 days, and half of it for `type: project`. A topic is as old as the date that it gives itself (`updated:`, \"as of March 2026\"), " +
		"or else as its last commit, or outside git its file time. In an index, dated headings and entries count, and cost one point together. " +
		"Age is never new in a pull request.\n\nCheck that the memory still holds and update it, or archive it. " +
		"`claudevet fix` offers to archive only `type: project`, and only if its plans have passed or you set `stale-days` yourself.",
	Example: memoryExampleTopic + "As of March 2021, orders are sharded by tenant.\n",
	Check: eachMemoryFile(func(p *Pass, file *memory.File) {
		if file.IsIndex() || file.Folder.IsCodex() {
			p.reportAgedEntries(file)
		} else if since, aged := p.agedSince(file); aged && file.Mark == "" {
			basis := "the latest date in this memory is"
			if since.Equal(file.Changed) {
				basis = "this memory has not changed since"
			}
			f := finding.Finding{
				Message:    fmt.Sprintf("%s %s, more than %s ago", basis, since.Format(time.DateOnly), display.Count(p.ageLimit(file), "day")),
				Suggestion: reviewAdvice, TokensSaved: textfile.Tokens(file.Text.Source),
			}
			if p.isOver(file) {
				f.Edits = archiveTopic(file)
			}
			p.Report(file.Document, f)
		}
	}),
}

const reviewAdvice = "check that it still holds and update it, or archive it"

// isOver is true of an aged topic about work under way whose plans have passed, or whose age limit the user chose. Age alone says too little.
func (p *Pass) isOver(topic *memory.File) bool {
	kind, _ := topic.Kind()
	if _, aged := p.agedSince(topic); !aged || kind != "project" {
		return false
	}
	planned := false
	for _, passage := range topic.Passages {
		for _, date := range passage.Dates {
			if !p.isOlder(date.Last, 1) {
				return false
			}
			planned = planned || passage.IsPlan(date)
		}
	}
	return planned || p.StaleDays > 0
}

func (p *Pass) ageLimit(file *memory.File) int {
	days := cmp.Or(p.StaleDays, defaultStaleDays)
	if kind, _ := file.Kind(); kind == "project" {
		return (days + 1) / 2
	}
	return days
}

func (p *Pass) isOlder(date time.Time, days int) bool {
	return !date.IsZero() && int(p.Now.Sub(date).Hours()/24) > days
}

func (p *Pass) agedSince(topic *memory.File) (since time.Time, aged bool) {
	if since = topic.Dated(); since.IsZero() {
		since = topic.Changed
	}
	return since, p.isOlder(since, p.ageLimit(topic))
}

// reportAgedEntries makes one finding of a file's dated sections and entries. An entry that leads to a topic is as old as the topic.
func (p *Pass) reportAgedEntries(file *memory.File) {
	var f finding.Finding
	limit, done := p.ageLimit(file), 0
	for _, passage := range file.Passages {
		date, stamped := passage.Stamp()
		if !stamped || passage.Start < done || !p.isOlder(date.Last, limit) || passage.Mark() != "" || file.LeadsToTopic(passage.Block) {
			continue
		}
		start, end := prose.Lines(file.Document, passage.Start, passage.End)
		if passage.Kind == markdown.Heading {
			end = file.Section(passage.Block).End
		}
		line := file.Text.LineNumber(start)
		if done, f.TokensSaved = end, f.TokensSaved+tokensBetween(file.Document, start, end); f.Line == 0 {
			f.Line, f.Ref = line, passage.Words[date.Start:date.End]
		} else {
			f.Related = append(f.Related, finding.Place{File: file.Path, Line: line})
		}
	}
	if f.Line == 0 {
		return
	}
	f.Subject, f.Suggestion = "entries", reviewAdvice
	if f.Message = fmt.Sprintf("this entry dates from %s, more than %s ago", f.Ref, display.Count(limit, "day")); len(f.Related) > 0 {
		f.Message += fmt.Sprintf(", like %d more in this file", len(f.Related))
	}
	p.Report(file.Document, f)
}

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
