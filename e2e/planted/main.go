// Command planted measures how many planted faults Claude's review finds, and how many sound lines it flags.
// It needs ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN, and costs money.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
)

//go:embed cases/*.txtar
var cases embed.FS

func main() {
	options := check.AnalysisOptions{APIKey: os.Getenv("ANTHROPIC_API_KEY"), OAuthToken: os.Getenv("CLAUDE_CODE_OAUTH_TOKEN")}
	flag.StringVar(&options.Model, "model", "sonnet", "the model to measure")
	flag.Float64Var(&options.Budget, "budget", 2, "the most that each case may cost, in US dollars")
	flag.StringVar(&options.Claude, "claude", "", "the Claude Code to run, instead of the one on PATH")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := evaluate(ctx, os.Stdout, options)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "planted:", err)
		os.Exit(2)
	}
}

func evaluate(ctx context.Context, w io.Writer, options check.AnalysisOptions) error {
	if options.APIKey == "" && options.OAuthToken == "" {
		return errors.New("set ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN; the cases bring a user's folder of their own, so a stored login does not serve")
	}
	entries, err := cases.ReadDir("cases")
	if err != nil {
		return err
	}
	var sum tally
	var cost float64
	row := func(name string, t tally, usd float64) {
		fmt.Fprintf(w, "%-12s found %d of %d planted, flagged %d of %d sound, %d other, %.2f USD\n", name, t.found, t.planted, t.flagged, t.sound, t.other, usd)
	}
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".txtar")
		all, result, err := runCase(ctx, name, &options)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		a := result.Analysis
		if a.Status != "complete" {
			return fmt.Errorf("%s: nothing is scored, since the review is not complete: %s", name, a.Error)
		}
		t := all.score(from(finding.FromClaude, result))
		row(name, t, a.CostUSD)
		if a.Dropped > 0 {
			t.details = append(t.details, fmt.Sprint(a.Dropped, " dropped for their quotes"))
		}
		for _, detail := range t.details {
			fmt.Fprintln(w, "  ", detail)
		}
		sum = tally{found: sum.found + t.found, planted: sum.planted + t.planted, flagged: sum.flagged + t.flagged, sound: sum.sound + t.sound, other: sum.other + t.other}
		cost += a.CostUSD
	}
	row("total", sum, cost)
	return nil
}

func from(source finding.Source, result *check.Result) (found []finding.Finding) {
	for _, f := range result.Findings {
		if f.Source == source {
			found = append(found, f)
		}
	}
	return found
}

// runCase checks a case in a temporary folder, and names files as the case does.
func runCase(ctx context.Context, name string, analysis *check.AnalysisOptions) (labels, *check.Result, error) {
	data, err := cases.ReadFile("cases/" + name + ".txtar")
	if err != nil {
		return labels{}, nil, err
	}
	archive := txtar.Parse(data)
	all, err := readLabels(archive)
	if err != nil {
		return all, nil, err
	}
	top, err := os.MkdirTemp("", "claudevet-planted-")
	if err != nil {
		return all, nil, err
	}
	defer os.RemoveAll(top)
	options, err := layOut(ctx, top, archive)
	if err != nil {
		return all, nil, err
	}
	if options.Analysis = analysis; analysis != nil {
		analysis.CacheDir = filepath.Join(top, "cache")
	}
	result, err := check.Run(ctx, options)
	if err != nil {
		return all, nil, err
	}
	for i, f := range result.Findings {
		if _, inHome, ok := strings.Cut(f.File, filepath.Base(top)+"/home/"); ok {
			result.Findings[i].File = "~/" + inHome
		}
	}
	return all, result, nil
}
