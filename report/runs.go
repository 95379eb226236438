package report

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

const runTime = "2006-01-02 15:04"

// RunsText lists saved runs of Claude's review, a line for each.
func RunsText(w io.Writer, runs []check.SavedRun) error {
	s := newScreen(w)
	if len(runs) == 0 {
		s.line(s.Message("There are no saved runs; `claudevet --analyze` makes one."))
		return s.Flush()
	}
	table := tabwriter.NewWriter(s, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSTARTED\tSTATUS\tMODEL\tFILES\tFINDINGS\tCOST\tTOOK\tSCOPE")
	for _, run := range runs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%d\t%s\t%s\t%s\n", display.Line(run.ID), run.Started.Local().Format(runTime), run.Status,
			display.Line(run.Model), len(run.Files), len(run.Findings), cost(run.CostUSD), duration(run.DurationMS), display.Line(run.Scope))
	}
	_ = table.Flush() // the screen keeps the error
	return s.Flush()
}

func analysisOf(run check.SavedRun) *check.Analysis {
	return &check.Analysis{
		Status: run.Status, Error: run.Error, Summary: run.Summary, Model: run.Model, Scope: run.Scope,
		CostUSD: run.CostUSD, DurationMS: run.DurationMS, Files: run.Files,
	}
}

// RunText shows one saved run: its files, what Claude said of each, and its findings.
func RunText(w io.Writer, run check.SavedRun) error {
	s := newScreen(w)
	s.line(s.Paint(display.Bold, "Run "+display.Line(run.ID)), "  ", s.Message(run.Started.Local().Format(runTime)+" · "+reviewFacts(analysisOf(run))), "\n")
	for _, file := range run.Files {
		state := file.Status
		if file.Changed {
			state += ", changed since"
		}
		s.line(display.Line(file.Path), "  ", s.Paint(display.Dim, state))
		if file.Error != "" && file.Summary != "" {
			file.Summary = "An earlier review said: " + file.Summary
		}
		s.indented(file.Error, file.Summary)
		for _, claim := range file.Unchecked {
			s.line("  ", s.Paint(display.Dim, "unchecked: "), s.Message(claim))
		}
	}
	s.line()
	s.findings(run.Findings)
	s.line(s.Message(reviewOutcome(analysisOf(run))), " · ", display.Count(len(run.Findings), "finding"))
	return s.Flush()
}
