package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claudevet/claudevet/annotate"
	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/githubmock"
)

// movedAndEdited renames a file and changes it, so that only its content at the base shows the rename.
const movedAndEdited = `
-- base/CLAUDE.md --
# Shop

Sessions are checked in ` + "`src/auth.ts`" + `.
-- base/web/CLAUDE.md --
Keep pages small.
-- base/src/auth.ts --
import { store } from "./store"
export const check = (session: string) => store.has(session)
export const revoke = (session: string) => store.delete(session)
-- src/auth.ts (deleted) --
-- src/login.ts --
import { store } from "./store"
export const check = (session: string) => store.has(session)
export const revoke = (session: string) => store.delete(session)
export const count = () => store.size
`

// runStep runs `claudevet action` without a container, and with nothing of this process's environment but PATH.
func runStep(t *testing.T, job *githubmock.Job) *githubmock.Outcome {
	t.Helper()
	return job.Run(func(root string, env []string) (string, int) {
		cmd := exec.CommandContext(t.Context(), "claudevet", "action")
		cmd.Dir, cmd.Env = root, append(githubmock.OnHost(root, env), "PATH="+os.Getenv("PATH"))
		log, err := cmd.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
			t.Fatal(err)
		}
		return string(log), cmd.ProcessState.ExitCode()
	})
}

func wantStep(t *testing.T, job *githubmock.Job, status int, annotations ...string) *githubmock.Outcome {
	t.Helper()
	got := runStep(t, job)
	if got.Status != status || !got.HasAnnotations(annotations...) {
		t.Fatalf("want status %d and %q, got %d:\n%s", status, annotations, got.Status, got.Log)
	}
	return got
}

func TestActionOnAPullRequestThatRenamesAFile(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, movedAndEdited)
	github.CommitTo("main", map[string]string{"CLAUDE.md": "# Shop\n\nFrom the base.\n\nSessions are checked in `src/auth.ts`.\n"})
	job := github.PullRequest()
	job.With = map[string]string{"sarif-file": "/github/workspace/out/a.sarif", "json-file": `out\a.json`, "html-file": "a.html", "badge-file": "a.svg"}
	got := wantStep(t, job, exitGateFailed, "error CLAUDE.md:3 `src/auth.ts` was moved to `src/login.ts`", "error Why it fails")

	want := map[string]string{"score": "97", "base-score": "100", "passed": "false", "high": "0", "med": "1", "low": "0", "new": "1", "sarif-file": "out/a.sarif"}
	if !maps.Equal(got.Outputs, want) {
		t.Errorf("the outputs are %v", got.Outputs)
	}
	if declared := slices.Sorted(maps.Keys(githubmock.ReadMetadata(t).Outputs)); !slices.Equal(declared, slices.Sorted(maps.Keys(got.Outputs))) {
		t.Errorf("action.yml has the outputs %v", declared)
	}
	for name, part := range map[string]string{"out/a.sarif": `"startLine": 5`, "a.html": githubmock.Repository, "a.svg": "97/100"} {
		if !strings.Contains(job.Read(name), part) {
			t.Errorf("%s lacks %s", name, part)
		}
	}
	var result check.Result
	if err := json.Unmarshal([]byte(job.Read("out/a.json")), &result); err != nil || result.Head != job.Commit || len(result.Findings) != 1 {
		t.Errorf("the JSON report is %+v, %v", result, err)
	}

	job.With = map[string]string{"max-drop": " 3 ", "sarif-file": ""}
	if got = wantStep(t, job, exitPassed, "warning CLAUDE.md:3"); got.Outputs["sarif-file"] != "" || !strings.Contains(github.OnlyComment(), "check passed") {
		t.Errorf("%v\n%s", got.Outputs, github.OnlyComment())
	}
	job.With = map[string]string{"path": "./web/"}
	if wantStep(t, job, exitPassed); len(github.Comments()) != 2 {
		t.Errorf("another folder shares the comment")
	}
}

func TestActionSuggestsAFixThatPasses(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, movedAndEdited)
	const before, after = "# Shop\n\n", "\nMind the cookies.\n"
	github.CommitTo(githubmock.Branch, map[string]string{"CLAUDE.md": before + "Sessions are checked in `src/auth.ts`.\n" + after})
	job := github.PullRequest()
	job.With["suggest"] = "True"
	wantStep(t, job, exitGateFailed, "error CLAUDE.md:3", "error Why it fails")
	reviews := github.Reviews()
	if len(reviews) != 1 || reviews[0][0].Line != 3 {
		t.Fatalf("got %+v", reviews)
	}
	_, line, _ := strings.Cut(strings.TrimSuffix(reviews[0][0].Body, "```\n"), "```suggestion\n")
	github.CommitTo(githubmock.Branch, map[string]string{"CLAUDE.md": before + line + after})
	wantStep(t, github.PullRequest(), exitPassed)
}

func TestActionWithoutAPullRequest(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, movedAndEdited)
	base := github.Origin.Git("rev-parse", "main")
	for event, payload := range map[string]map[string]any{
		"push": {"ref": "refs/heads/" + githubmock.Branch, "before": strings.Repeat("0", 40)}, "merge_group": {"merge_group": map[string]any{"base_sha": base}},
	} {
		wantStep(t, github.NewJob(event, githubmock.Branch, payload), exitGateFailed, "error CLAUDE.md:3", "error Why it fails")
	}
	job := github.NewJob("schedule", githubmock.Branch, nil)
	job.Checkout(githubmock.Branch)
	job.With["min-score"] = "98%"
	wantStep(t, job, exitGateFailed, "error CLAUDE.md:3", "error Why it fails: the score is")
	if github.Requests("GET /comments") > 0 {
		t.Error("a comment was looked for")
	}
}

