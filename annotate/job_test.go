package annotate

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/githubmock"
)

const smallPull = "-- base/CLAUDE.md --\nOne.\n-- CLAUDE.md --\nTwo.\n"

// step runs a job in this process, and notes its waits instead of waiting.
type step struct {
	*githubmock.Job
	t       *testing.T
	options Options
	timeout time.Duration
	waits   []time.Duration
}

func newStep(t *testing.T, job *githubmock.Job) *step {
	return &step{Job: job, t: t, options: Options{Comment: CommentAlways}, timeout: requestTimeout}
}

func (s *step) run(work func(*Job) error) *githubmock.Outcome {
	s.t.Helper()
	return s.Run(func(root string, env []string) (string, int) {
		variables := map[string]string{}
		for _, entry := range githubmock.OnHost(root, env) {
			name, value, _ := strings.Cut(entry, "=")
			variables[name] = value
		}
		var log strings.Builder
		runner := NewRunner(func(name string) string { return variables[name] }, &log)
		s.options.Token = runner.Secret("github-token")
		job, err := OpenJob(runner, s.options)
		if err == nil {
			job.api.timeout = s.timeout
			job.api.sleep = func(_ context.Context, d time.Duration) error {
				// The pause between writes is what is left of a second.
				if d >= time.Second {
					s.waits = append(s.waits, d)
				}
				return nil
			}
			err = work(job)
		}
		if err != nil {
			runner.Error(err)
			return log.String(), 2
		}
		return log.String(), 0
	})
}

func (s *step) publish(r *check.Result) *githubmock.Outcome { return s.publishWithHead(r, r.Sources()) }

func (s *step) publishWithHead(r *check.Result, atHead map[string][]byte) *githubmock.Outcome {
	s.t.Helper()
	r.Head = s.Commit
	got := s.run(func(job *Job) error { return job.Publish(s.t.Context(), r, atHead) })
	if got.Status != 0 {
		s.t.Fatal(got.Log)
	}
	return got
}

func fault(severity finding.Severity, line int, message string) finding.Finding {
	return finding.Finding{
		Rule: "stale-path", Kind: finding.Stale, Severity: severity, Source: finding.FromRule, Status: finding.New,
		File: "CLAUDE.md", Line: line, Message: message, Fingerprint: message,
	}
}

// resultOf is a comparison with a clean base, whose gate fails on any finding.
func resultOf(text string, findings ...finding.Finding) *check.Result {
	score, penalty := check.Score(findings)
	return &check.Result{
		Version: 1, Score: &score, Penalty: penalty, Passed: len(findings) == 0, History: check.HistoryFull,
		Gates: []check.Gate{{Name: "max-drop", Passed: len(findings) == 0, Detail: "too many"}},
		Base:  &check.Base{Commit: strings.Repeat("b", 40), Score: new(100)},
		Files: []check.File{{Path: "CLAUDE.md", Type: "claude-md", Raw: []byte(text)}}, Findings: append([]finding.Finding{}, findings...),
	}
}

func broken() *check.Result { return resultOf("Two.\n", fault(finding.Med, 1, "`a.ts` is gone")) }
func clean() *check.Result  { return resultOf("Two.\n") }

