package config

import (
	"strings"
	"testing"
	"time"

	"github.com/claudevet/claudevet/check/finding"
)

var knownRules = []string{"stale-path", "vague-rule"}

// formatOne is a file as the first release reads it. Every later release must read it alike.
const formatOne = `version: 1
min-score: 80
max-drop: 3
fail-on: high
stale-days: 90
token-budget: 9000
model: opus
budget: 1.5
timeout: 5m
gate-analysis: true
include: [vendor/ours]
exclude: ["examples/**"]
rules: {vague-rule: off, stale-path: high}
overrides:
  - files: ["legacy/**"]
    rules: {stale-path: low}
ignore:
  - {rule: stale-path, file: CLAUDE.md, ref: gen/api.ts, reason: écrit par le build}
`

func TestFormatOneAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"plain":   formatOne,
		"Windows": "\ufeff" + strings.ReplaceAll(strings.ReplaceAll(formatOne, "\n", "\r\n"), "vendor/ours", `vendor\ours`),
		"Latin-1": strings.ReplaceAll(formatOne, "é", "\xe9"),
		"tabs":    strings.ReplaceAll(strings.ReplaceAll(formatOne, "\n    ", "\n\t\t"), "\n  ", "\n\t"),
		"typed":   strings.NewReplacer("80", `" 80% "`, "true", "True", "on: high", "on: HIGH", "1.5", "$1.50", "off", "false").Replace(strings.TrimSpace(formatOne)),
	} {
		c, err := Parse(FileName, "", []byte(text), knownRules)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		dismissed := &finding.Finding{Rule: "stale-path", File: "CLAUDE.md", Ref: "gen/api.ts"}
		if *c.MinScore != 80 || *c.MaxDrop != 3 || c.FailOn != finding.High || c.StaleDays != 90 || c.TokenBudget != 9000 ||
			c.Model != "opus" || c.Budget != 1.5 || c.Timeout != 5*time.Minute || !*c.GateAnalysis ||
			!c.Include.Match("vendor/ours/CLAUDE.md") || !c.Exclude.Match("examples/a/CLAUDE.md") || c.Exclude.Match("CLAUDE.md") ||
			c.Severity("vague-rule", "a") != Off || c.Severity("stale-path", "a") != finding.High || c.Severity("stale-path", "legacy/a") != finding.Low ||
			!c.Ignore[0].Covers(dismissed) || !strings.HasSuffix(c.Ignore[0].Reason, "crit par le build") {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nrules: {stale-pth: low}":                `:2: unknown rule "stale-pth"; did you mean "stale-path"?`,
		"rules: {stale-path: loud}":                `:1: "loud" is not a severity; use high, med or low, or off`,
		"min-score: 180":                           `:1: "180" is not a whole number from 0 to 100`,
		"min-score: 1\nmin-score: 2":               `:2: "min-score" is already set on line 1`,
		"timeout: 10":                              `:1: "10" is not a duration with a unit`,
		"ignore:\n- {rule: stale-path, ref: a}":    ":2: a dismissal needs a `reason`",
		"ignore:\n- {rule: stale-path, resaon: r}": `:2: unknown key "resaon"; did you mean "reason"?`,
		"ignore:\n- {rule: stale-path, reason: r}": ":2: a dismissal needs a `file` or a `ref`",
		"exclude: ['[']":                           `:1: "[" is not a valid glob`,
		"exclude: ['!a']":                          "a glob cannot be negated",
		"min-score:\u00a080\nmax-drop: 1":          "line 1 holds a no-break space",
		"```yaml\nmax-drop: 1\n```":                "line 1 holds a Markdown fence",
		"version: 2":                               "needs a newer claudevet",
		"- a":                                      ":1: expected `key: value` pairs",
		"min-score: [":                             "not valid YAML",
		"min-score: 1\n---\nmax-drop: 1":           "more than one YAML document",
		"include: &a [" + strings.Repeat("a,", 999) + "a]\noverrides: [&b {files: *a, rules: {stale-path: low}}" + strings.Repeat(",*b", 999) + "]": "aliases expand to more than",
	} {
		if _, err := Parse(FileName, "", []byte(text), knownRules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(formatOne)
	f.Add("ignore: &a [*a]\nrules: *a")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(FileName, "", []byte(text), knownRules)
		if err != nil {
			if !strings.HasPrefix(err.Error(), FileName) {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, entry := range c.Ignore {
			if entry.Rule == "" || entry.Reason == "" {
				t.Fatalf("accepted %+v", entry)
			}
		}
	})
}

func TestADismissalSavedAsLatin1StillMatches(t *testing.T) {
	c, err := Parse(FileName, "", []byte("ignore:\n  - {rule: stale-path, file: caf\xe9/CLAUDE.md, ref: men\xfc.ts, reason: r}\n"), knownRules)
	if err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]bool{"menü.ts": true, "menü.js": false, "men.ts": false} {
		if got := c.Ignore[0].Covers(&finding.Finding{Rule: "stale-path", File: "café/CLAUDE.md", Ref: ref}); got != want {
			t.Errorf("%s: covered is %v", ref, got)
		}
	}
}
