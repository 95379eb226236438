package check_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// TestEveryRuleCanBeDismissed guards against a rule whose reference or subject does not survive the configuration.
func TestEveryRuleCanBeDismissed(t *testing.T) {
	for _, rule := range check.Rules() {
		// Rules that need all projects have their own way to a dismissal, which testdata/script/dismiss-personal.txtar takes.
		if rule.Example == "" || strings.Contains(rule.Example, "-- ~/.claude/projects/") {
			continue
		}
		t.Run(rule.ID, func(t *testing.T) {
			repo := testrepo.New(t, rule.Example)
			repo.UseHome()
			options := check.Options{Dir: repo.Dir, User: strings.Contains(rule.Example, "-- ~/")}
			if strings.Contains(rule.Example, "-- base/") {
				options.Base = "base"
			}
			result, err := check.Run(t.Context(), options)
			if err != nil {
				t.Fatal(err)
			}
			i := slices.IndexFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == rule.ID })
			if i < 0 {
				t.Fatal("the example has no finding")
			}
			fingerprint := result.Findings[i].Fingerprint
			dismissed, err := check.Dismiss(t.Context(), options, fingerprint, "on purpose")
			if err != nil || slices.ContainsFunc(dismissed.Findings, func(f finding.Finding) bool { return f.Fingerprint != fingerprint }) {
				t.Fatalf("dismissed %+v, %v", dismissed, err)
			}
			if restored, err := check.Restore(t.Context(), options, fingerprint); err != nil || len(restored.Findings) != len(dismissed.Findings) {
				t.Errorf("restored %+v, %v", restored, err)
			}
		})
	}
}

func TestDismissalsAtTheSameTimeAreAllKept(t *testing.T) {
	const links = 8
	archive := "-- docs/a.md --\n-- CLAUDE.md --\n"
	for i := range links {
		archive += fmt.Sprintf("- Read [page %d](docs/%[1]d.md).\n", i)
	}
	repo := testrepo.New(t, archive)
	repo.UseHome()
	options := check.Options{Dir: repo.Dir}
	before, err := check.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	for _, f := range before.Findings {
		runs.Go(func() {
			if _, err := check.Dismiss(t.Context(), options, f.Fingerprint, "to come"); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if after, err := check.Run(t.Context(), options); err != nil || len(after.Dismissed) != links {
		t.Errorf("got %+v, %v", after, err)
	}
}
