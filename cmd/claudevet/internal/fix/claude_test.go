package fix

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/cmd/claudevet/internal/archive"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/testrepo"
)

const reviewed = `
-- base/CLAUDE.md --
- Sessions are in ` + "`src/auth.ts`" + ` and last a day.
- Retries are off.
- Logs are plain.
- Queues are durable.
- Keys are short.
- Style is free.
-- base/src/auth.ts --
export const sessionHours = 1
-- base/docs/style.md --
Be brief.
-- base/.gitignore --
local.yml
-- src/auth.ts (deleted) --
-- lib/auth.ts --
export const sessionHours = 1
-- local.yml --
keys: long
`

// correction is what a saved review says of the line that holds some words.
type correction struct {
	words, replacement string
	confirmed          bool
	evidence           finding.Evidence
}

// withReview returns a check that adds each correction as one of Claude's findings, for as long as its line stands.
func withReview(corrections ...correction) Checker {
	return func(ctx context.Context, options check.Options) (*check.Result, error) {
		result, err := check.Run(ctx, options)
		if err != nil {
			return nil, err
		}
		lines := strings.SplitAfter(string(result.Sources()["CLAUDE.md"]), "\n")
		for _, c := range corrections {
			if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, c.words) }); i >= 0 {
				result.Findings = append(result.Findings, finding.Finding{
					Rule: "claude-stale", Source: finding.FromClaude, Severity: finding.Med, File: "CLAUDE.md", Line: i + 1,
					Subject: c.words, Fingerprint: c.words, Message: c.words, Confirmed: c.confirmed, Evidence: []finding.Evidence{c.evidence},
					Edits: []finding.Edit{{Op: finding.Replace, File: "CLAUDE.md", Line: i + 1, Column: 1, Old: lines[i], New: c.replacement + "\n"}},
				})
			}
		}
		return result, nil
	}
}

func TestClaudesCorrectionsAreTriedLikeAnyFix(t *testing.T) {
	repo := testrepo.New(t, reviewed)
	repo.UseHome()
	quote := finding.Evidence{File: "lib/auth.ts", Line: 1, Quote: "sessionHours = 1"}
	planner := Planner{Options: check.Options{Dir: repo.Dir}, Check: withReview(
		correction{"`src/auth.ts` and last a day", "- Sessions are in `lib/auth.ts`\n  and last an hour.", true, quote},
		correction{"Retries are off", "- Retries are on.", false, finding.Evidence{Absent: "NO_RETRY"}},
		correction{"Logs are plain", "- Logs are JSON.", true, finding.Evidence{File: "lib", Absent: "plainLog"}},
		correction{"Queues are durable", "@docs/queues.md", true, quote},
		correction{"Keys are short", "- Keys are long.", true, finding.Evidence{File: "local.yml", Line: 1, Quote: "keys: long"}},
		correction{"Style is free", "- Style is in @docs/style.md", true, quote},
	)}
	before := testrepo.Snapshot(repo.Dir)
	plan, err := planner.Plan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const fixed = "- Sessions are in `lib/auth.ts`\n  and last an hour.\n- Retries are off.\n- Logs are JSON.\n- Queues are durable.\n- Keys are short.\n- Style is free.\n"
	if got := string(plan.After.Sources()["CLAUDE.md"]); got != fixed {
		t.Errorf("the file becomes\n%s", got)
	}
	terminal := display.For(&strings.Builder{})
	shown := plan.Describe(terminal, true)
	for _, want := range []string{
		"last a day (Claude, confirmed)\n    evidence: lib/auth.ts:1: sessionHours = 1\n",
		"evidence: plainLog is not in lib\n",
		"Retries are off (Claude, not confirmed)\n    evidence: NO_RETRY is not in the repository\n",
		"(stale-import)", "git ignores `local.yml`, but not `CLAUDE.md`", "it would make `docs/style.md` load",
	} {
		if !strings.Contains(shown, want) {
			t.Errorf("want %q in\n%s", want, shown)
		}
	}

	store, err := archive.Open(repo.Dir)
	if err == nil {
		_, err = store.Apply(t.Context(), plan.Groups())
	}
	if err != nil || testrepo.Snapshot(repo.Dir) == before {
		t.Fatalf("nothing was written: %v", err)
	}
	if _, err := store.Undo(t.Context(), 0); err != nil || testrepo.Snapshot(repo.Dir) != before {
		t.Errorf("undo did not restore the file: %v", err)
	}
}
