package annotate

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/githubmock"
)

func TestTheCommentIsFoundByMarkerAndAuthorOnAnyPage(t *testing.T) {
	t.Parallel()
	for _, token := range []string{githubmock.WorkflowToken, githubmock.AppToken, githubmock.PersonalToken} {
		github := githubmock.New(t, smallPull)
		for i := range 250 {
			github.AddComment(githubmock.Bot, fmt.Sprint("another workflow's comment ", i))
		}
		s := newStep(t, github.PullRequest())
		s.With["github-token"] = token
		s.publish(broken())
		own := github.Comments()[250]
		github.AddComment("a-stranger", own.Body)
		github.AddComment(own.User.Login, "> "+own.Body)

		s.publish(clean())
		if all := github.Comments(); len(all) != 253 || !strings.Contains(all[250].Body, "100/100") || all[251].Body != own.Body {
			t.Errorf("as %s, the last comments are %v", own.User.Login, all[250:])
		}
	}
}

func TestWithoutGraphQLTheAuthorIsStillKnown(t *testing.T) {
	t.Parallel()
	for _, token := range []string{githubmock.WorkflowToken, githubmock.PersonalToken} {
		github := githubmock.New(t, smallPull)
		github.Inject(githubmock.Fault{Request: "POST /graphql", Times: 9, Status: http.StatusNotFound})
		s := newStep(t, github.PullRequest())
		s.With["github-token"] = token
		s.publish(broken())
		s.publish(clean())
		mustHold(t, github.OnlyComment(), "100/100")
	}
}

func TestEachInstanceHasItsOwnComment(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, smallPull)
	s := newStep(t, github.PullRequest())
	for i, change := range []func(){
		func() {}, func() { s.options.Instance = "web" }, func() { s.Env["GITHUB_ACTION"] = "__self_2" },
		func() { s.Env["GITHUB_JOB"] = "other" }, func() { s.Env["GITHUB_WORKFLOW"] = "other" },
	} {
		change()
		s.publish(broken())
		if s.publish(broken()); len(github.Comments()) != i+1 {
			t.Fatalf("%d comments by %d instances", len(github.Comments()), i+1)
		}
	}
	if edits := github.Requests("PATCH"); edits > 0 {
		t.Errorf("%d edits that change nothing", edits)
	}
}

func TestCommentModes(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, smallPull)
	s := newStep(t, github.PullRequest())
	s.options.Comment = CommentNever
	if s.publish(broken()); github.Requests("") > 0 {
		t.Error("never called the API")
	}
	s.options.Comment = CommentAuto
	if s.publish(clean()); len(github.Comments()) > 0 {
		t.Error("auto commented without news")
	}
	belowMinimum := clean()
	belowMinimum.Passed = false
	s.publish(belowMinimum)
	mustHold(t, github.OnlyComment(), "check failed")
	s.publish(clean())
	if _, visible, _ := strings.Cut(strings.TrimSpace(github.OnlyComment()), "\n"); strings.Contains(visible, "\n") || !strings.Contains(visible, "check passed") {
		t.Errorf("want one line that is up to date, got:\n%s", visible)
	}
}

func TestTwinsAreMergedAndAFailureReplacesTheVerdict(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, smallPull)
	s := newStep(t, github.PullRequest())
	fail := func(job *Job) error { job.Fail(t.Context(), errors.New("no base")); return nil }
	if got := s.run(fail); len(github.Comments()) > 0 || got.Outputs["passed"] != "false" || !strings.Contains(got.Summary, "no base") {
		t.Errorf("%v, %+v", github.Comments(), got)
	}
	s.publish(clean())
	github.AddComment(githubmock.Bot, github.OnlyComment())
	s.run(fail)
	mustHold(t, github.OnlyComment(), "could not run:** no base")
}

func TestOfTwoFirstRunsTheLaterPushKeepsTheOneComment(t *testing.T) {
	t.Parallel()
	for _, runs := range [][2]int64{{1, 2}, {2, 1}} {
		github := githubmock.New(t, smallPull)
		s := newStep(t, github.PullRequest())
		post := func(job *Job, run int64, meanwhile func()) error {
			n := note{write: func([]check.TrendPoint, int) (string, error) { meanwhile(); return fmt.Sprint("verdict ", run), nil }}
			return job.comment(t.Context(), &pull{number: job.ownPull().number, head: fmt.Sprintf("%040d", run), run: run}, n)
		}
		got := s.run(func(job *Job) (err error) {
			// The other run posts after this one has found no comment.
			other := sync.OnceFunc(func() { err = post(job, runs[1], func() {}) })
			own := post(job, runs[0], other)
			return errors.Join(own, err)
		})
		wantAnnotations(t, got)
		mustHold(t, github.OnlyComment(), "verdict 2")
	}
}

func TestTheCommentKeepsTenPushesAndIgnoresAnOlderRun(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, smallPull)
	s := newStep(t, github.PullRequest())
	push := func(run, score int) {
		s.Env["GITHUB_RUN_ID"] = fmt.Sprint(run)
		s.Payload["pull_request"].(map[string]any)["head"].(map[string]any)["sha"] = fmt.Sprintf("%040d", run)
		r := broken()
		r.Score = &score
		s.publish(r)
	}
	for run := 1; run <= 12; run++ {
		push(run, 50+run)
	}
	push(12, 70)
	push(11, 2)
	mustHold(t, github.OnlyComment(), "70/100", "by push: 53 → 54 → 55 → 56 → 57 → 58 → 59 → 60 → 61 → 70")
}

