package review_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/claudecli"
)

func TestRecordedFailures(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\n@docs/gone.md\n")
	for reply, cause := range map[string]string{
		recorded("connection-refused"):         "ECONNREFUSED",
		recorded("credit-too-low"):             "Credit balance is too low",
		recorded("http-401"):                   "Invalid API key · Fix external API key (HTTP 401)",
		recorded("http-403"):                   "403 not allowed",
		recorded("http-429"):                   "rate limited",
		recorded("http-500"):                   "500 Internal server error",
		recorded("http-529"):                   "529 Overloaded",
		recorded("json-as-text"):               "without structured output",
		recorded("max-budget"):                 "raise the budget",
		recorded("max-budget-on-final-answer"): "raise the budget",
		recorded("max-tokens"):                 "output token maximum",
		recorded("max-turns"):                  "maximum number of turns",
		recorded("no-credentials"):             "not logged in",
		recorded("no-structured-output"):       "without structured output",
		recorded("prompt-too-long"):            "Prompt is too long",
		recorded("refusal"):                    "safeguards flagged",
		recorded("request-timeout"):            "Request timed out",
		recorded("schema-invalid"):             "after 5 attempts",
		recorded("schema-invalid-then-text"):   "without structured output",
		recorded("sigint"):                     "stopped before it had finished",
		recorded("slash-prompt"):               "without structured output",
		recorded("unknown-model"):              "selected model (nope)",

		" ":                               "gave no result",
		"Segmentation":                    "gave no result: Segmentation",
		"{}":                              "gave no result",
		amended(object{"is_error": true}): "",
		amended(object{"structured_output": object{"summary": "s"}}): "does not match the schema",
	} {
		tr.replies["CLAUDE.md"] = reply
		for _, gated := range []bool{false, true} {
			tr.options.Analysis.Gate = &gated
			result := tr.run()
			if wantStatus(t, result, "failed", cause); result.Passed == gated || len(result.Findings) == 0 {
				t.Errorf("%s: gated %v, passed %v, with %d rule findings", cause, gated, result.Passed, len(result.Findings))
			}
		}
	}
}

func TestSkipFailsNoGate(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nText.\n")
	tr.options.Analysis = &check.AnalysisOptions{Skip: "a fork has no key", Gate: new(true), Claude: "./nowhere"}
	result := tr.run()
	if wantStatus(t, result, "skipped", "a fork has no key"); !result.Passed {
		t.Error("the gate failed")
	}
}

func manyFiles(n int) (archive string) {
	for i := range n {
		archive += fmt.Sprintf("-- d%02d/CLAUDE.md --\nRule %d.\n", i, i)
	}
	return archive
}

func TestRerunRepeatsOnlyWhatFailed(t *testing.T) {
	tr := newTrial(t, manyFiles(3))
	tr.replies["d00/CLAUDE.md"] = answer(0.01, alleged("quality", "Rule 0.", "d00/CLAUDE.md"))
	tr.replies["d01/CLAUDE.md"] = recorded("http-529")
	result := tr.run()
	wantStatus(t, result, "partial", "1 of 4 reviews did not finish: API Error: Repeated 529")
	tr.wantFiles(result, "d00/CLAUDE.md reviewed", "d01/CLAUDE.md failed", "d02/CLAUDE.md reviewed")
	tr.wantFindings(result, "d00/CLAUDE.md:1 quality project existing")

	clear(tr.replies)
	result = tr.run()
	tr.wantCalls("d01/CLAUDE.md")
	wantStatus(t, result, "complete", "")
	tr.wantFiles(result, "d00/CLAUDE.md cached", "d01/CLAUDE.md reviewed", "d02/CLAUDE.md cached")
	tr.wantFindings(result, "d00/CLAUDE.md:1 quality project existing")
}

func TestFailedComparisonIsPartial(t *testing.T) {
	tr := newTrial(t, manyFiles(2))
	tr.replies["*"] = recorded("no-structured-output")
	wantStatus(t, tr.run(), "partial", "the files were not compared with each other")
}

func TestBadKeyIsNotTriedOnEveryFile(t *testing.T) {
	tr := newTrial(t, manyFiles(20))
	tr.reply = func(call) string { return recorded("http-401") }
	result := tr.run()
	if wantStatus(t, result, "failed", "Invalid API key"); len(tr.calls) > 4 || len(result.Analysis.Files) != 20 {
		t.Errorf("made %d calls and listed %d files", len(tr.calls), len(result.Analysis.Files))
	}
}

