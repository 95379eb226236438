package annotate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/githubmock"
	"github.com/claudevet/claudevet/report"
)

func asJSON(t testing.TB, r *check.Result) string {
	var text strings.Builder
	if err := report.JSON(&text, r); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

const noReport = ""

func (s *step) relay(jsonReport string) *githubmock.Outcome {
	name := filepath.Join(s.t.TempDir(), "claudevet.json")
	if jsonReport != noReport {
		if err := os.WriteFile(name, []byte(jsonReport), 0o644); err != nil {
			s.t.Fatal(err)
		}
	}
	return s.run(func(job *Job) error { return job.Relay(s.t.Context(), name) })
}

func forkedPull(t *testing.T) *githubmock.Server {
	github := githubmock.New(t, smallPull)
	github.HeadRepository = "stranger/shop"
	return github
}

func TestRelayKeepsOneCommentWhateverTheReportSays(t *testing.T) {
	t.Parallel()
	github := forkedPull(t)
	r := broken()
	r.Head = strings.Repeat("c", 40)
	github.PullRequest()
	wantAnnotations(t, newStep(t, github.WorkflowRun()).relay(asJSON(t, r)))
	mustHold(t, github.OnlyComment(), "97/100", "/blob/"+r.Head+"/CLAUDE.md", "/actions/runs/1)")

	head := github.CommitTo(githubmock.Branch, map[string]string{"CLAUDE.md": "Three.\n"})
	r.Head, r.Dir, r.Score = "../../../other/repo", "elsewhere", new(90)
	newStep(t, github.WorkflowRun()).relay(asJSON(t, r))
	mustHold(t, github.OnlyComment(), "97 → 90", "/blob/"+head+"/CLAUDE.md")
}

func TestRelayKnowsItsCommentByTheWorkflowAndNotTheRunsName(t *testing.T) {
	t.Parallel()
	github := forkedPull(t)
	relay := func(key string, value any) {
		s := newStep(t, github.WorkflowRun())
		s.Payload["workflow_run"].(map[string]any)[key] = value
		wantAnnotations(t, s.relay(asJSON(t, broken())))
	}
	env := github.WorkflowRun().Env
	keyedOnName := marker("comment", env["GITHUB_WORKFLOW"], env["GITHUB_JOB"], env["GITHUB_ACTION"], "\x00claudevet")
	github.AddComment(githubmock.Bot, keyedOnName+`{"version":1,"run":0,"pushes":[{"commit":"`+strings.Repeat("a", 40)+`","score":90}]} -->`)
	relay("name", "claudevet")
	relay("name", "Fix a typo")
	mustHold(t, github.OnlyComment(), "90 → 97")
	if relay("workflow_id", 8); len(github.Comments()) != 2 {
		t.Errorf("two workflows left %v", github.Comments())
	}
}

func TestRelayWithoutAReportTakesBackTheVerdict(t *testing.T) {
	t.Parallel()
	github := forkedPull(t)
	wantAnnotations(t, newStep(t, github.WorkflowRun()).relay(noReport), "error from-json: open")
	if len(github.Comments()) > 0 {
		t.Errorf("a failure started a comment: %v", github.Comments())
	}
	for i, unreadable := range []string{noReport, "{"} {
		newStep(t, github.WorkflowRun()).relay(asJSON(t, clean()))
		mustHold(t, github.OnlyComment(), "check passed")
		github.CommitTo(githubmock.Branch, map[string]string{"CLAUDE.md": strings.Repeat("More.\n", i+1)})
		wantAnnotations(t, newStep(t, github.WorkflowRun()).relay(unreadable), "error from-json:")
		if mustHold(t, github.OnlyComment(), "could not run", "/actions/runs/"); strings.Contains(github.OnlyComment(), "check passed") {
			t.Errorf("the old verdict stands:\n%s", github.OnlyComment())
		}
	}
}

func TestRelayPostsOnlyToThePullRequestOfTheRun(t *testing.T) {
	t.Parallel()
	github := forkedPull(t)
	for key, value := range map[string]any{
		"head_sha": strings.Repeat("a", 40), "head_branch": "other", "event": "push", "head_repository": map[string]any{"full_name": "stranger/other"},
	} {
		s := newStep(t, github.WorkflowRun())
		s.Payload["workflow_run"].(map[string]any)[key] = value
		wantAnnotations(t, s.relay(asJSON(t, broken())), "notice nothing to post")
	}
	wantAnnotations(t, newStep(t, github.PullRequest()).relay(asJSON(t, broken())), "error from-json needs the workflow_run event")
	if len(github.Comments()) > 0 {
		t.Errorf("got %v", github.Comments())
	}
}

func TestWhatIsNoReport(t *testing.T) {
	for text, want := range map[string]string{
		"": "no JSON report", `{"version": 1} {}`: "no JSON report", `{"version": 2}`: "has version 2", `{"version": 1, "passed": true}`: "lacks its files",
		`{"version": 1, "files": [], "findings": [], "score": 101}`: "score outside", strings.Repeat(" ", largestReport+1): "larger than 32 MiB",
	} {
		if _, err := readReport(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRelayedComment(f *testing.F) {
	f.Add(asJSON(f, resultOf("", sureFix(1, 1, "a", "b"))))
	f.Add(`{"version":1,"files":[{"path":"<img>"}],"findings":[{"severity":"<img>","rule":"<img>","line":-5,"column":99,"source":"claude"}],` +
		`"gates":[{"name":"<img>"}],"base":{"commit":"<img>"},"analysis":{"status":"<img>","files":[{}]},"dismissed":[{"added":true}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := readReport(strings.NewReader(text))
		if err != nil {
			return
		}
		if body, err := resultNote(r, report.MarkdownOptions{}, false).write(nil, largestComment); err != nil || len(body) > largestComment || body == "" {
			t.Fatalf("%d bytes, %v", len(body), err)
		}
	})
}