func mustHold(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func wantAnnotations(t *testing.T, got *githubmock.Outcome, starts ...string) {
	t.Helper()
	if !got.HasAnnotations(starts...) {
		t.Errorf("the annotations are %q, want %q", got.Annotations, starts)
	}
}

func TestOutputsCountFaultsAndOnlyNewOnesAreAnnotated(t *testing.T) {
	t.Parallel()
	older, advice := fault(finding.Low, 4, "older"), fault(finding.High, 5, "advice")
	older.Status, advice.Source = finding.Existing, finding.FromClaude
	r := resultOf("", fault(finding.Med, 1, "twice"), fault(finding.Med, 2, "twice"), fault(finding.Med, 3, "once"), older, advice, fault(finding.High, 6, "worst"))
	r.Score = new(83)
	s := newStep(t, githubmock.New(t, smallPull).PullRequest())
	got := s.publish(r)
	want := map[string]string{"score": "83", "base-score": "100", "passed": "false", "high": "1", "med": "2", "low": "1", "new": "3"}
	if !maps.Equal(got.Outputs, want) {
		t.Errorf("the outputs are %v, want %v", got.Outputs, want)
	}
	wantAnnotations(t, got, "error CLAUDE.md:6 worst", "warning CLAUDE.md:1 twice", "warning CLAUDE.md:3 once", "warning CLAUDE.md:2 twice",
		"notice CLAUDE.md:5 advice", "error Why it fails: too many (the setting max-drop)")
	mustHold(t, got.Summary, "older", "advice", "worst")

	r.Base, r.Findings, r.Gates = nil, []finding.Finding{older}, nil
	wantAnnotations(t, s.publish(r), "notice CLAUDE.md:4 older")
}

func TestAFindingThatFailsTheGateIsAnError(t *testing.T) {
	t.Parallel()
	blocking := fault(finding.Med, 1, "blocking")
	blocking.FailsGate = true
	s := newStep(t, githubmock.New(t, smallPull).PullRequest())
	wantAnnotations(t, s.publish(resultOf("", blocking, fault(finding.Low, 2, "polish"))), "error CLAUDE.md:1 blocking", "notice CLAUDE.md:2 polish", "error Why it fails")
}

func TestThousandsOfFindingsStayWithinEveryLimit(t *testing.T) {
	t.Parallel()
	var findings []finding.Finding
	for i := range 3000 {
		severity := []finding.Severity{finding.Low, finding.Med, finding.High}[i%3]
		findings = append(findings, fault(severity, 1, fmt.Sprint(i, strings.Repeat("🙂", 50+3000/(i+1)))))
	}
	github := githubmock.New(t, smallPull)
	s := newStep(t, github.PullRequest())
	got := s.publish(resultOf("Two.\n", findings...))
	mustHold(t, github.OnlyComment(), "3,000 new findings")
	mustHold(t, got.Log, "no room to annotate 2,972 more findings", "::error title=claudevet%3A check failed::")

	github.Inject(githubmock.Fault{Request: "GET /comments", Times: 1, Status: http.StatusUnauthorized})
	mustHold(t, s.publish(resultOf("Two.\n", findings...)).Log, "could not post the comment", "2,973 more findings")
}

func TestRepositoryTextStaysText(t *testing.T) {
	t.Parallel()
	const text = "100% \n::add-mask::a\r::error::b ##[group]c @someone <img src=x> " + githubmock.WorkflowToken
	f := fault(finding.Med, 1, text)
	f.File, f.Excerpt, f.Column, f.Suggestion = "a,b: 50%/##[x]\n::y::/CLAUDE.md", text, 1, text
	github := githubmock.New(t, smallPull)
	s := newStep(t, github.PullRequest())
	wantAnnotations(t, s.publish(resultOf("", f)), "warning "+f.File+":1 100% \n::add-mask::a", "error Why it fails")
	for _, live := range []string{" @someone", " <img", githubmock.WorkflowToken} {
		// The fix prompt is a code block.
		if prose, _, _ := strings.Cut(github.OnlyComment(), "```"); strings.Contains(prose, live) {
			t.Errorf("%q is live in:\n%s", live, prose)
		}
	}
	s.run(func(job *Job) error { job.Fail(t.Context(), fmt.Errorf("%s", text)); return fmt.Errorf("%s", text) })
}

func TestAnOutputOfSeveralLinesSetsNoOther(t *testing.T) {
	t.Parallel()
	const value = "a\npassed=true"
	got := newStep(t, githubmock.New(t, smallPull).PullRequest()).run(func(job *Job) error { return job.runner.SetOutput("sarif-file", value) })
	if !maps.Equal(got.Outputs, map[string]string{"sarif-file": value}) {
		t.Errorf("the outputs are %q", got.Outputs)
	}
}

func TestLinesAreTheHeads(t *testing.T) {
	t.Parallel()
	const merge = "From\nthe\nbase.\nOne.\nTwo.\n"
	github, atHead := githubmock.New(t, smallPull), map[string][]byte{"CLAUDE.md": []byte("One.\r\nTwo.")}
	s := newStep(t, github.PullRequest())
	wantAnnotations(t, s.publishWithHead(resultOf(merge, fault(finding.Med, 5, "gone")), atHead), "warning CLAUDE.md:2 gone", "error")
	mustHold(t, github.OnlyComment(), "/blob/"+github.Origin.Git("rev-parse", githubmock.Branch)+"/CLAUDE.md?plain=1#L2")

	wantAnnotations(t, s.publishWithHead(resultOf(merge, fault(finding.Low, 1, "too long")), atHead), "notice CLAUDE.md:1 too long", "error")

	got := s.publishWithHead(resultOf(merge, fault(finding.Med, 3, "gone")), atHead)
	wantAnnotations(t, got, "warning CLAUDE.md:0 gone\nThis is line 3 after the merge", "error")
	mustHold(t, github.OnlyComment(), "/blob/"+s.Commit+"/CLAUDE.md?plain=1#L3")
}

func TestThePatchSaysWhenItNeedsTheBase(t *testing.T) {
	t.Parallel()
	const merge, advice = "From the base.\nold\n", "Bring the branch up to date first"
	github := githubmock.New(t, smallPull)
	s := newStep(t, github.PullRequest())
	got := s.publishWithHead(resultOf(merge, sureFix(2, 1, "old", "new")), map[string][]byte{"CLAUDE.md": []byte("old\n")})
	mustHold(t, got.Summary, advice)
	mustHold(t, github.OnlyComment(), advice, "+new")
	if s.publish(resultOf(merge, sureFix(2, 1, "old", "new"))); strings.Contains(github.OnlyComment(), advice) {
		t.Errorf("the head has the same file:\n%s", github.OnlyComment())
	}
}

func FuzzMatchLines(f *testing.F) {
	f.Add("a b c", "x a c")
	f.Add("a a b", "b a a a")
	f.Fuzz(func(t *testing.T, a, b string) {
		from, to := strings.Fields(a), strings.Fields(b)
		for i, number := range matchLines(from, to) {
			if number != 0 && to[number-1] != from[i] || number != i+1 && a == b {
				t.Fatalf("line %d, %q, is matched with line %d", i+1, from[i], number)
			}
		}
	})
}

func TestALineIsFoundAmidALargeChange(t *testing.T) {
	var from, to []string
	for i := range 400 {
		from, to = append(from, fmt.Sprint("merge ", i)), append(to, fmt.Sprint("head ", i))
	}
	from[300], to[100] = "kept", "kept"
	if got := matchLines(from, to)[300]; got != 101 {
		t.Errorf("got line %d", got)
	}
}