func TestBudgetIsOneTotal(t *testing.T) {
	const price = 0.3
	tr := newTrial(t, manyFiles(20))
	tr.reply = func(c call) string {
		if allowance, _ := strconv.ParseFloat(c.flag("--max-budget-usd"), 64); allowance < price {
			t.Errorf("a review was started with $%v, which cannot pay for it", allowance)
		}
		return answer(price)
	}
	var last check.AnalysisProgress
	tr.options.Analysis.Progress = func(p check.AnalysisProgress) { last = p }
	result := tr.run()
	wantStatus(t, result, "partial", "16 of 21 reviews did not finish: the budget of 2.00 USD is used up")
	if tr.calls[len(tr.calls)-1].file() != "*" {
		t.Error("the files left nothing for the comparison")
	}
	if math.Abs(result.Analysis.CostUSD-1.5) > 1e-9 || last.CostUSD != result.Analysis.CostUSD || last.Total != 21 || len(last.Running) > 0 {
		t.Errorf("cost $%v, and the last progress was %+v", result.Analysis.CostUSD, last)
	}
}

func TestComparisonKeepsItsShareWhenOthersOverspend(t *testing.T) {
	tr := newTrial(t, manyFiles(4))
	tr.reply = func(call) string { return answer(0.7) }
	tr.run()
	equal(t, "the allowances", []string{tr.call("*").flag("--max-budget-usd")}, []string{"0.4"})
}

func TestTimeoutKeepsWhatIsFinished(t *testing.T) {
	tr := newTrial(t, manyFiles(1))
	tr.run()
	tr.Write("slow/CLAUDE.md", "Text.")
	tr.replies["slow/CLAUDE.md"], tr.options.Analysis.Timeout = hang, 300*time.Millisecond
	result := tr.run()
	wantStatus(t, result, "partial", "2 of 3 reviews did not finish: the timeout of 300ms was reached")
	tr.wantFiles(result, "d00/CLAUDE.md cached", "slow/CLAUDE.md failed")
}

func TestNoScratchSpaceFailsOnlyTheReview(t *testing.T) {
	tr := newTrial(t, manyFiles(1))
	t.Setenv("TMPDIR", filepath.Join(tr.Home, "missing"))
	wantStatus(t, tr.run(), "failed", "cannot make scratch space")
}

// onlyGitAnd makes a PATH of git and some shell scripts.
func onlyGitAnd(t *testing.T, scripts map[string]string) {
	dir := t.TempDir()
	for _, name := range []string{"git", "mkdir", "ln"} {
		if program, err := exec.LookPath(name); err != nil || os.Symlink(program, filepath.Join(dir, name)) != nil {
			t.Fatalf("cannot link %s: %v", name, err)
		}
	}
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
}

func TestMissingClaudeIsAnError(t *testing.T) {
	tr := newTrial(t, manyFiles(1))
	onlyGitAnd(t, nil)
	tr.options.Analysis.Claude = ""
	if _, err := tr.check(t.Context()); err == nil || !strings.Contains(err.Error(), "`claude` is not on PATH") {
		t.Errorf("got the error %v", err)
	}
}

func TestInstallHappensOnlyForSomethingToReview(t *testing.T) {
	tr := newTrial(t, manyFiles(1)+"-- .npmrc --\nignore-scripts=false\n")
	t.Setenv("GITHUB_TOKEN", "PRIVATE")
	const folder = "node_modules/@anthropic-ai/claude-code-some-platform"
	onlyGitAnd(t, map[string]string{"npm": fmt.Sprintf(`echo "$PWD $GITHUB_TOKEN $*" >>"$HOME/npm.log"
		[ -e "$HOME/online" ] || { echo "npm error network" >&2; exit 1; }
		mkdir -p %s && ln -s '%s' %[1]s/claude`, folder, tr.options.Analysis.Claude)})
	tr.options.Analysis = &check.AnalysisOptions{Install: true, APIKey: "given-key"}

	wantStatus(t, tr.run(), "failed", "npm error network")
	tr.Write("~/online", "")
	wantStatus(t, tr.run(), "complete", "")
	wantStatus(t, tr.run(), "complete", "")
	log, _ := os.ReadFile(filepath.Join(tr.Home, "npm.log"))
	holds(t, string(log), "--ignore-scripts", "@anthropic-ai/claude-code@"+claudecli.Version, "!"+tr.Dir, "!PRIVATE")
	if installs := slices.Collect(strings.Lines(string(log))); len(installs) != 2 {
		t.Errorf("npm ran %d times, want twice", len(installs))
	}
}
