package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestSectionsSayWhatCouldLeaveTheLaunch(t *testing.T) {
	filler := strings.Repeat("Hold amounts as whole cents. ", 15) + "\n"
	steps := "\n1. Raise the version.\n2. Tag it.\n3. Push the tag.\n"
	archive := "-- CLAUDE.md --\n# Shop\n\n<!--\n" + filler + "-->\n" +
		"## Ledger\nSee `src/ledger/a.go`, `src/ledger/b.go`, `src/ledger/c.go` and `bin/sum`. " + filler + "### Rounding\nRound down.\n" +
		"## Layout\nSee `src/ledger/a.go`, `src/ledger/b.go` and `src/web/0.go`. " + filler +
		"## Releasing\n" + filler + steps +
		"## Before each commit\n" + filler + steps +
		"## Deploying\n" + steps +
		"## Style\n@src/api/NOTES.md\n### Names\n" + strings.Repeat(filler, 5) + "### Errors\n" + strings.Repeat(filler, 5) +
		"-- src/api/NOTES.md --\n" + filler + "-- src/api/a.go --\n-- bin/sum --\n-- src/ledger/a.go --\n-- src/ledger/b.go --\n-- src/ledger/c.go --\n"
	for i := range 8 {
		archive += fmt.Sprintf("-- src/web/%d.go --\n", i)
	}
	loaded, err := check.LoadContext(t.Context(), check.ContextOptions{Dir: testrepo.New(t, archive).Dir})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	sum := 0
	for _, s := range loaded.Sections {
		got, sum = append(got, strings.TrimSpace(fmt.Sprintln(s.Line, s.Heading, s.CouldBe, s.Paths))), sum+s.Tokens
	}
	want := []string{"1 Shop", "6 Ledger rule src/ledger/**", "10 Layout", "12 Releasing skill", "18 Before each commit", "24 Deploying",
		"29 Style", "31 Names", "37 Errors", "1  rule src/api/**"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	// Each section is rounded by itself.
	if gap := sum - loaded.LaunchTokens; max(gap, -gap) > len(want) {
		t.Errorf("the sections cost %d tokens, and the launch %d", sum, loaded.LaunchTokens)
	}
}