func TestActionInACheckoutBelowTheWorkspace(t *testing.T) {
	t.Parallel()
	job := githubmock.New(t, movedAndEdited).PullRequest()
	aside := filepath.Join(job.Root, "aside")
	if err := errors.Join(os.Rename(job.Workspace, aside), os.Mkdir(job.Workspace, 0o755), os.Rename(aside, filepath.Join(job.Workspace, "shop"))); err != nil {
		t.Fatal(err)
	}
	wantStep(t, job, exitCouldNotRun, "error cannot find the base without a git checkout")
	job.With["path"] = "shop"
	wantStep(t, job, exitGateFailed, "error CLAUDE.md:3", "error Why it fails")
}

func TestActionRefusals(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, movedAndEdited+
		"-- out -> ../runner_temp --\n-- linked.sarif -> CLAUDE.md --\n-- linked.yml -> ../workflow/event.json --\n-- wrong.yml --\n\"##[add-mask]x\": 1\n")
	job := github.PullRequest()
	for _, c := range []struct{ input, value, refusal string }{
		{"min-score", "101", `min-score: "101" is not a whole number from 0 to 100`},
		{"comment", "sometimes", "comment: \"sometimes\" is not always, auto or never"},
		{"timeout", "10", "timeout: \"10\" is not a duration with a unit"},
		{"github-token", "two\nlines", "github-token: the secret has white space inside"},
		{"path", "nowhere", "path: nowhere does not exist"},
		{"path", "out", "path: out leads out of the workspace"},
		{"config", "linked.yml", "config: linked.yml leads out of the workspace"},
		{"config", "wrong.yml", "wrong.yml:1"},
		{"sarif-file", "linked.sarif", "sarif-file: linked.sarif is a symlink"},
		{"json-file", "/github/workspace/out/a.json", "json-file: out is a symlink"},
		{"json-file", "../workspace/out/a.json", "json-file: out is a symlink"},
		{"json-file", "claudevet.sarif", "json-file and sarif-file name the same file"},
		{"html-file", "src", "html-file: src is not a regular file"},
		{"badge-file", ".git/config", "badge-file: .git/config lies in .git"},
		{"analysis-cache", "out", "analysis-cache: out is a symlink"},
		{"from-json", "none.json", "from-json needs the workflow_run event"},
	} {
		job.With = map[string]string{c.input: c.value}
		got := runStep(t, job)
		if last := len(got.Annotations) - 1; got.Status != exitCouldNotRun || last < 0 || !strings.HasPrefix(got.Annotations[last].Message, c.refusal) ||
			got.Outputs["passed"] != "false" || !strings.Contains(got.Summary, "could not run") {
			t.Errorf("%s: %q ended with %d:\n%s", c.input, c.value, got.Status, got.Log)
		}
	}
	job.With = nil
	job.Env["GITHUB_EVENT_NAME"] = "pull_request_target"
	wantStep(t, job, exitCouldNotRun, "error pull_request_target is refused")
	delete(job.Env, "GITHUB_API_URL")
	wantStep(t, job, exitCouldNotRun, "error GITHUB_API_URL is not set")
}

func inputsOf(t *testing.T, with map[string]string) (*actionInputs, error) {
	for name, value := range with {
		t.Setenv(annotate.InputVariable(name), value)
	}
	return readInputs(annotate.NewRunner(os.Getenv, nil))
}

func TestActionInputsAsPeopleTypeThem(t *testing.T) {
	in, err := inputsOf(t, map[string]string{
		"min-score": " 80% ", "fail-on": "Medium", "comment": "False", "suggest": "YES", "anthropic-api-key": "a-key\n", "model": "opus",
		"analyze": "skill, docs/{a,b}.md\nrule\n", "budget": "$1.50", "timeout": "5 m", "gate-analysis": "True", "analysis-cache": "cache/",
	})
	if err != nil || *in.check.MinScore != 80 || in.check.FailOn != finding.Med || in.github.Comment != annotate.CommentNever || !in.github.Suggest {
		t.Fatalf("got %+v, %v", in, err)
	}
	want := &check.AnalysisOptions{
		APIKey: "a-key", Install: true, EmptyHome: true, Model: "opus", Only: []string{"skill", "docs/{a,b}.md", "rule"},
		Budget: 1.5, Timeout: 5 * time.Minute, Gate: new(true), CacheDir: "cache",
	}
	if got := in.analysisOptions(nil, false); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if os.Getenv(annotate.InputVariable("anthropic-api-key")) != "" {
		t.Error("child processes would inherit the key")
	}
	if _, err := inputsOf(t, map[string]string{"budget": "much", "max-drop": "-1"}); err == nil || strings.Count(err.Error(), "\n") != 1 {
		t.Errorf("want both errors, got %v", err)
	}
}

func TestActionSaysThatAnEmptySecretSkipsTheReview(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, "-- base/CLAUDE.md --\nOne.\n-- CLAUDE.md --\nTwo.\n")
	job := github.PullRequest()
	if got := wantStep(t, job, exitPassed); strings.Contains(got.Summary+github.OnlyComment(), "review") {
		t.Errorf("a workflow that wants no review hears of one:\n%s", got.Summary)
	}
	job.With["anthropic-api-key"] = ""
	if wantStep(t, job, exitPassed); !strings.Contains(github.OnlyComment(), "review was skipped") {
		t.Errorf("the comment is silent:\n%s", github.OnlyComment())
	}
}

func FuzzSplitList(f *testing.F) {
	f.Add("a, {b,c}/*.md\n},{\n,")
	f.Fuzz(func(t *testing.T, text string) {
		items := splitList(text)
		if slices.Contains(items, "") || !slices.Equal(splitList(strings.Join(items, "\n")), items) {
			t.Fatalf("%q became %q", text, items)
		}
	})
}
