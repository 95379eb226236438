//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/internal/githubmock"
)

// standInClaude finds one line false and upholds that. It counts its calls in a file beside the npm that installs it.
const standInClaude = `#!/bin/sh
echo >> CALLS
id=$(sed -n 's/^# Case \([^:]*\):.*/\1/p')
if [ -n "$id" ]; then
	answer='{"verdicts": [{"id": "'$id'", "verdict": "misleading", "safe_edit": true}]}'
else
	answer='{"summary": "One fault.", "findings": [{"kind": "stale", "severity": "med", "title": "Five, not three", "detail": "The code allows five.",
		"files": ["CLAUDE.md"], "quote": "three attempts", "line": 3, "replacement": "A failed upload gets five attempts.",
		"evidence": [{"file": "upload.py", "quote": "UPLOAD_ATTEMPTS = 5"}]}]}'
fi
echo '{"type": "result", "total_cost_usd": 0.1, "structured_output": '"$answer"'}'
`

const standInNPM = `#!/bin/sh
mkdir -p node_modules/@anthropic-ai/here && cp "${0%/*}/claude.sh" node_modules/@anthropic-ai/here/claude
`

// stepWithClaude returns the way to run the action with a key, and to count the requests so far.
func stepWithClaude(t *testing.T) (run func(*githubmock.Job) *githubmock.Outcome, requests func() int) {
	dir := t.TempDir()
	calls := filepath.Join(dir, "calls")
	for name, script := range map[string]string{"npm": standInNPM, "claude.sh": strings.Replace(standInClaude, "CALLS", calls, 1)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	run = func(job *githubmock.Job) *githubmock.Outcome {
		job.With["anthropic-api-key"], job.Env["ANTHROPIC_BASE_URL"] = "a-key-for-the-stand-in", "http://127.0.0.1:9"
		return job.Run(func(root string, env []string) (string, int) {
			cmd := exec.CommandContext(t.Context(), "claudevet", "action")
			cmd.Dir, cmd.Env = root, append(githubmock.OnHost(root, env), "PATH="+dir+":"+os.Getenv("PATH"))
			log, _ := cmd.CombinedOutput() // the status says it
			return string(log), cmd.ProcessState.ExitCode()
		})
	}
	return run, func() int {
		lines, _ := os.ReadFile(calls) // none before the first
		return len(lines)
	}
}

func TestActionGatesOnAConfirmedFindingAndPaysOnce(t *testing.T) {
	t.Parallel()
	const before, after = "# Uploads\n\nA failed upload gets three attempts.\n", "# Uploads\n\nA failed upload gets five attempts.\n"
	github := githubmock.New(t, "-- base/CLAUDE.md --\n"+before+"-- base/upload.py --\nUPLOAD_ATTEMPTS = 3  # a failed upload gets three attempts\n-- upload.py --\nUPLOAD_ATTEMPTS = 5\n")
	run, requests := stepWithClaude(t)
	job := github.PullRequest()
	for range 2 {
		got := run(job)
		if got.Status != exitGateFailed || got.Outputs["score"] != "97" || !got.HasAnnotations("error CLAUDE.md:3 Five, not three", "error Why it fails") || requests() != 2 {
			t.Fatalf("status %d after %d requests:\n%s", got.Status, requests(), got.Log)
		}
	}
	comment := github.OnlyComment()
	for _, part := range []string{"makes 1 of Claude's instructions untrue", "/upload.py?plain=1#L1) says `UPLOAD_ATTEMPTS = 5`", "claude-stale, confirmed"} {
		if !strings.Contains(comment, part) {
			t.Errorf("the comment lacks %s:\n%s", part, comment)
		}
	}
	if sarif := job.Read("claudevet.sarif"); !strings.Contains(sarif, `"text": "A failed upload gets five attempts.\n"`) || !strings.Contains(sarif, `"uri": "upload.py"`) {
		t.Errorf("SARIF lacks the correction or its evidence:\n%s", sarif)
	}

	_, patch, _ := strings.Cut(comment, "```diff\n")
	patch, _, _ = strings.Cut(patch, "```")
	apply := exec.CommandContext(t.Context(), "git", "apply")
	apply.Dir, apply.Stdin = t.TempDir(), strings.NewReader(patch)
	file := filepath.Join(apply.Dir, "CLAUDE.md")
	if err := os.WriteFile(file, []byte(before), 0o644); err != nil {
		t.Fatal(err)
	}
	out, err := apply.CombinedOutput()
	if patched, _ := os.ReadFile(file); err != nil || string(patched) != after {
		t.Errorf("git apply said %s (%v), and left %q", out, err, patched)
	}

	job.With["gate-analysis"] = "false"
	if got := run(job); got.Status != exitPassed || strings.Contains(github.OnlyComment(), "adds no problem") || strings.Contains(got.Log, "no findings") {
		t.Errorf("kept out of the score, status %d:\n%s\n%s", got.Status, github.OnlyComment(), got.Log)
	}

	github.CommitTo(githubmock.Branch, map[string]string{"CLAUDE.md": before + "\nKeep chunks small.\n"})
	job = github.PullRequest()
	job.With["suggest"] = "true"
	run(job)
	if reviews := github.Reviews(); len(reviews) != 1 || !strings.Contains(reviews[0][0].Body, "```suggestion\nA failed upload gets five attempts.\n```") || requests() != 3 {
		t.Errorf("after %d requests the suggestions are %+v", requests(), reviews)
	}
}

func TestARepairHoldsConfirmedCorrectionsAndPaysOnce(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, "-- base/CLAUDE.md --\n# Uploads\n\nA failed upload gets three attempts.\n-- base/upload.py --\nUPLOAD_ATTEMPTS = 5\n-- notes.txt --\n")
	run, requests := stepWithClaude(t)
	for _, said := range []string{"is ready", "is unchanged"} {
		if got := run(repairJob(github)); got.Status != exitPassed || !strings.Contains(got.Log, said) || requests() != 2 {
			t.Fatalf("status %d after %d requests:\n%s", got.Status, requests(), got.Log)
		}
	}
	body := github.Offers()[0].Body
	if !strings.Contains(body, "97 to 100") || !strings.Contains(body, "`UPLOAD_ATTEMPTS = 5`") || !strings.Contains(github.Origin.Git("show", repairBranch+":CLAUDE.md"), "five") {
		t.Errorf("got:\n%s", body)
	}
}
