package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check/finding"
)

// Reviewers are told not to repeat the rules, so a plant that a rule finds would count as missed.
func TestRulesFindNoLabelledLine(t *testing.T) {
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	entries, _ := cases.ReadDir("cases")
	for _, entry := range entries {
		all, result, err := runCase(t.Context(), strings.TrimSuffix(entry.Name(), ".txtar"), nil)
		if err != nil || len(all.plants) == 0 || len(all.sound) == 0 {
			t.Fatalf("%s: %d plants, %d sound lines, %v", entry.Name(), len(all.plants), len(all.sound), err)
		}
		for _, l := range append(slices.Concat(all.plants...), all.sound...) {
			if i := slices.IndexFunc(result.Findings, l.under); i >= 0 {
				t.Errorf("%s reports %q", result.Findings[i].Rule, l.text)
			}
			// On a pull request the reviewer is shown no other line.
			atRisk := func(line finding.LineAtRisk) bool { return line.File == l.file && line.Line == l.line }
			if result.Base != nil && !slices.ContainsFunc(result.AtRisk, atRisk) {
				t.Errorf("%q is not at risk", l.text)
			}
		}
	}
}

func TestScore(t *testing.T) {
	all, err := readLabels(txtar.Parse([]byte(`plant a.md stale | one
plant a.md contradiction | two
also b.md contradiction | five
plant a.md quality | three
sound a.md | four
-- a.md --
one
two
three
four
-- b.md --
zero
five
`)))
	if err != nil {
		t.Fatal(err)
	}
	got := all.score([]finding.Finding{
		{File: "a.md", Line: 1, Kind: finding.Stale},
		{File: "b.md", Line: 1, Kind: finding.Contradiction, Quote: "zero\nfive"},
		{File: "a.md", Line: 3, Kind: finding.Merge},
		{File: "a.md", Line: 4, Kind: finding.Stale},
	})
	if !slices.Equal([]int{got.found, got.planted, got.flagged, got.sound, got.other}, []int{2, 3, 1, 1, 1}) {
		t.Errorf("got %+v", got)
	}
}