// Comments that a release wrote stay on pull requests, so this line must never change.
func TestFormat1OfTheCommentStillReads(t *testing.T) {
	const line = `<!-- claudevet-comment 08fd83b9bf8e9b84 {"version":1,"run":7,"pushes":[{"commit":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","score":90}]} -->`
	rest, found := strings.CutPrefix(line, marker("comment", "claudevet", "check", "__run", ""))
	if s := readState(rest); !found || s.Run != 7 || len(s.Pushes) != 1 || *s.Pushes[0].Score != 90 {
		t.Errorf("found: %t, state: %+v", found, s)
	}
}

func FuzzReadState(f *testing.F) {
	f.Add(`{"version":1,"run":7,"pushes":[{"commit":"` + strings.Repeat("a", 40) + `","score":90}]} -->`)
	f.Add(`{"version":2,"pushes":[{"commit":"` + strings.Repeat("a", 40) + `"}]} -->`)
	f.Add(`{"version":1,"pushes":[{"commit":"--\u003e @someone","score":-1}]} -->`)
	f.Fuzz(func(t *testing.T, text string) {
		past := readState(text)
		now := past.with(&pull{head: strings.Repeat("b", 40)}, note{})
		if len(past.Pushes) > 0 && past.Version != stateVersion || len(now.Pushes) > mostPushes || stateLine(readState(stateLine(now))) != stateLine(now) {
			t.Fatalf("%q became %s", text, stateLine(now))
		}
	})
}

func TestAReadOnlyTokenIsOneNotice(t *testing.T) {
	t.Parallel()
	github := githubmock.New(t, smallPull)
	for head, reason := range map[string]string{githubmock.Repository: "the token lacks `pull-requests: write`", "stranger/shop": "a fork's token is read-only"} {
		github.HeadRepository = head
		s := newStep(t, github.PullRequest())
		s.With["github-token"], s.options.Suggest = githubmock.ReadOnlyToken, true
		got := s.publish(resultOf("Two.\n", sureFix(1, 1, "Two", "Three")))
		wantAnnotations(t, got, "notice did not post the comment, since "+reason, "warning CLAUDE.md:1", "error Why it fails")
		if len(s.waits) > 0 || got.Outputs["passed"] != "false" {
			t.Errorf("waited %v; outputs %v", s.waits, got.Outputs)
		}
	}
}

func TestFaultsOfTheAPI(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another server was asked for %s", r.URL) }))
	t.Cleanup(other.Close)
	type header = map[string]string
	spent := header{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": fmt.Sprint(time.Now().Add(time.Hour).Unix())}
	for name, c := range map[string]struct {
		fault   githubmock.Fault
		seconds []time.Duration
		lost    bool
	}{
		"5xx":                  {fault: githubmock.Fault{Times: 3, Status: 502}, seconds: []time.Duration{1, 2, 4}},
		"5xx without end":      {fault: githubmock.Fault{Times: 99, Status: 500}, seconds: []time.Duration{1, 2, 4}, lost: true},
		"5xx after the write":  {fault: githubmock.Fault{Times: 1, Status: 504, TakesEffect: true}, seconds: []time.Duration{1}},
		"no answer to a write": {fault: githubmock.Fault{Times: 1, TakesEffect: true}, seconds: []time.Duration{1}},
		"429 with a time":      {fault: githubmock.Fault{Times: 1, Status: 429, Header: header{"Retry-After": "7"}}, seconds: []time.Duration{7}},
		"403 with a time":      {fault: githubmock.Fault{Times: 1, Status: 403, Header: header{"Retry-After": "7"}}, seconds: []time.Duration{7}},
		"429 without end":      {fault: githubmock.Fault{Times: 99, Status: 429}, seconds: []time.Duration{60}, lost: true},
		"secondary limit":      {fault: githubmock.Fault{Times: 1, Status: 403, Message: "You have exceeded a secondary rate limit"}, seconds: []time.Duration{60}},
		"403 for an hour":      {fault: githubmock.Fault{Times: 1, Status: 403, Header: spent}, lost: true},
		"429 for an hour":      {fault: githubmock.Fault{Times: 1, Status: 429, Header: spent}, lost: true},
		"limit just reset":     {fault: githubmock.Fault{Times: 1, Status: 403, Header: header{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}}, seconds: []time.Duration{1}},
		"redirect":             {fault: githubmock.Fault{Times: 1, Status: 301, Header: header{"Location": other.URL}}, lost: true},
		"refusal":              {fault: githubmock.Fault{Times: 1, Status: 422}, lost: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			github := githubmock.New(t, smallPull)
			c.fault.Request = "POST /comments"
			github.Inject(c.fault)
			s := newStep(t, github.PullRequest())
			if c.fault.Status == 0 {
				s.timeout = 2 * time.Second
			}
			got := s.publish(clean())
			if c.lost {
				wantAnnotations(t, got, "warning could not post the comment")
			} else {
				wantAnnotations(t, got)
				github.OnlyComment()
			}
			if !slices.EqualFunc(s.waits, c.seconds, func(wait, seconds time.Duration) bool { return wait == seconds*time.Second }) || got.Outputs["passed"] != "true" {
				t.Errorf("waited %v; outputs %v", s.waits, got.Outputs)
			}
		})
	}
}

func TestNoCommentIsPostedWhileTheOldOneCannotBeFound(t *testing.T) {
	t.Parallel()
	for _, request := range []string{"GET /comments", "POST /graphql"} {
		github := githubmock.New(t, smallPull)
		s := newStep(t, github.PullRequest())
		s.With["github-token"] = githubmock.AppToken
		s.publish(broken())
		github.Inject(githubmock.Fault{Request: request, Times: 99, Status: http.StatusServiceUnavailable})
		wantAnnotations(t, s.publish(clean()), "warning could not post the comment")
		github.OnlyComment()
	}
}
