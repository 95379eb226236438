package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
)

var caseClock = time.Date(2026, time.June, 15, 12, 0, 0, 0, time.UTC)

// TestCases checks each archive under testdata/cases (see testrepo.New for its files). Its header holds
//
//	want FILE:LINE RULE [TEXT]   a finding, whose line as printed by describe holds TEXT
//	only RULE...                 the rules to look at; the default is all
//	history                      base/ is an earlier commit rather than the base
//
// A finding that no line wants fails the case.
func TestCases(t *testing.T) {
	names, err := filepath.Glob("../testdata/cases/*/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(filepath.Dir(name))+"/"+strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			var wants, only []string
			for line := range strings.Lines(string(txtar.Parse(archive).Comment)) {
				switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
				case "want":
					wants = append(wants, rest)
				case "only":
					only = append(only, strings.Fields(rest)...)
				}
			}
			got := slices.DeleteFunc(runArchive(t, string(archive)), func(f finding.Finding) bool { return only != nil && !slices.Contains(only, f.Rule) })
			for _, want := range wants {
				parts := strings.SplitN(want+" ", " ", 3)
				i := slices.IndexFunc(got, func(f finding.Finding) bool {
					return strings.HasPrefix(describe(f), parts[0]+" "+parts[1]+" ") && strings.Contains(describe(f), strings.TrimSpace(parts[2]))
				})
				if i < 0 {
					t.Errorf("missing: %s", want)
					continue
				}
				got = slices.Delete(got, i, i+1)
			}
			for _, f := range got {
				t.Errorf("unwanted: %s", describe(f))
			}
		})
	}
}

func describe(f finding.Finding) string {
	return fmt.Sprintf("%s:%d %s %s %s: %s; %s", f.File, f.Line, f.Rule, f.Status, f.Severity, f.Message, f.Suggestion)
}

// runArchive checks an archive, against its base and with its home and the memory of the projects there if it has them.
func runArchive(t *testing.T, archive string) []finding.Finding {
	t.Helper()
	repo := testrepo.New(t, archive)
	repo.UseHome()
	archive = "\n" + archive
	options := check.Options{Dir: repo.Dir, Now: caseClock, User: strings.Contains(archive, "\n-- ~/")}
	if strings.Contains(archive, "\n-- base/") && !strings.Contains(archive, "\nhistory\n") {
		options.Base = "base"
	}
	findings := mustRun(t, options).Findings
	if strings.Contains(archive, "\n-- ~/.claude/projects/") {
		survey, err := check.SurveyMemory(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		findings = append(findings, survey.Findings()...)
	}
	for i := range findings {
		findings[i].File = strings.Replace(findings[i].File, filepath.ToSlash(repo.Home), "~", 1)
	}
	return findings
}

func mustRun(t testing.TB, options check.Options) *check.Result {
	t.Helper()
	result, err := check.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
