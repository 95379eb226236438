package check_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

const referencePath = "../docs/rules.md"

const referenceIntro = `# Rules

<!-- Generated from the rules. After changing one, run: UPDATE=1 go test ./check -run RuleReference -->

` + "`claudevet explain RULE`" + ` prints an entry of this page. A test runs each example, and the output shown is from that run.
The severity is the default; [the configuration](configuration.md) can change it or turn a rule off.

In an example, ` + "`~/` is the user's home, checked with `--user`, and `base/` holds the files before the change. `a -> b` is a symlink. " +
	"A file marked `(quoted)` is written as Go strings, where `3 * \"x\"` repeats one.\n\n"

// TestRuleReference runs every rule's example, and keeps docs/rules.md in step with the rules.
func TestRuleReference(t *testing.T) {
	var table, entries, reviewed strings.Builder
	table.WriteString("| Rule | Severity | Kind | Reports |\n|---|---|---|---|\n")
	for _, rule := range check.Rules() {
		if strings.HasPrefix(rule.ID, "claude-") && rule.Example == "" {
			fmt.Fprintf(&reviewed, "| `%s` | %s |\n", rule.ID, rule.Summary)
			continue
		}
		fmt.Fprintf(&table, "| [`%[1]s`](#%[1]s) | %s | %s | %s |\n", rule.ID, rule.Severity, rule.Kind, rule.Summary)
		fmt.Fprintf(&entries, "\n## %s\n\n%s\n\n%s\n\n%s", rule.ID, rule.Summary, strings.TrimSpace(rule.Explanation), display.Fence("text", rule.Example))
		found := runExample(t, rule)
		entries.WriteString("\n" + display.Fence("console", exampleOutput(found)))
	}
	want := referenceIntro + table.String() + entries.String() +
		"\n## Claude's findings\n\nOnly `--analyze` reports these; see [the analysis page](analysis.md).\n\n| Rule | Reports |\n|---|---|\n" + reviewed.String()
	if os.Getenv("UPDATE") != "" && !t.Failed() {
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(referencePath); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/rules.md is out of step with the rules (%v); run: UPDATE=1 go test ./check -run RuleReference", err)
	}
}

func runExample(t *testing.T, rule check.Rule) []finding.Finding {
	t.Helper()
	if !strings.HasSuffix(rule.Summary, ".") || rule.Explanation == "" || len(txtar.Parse([]byte(rule.Example)).Files) == 0 {
		t.Errorf("%s needs a sentence as its summary, an explanation and an example", rule.ID)
	}
	found := slices.DeleteFunc(runArchive(t, rule.Example), func(f finding.Finding) bool { return f.Rule != rule.ID })
	if len(found) == 0 {
		t.Errorf("%s reports nothing on its example", rule.ID)
	}
	return found
}

func exampleOutput(found []finding.Finding) (text string) {
	const mostShown = 3
	for _, f := range found[:min(len(found), mostShown)] {
		text += fmt.Sprintf("%s:%d: %s: %s\n  fix: %s\n", f.File, f.Line, f.Severity, f.Message, f.Suggestion)
	}
	return text
}

func TestRuleIDsAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range check.Rules() {
		if seen[rule.ID] {
			t.Errorf("two rules are called %s", rule.ID)
		}
		seen[rule.ID] = true
	}
}
