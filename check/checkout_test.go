package check_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/githubmock"
)

// forked is a pull request whose base has moved on since it forked, in the file that it edits too.
type forked struct {
	*githubmock.Server
	job             *githubmock.Job
	fork, tip, head string
}

const (
	notesAtFork = "# Shop\n\nOne.\n\nTwo.\n\nThree.\n"
	notesAtHead = notesAtFork + "\nA line of the pull request.\n"
)

func newForked(t *testing.T) *forked {
	f := &forked{Server: githubmock.New(t, "-- base/CLAUDE.md --\n"+notesAtFork+"-- base/README.md --\nShop\n-- CLAUDE.md --\n"+notesAtHead)}
	f.Origin.UseHome()
	f.fork, f.head = f.Origin.Git("rev-parse", "main"), f.Origin.Git("rev-parse", githubmock.Branch)
	f.tip = f.CommitTo("main", map[string]string{"CLAUDE.md": "From the base.\n\n" + notesAtFork})
	f.job = f.PullRequest()
	return f
}

// pull is the event. Its base is a snapshot from before the base moved on.
func (f *forked) pull() check.Checkout {
	return check.Checkout{Commit: f.job.Commit, PullHead: f.head, Branch: "main", Before: f.fork}
}

func (f *forked) run(t *testing.T, c check.Checkout) (*check.Result, map[string][]byte, error) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	if c.URL = f.URL + "/" + githubmock.Repository; c.Token == "" {
		c.Token = githubmock.ReadOnlyToken
	}
	result, atHead, err := c.Run(t.Context(), check.Options{Dir: f.job.Workspace})
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("scratch space was left behind: %v", left)
	}
	return result, atHead, err
}

func (f *forked) wantBase(t *testing.T, c check.Checkout, base string) map[string][]byte {
	t.Helper()
	result, atHead, err := f.run(t, c)
	if err != nil {
		t.Fatal(err)
	}
	if result.Base == nil || result.Base.Commit != base || result.Base.LaunchTokens == 0 {
		t.Fatalf("the base is %+v, want %s with its instructions", result.Base, base)
	}
	return atHead
}

func (f *forked) wantError(t *testing.T, c check.Checkout, part string) {
	t.Helper()
	if _, _, err := f.run(t, c); err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want an error with %q", err, part)
	}
}

func TestBaseOfAPullRequestInEveryShapeOfClone(t *testing.T) {
	f := newForked(t)
	for name, shape := range map[string][]string{
		"default": {"--depth=1"}, "depth 2": {"--depth=2"}, "full": nil,
		"blobless": {"--filter=blob:none"}, "treeless": {"--filter=tree:0"}, "sparse": {"--depth=1", "--filter=blob:none", "/README.md"},
	} {
		t.Run(name, func(t *testing.T) {
			for revision, base := range map[string]string{f.job.Commit: f.tip, f.head: f.fork} {
				f.job.Checkout(revision, shape...)
				objects := f.job.Git("count-objects", "-v")
				if atHead := f.wantBase(t, f.pull(), base); string(atHead["CLAUDE.md"]) != notesAtHead {
					t.Errorf("the head's file is %q", atHead["CLAUDE.md"])
				}
				if after := f.job.Git("count-objects", "-v"); after != objects {
					t.Errorf("the clone's objects changed from\n%s\nto\n%s", objects, after)
				}
			}
		})
	}
}

func TestACloneThatHoldsTheBaseNeedsNoNetwork(t *testing.T) {
	f := newForked(t)
	f.job.Checkout(f.job.Commit, "--depth=2")
	if f.wantBase(t, f.pull(), f.tip); f.Requests("") > 0 {
		t.Errorf("%d requests", f.Requests(""))
	}
}

func TestANewerTestMergeOfTheSameHead(t *testing.T) {
	f := newForked(t)
	event, newer := f.pull(), f.CommitTo("main", map[string]string{"other": ""})
	f.job = f.PullRequest()
	f.wantBase(t, event, newer)
}

func TestMergeBaseOfAHead(t *testing.T) {
	f := newForked(t)
	for range 40 {
		f.Origin.Git("commit", "-q", "--allow-empty", "-m", "on top of the test merge")
	}
	f.Origin.Git("branch", "-f", "main", f.tip)
	f.Origin.Git("branch", "-f", githubmock.Branch, "HEAD")
	f.head = f.Origin.Git("rev-parse", "HEAD")
	f.job.Checkout(f.head, "--depth=1")
	t.Run("is deep, and newer than the event's", func(t *testing.T) { f.wantBase(t, f.pull(), f.tip) })

	f.Origin.Git("branch", "-f", "main", f.head)
	t.Run("is the event's once the branch has merged it", func(t *testing.T) { f.wantBase(t, f.pull(), f.fork) })
}

func TestBaseOfAPush(t *testing.T) {
	f := newForked(t)
	f.job.Checkout(f.head, "--depth=1")
	f.wantBase(t, check.Checkout{Commit: f.head, Before: f.fork}, f.fork)
	f.wantBase(t, check.Checkout{Commit: f.head, Branch: "main"}, f.fork)
	f.wantBase(t, check.Checkout{Commit: f.head, Before: f.tip, Rewritten: true}, f.fork)
	if result, _, err := f.run(t, check.Checkout{Commit: f.head}); err != nil || result.Base != nil || result.Head != f.head {
		t.Errorf("without an event: %+v, %v", result, err)
	}
}

func TestABaseThatCannotBeHadIsAnError(t *testing.T) {
	f := newForked(t)
	wrongToken := f.pull()
	wrongToken.Token = "expired"
	f.wantError(t, wrongToken, "contents: read")
	f.wantError(t, check.Checkout{Commit: f.job.Commit, Before: strings.Repeat("a", 40)}, "the server no longer has it")
	f.wantError(t, check.Checkout{Commit: f.job.Commit, Branch: "gone"}, "the server no longer has it")
	f.wantError(t, check.Checkout{Commit: f.head, Before: f.fork}, "not the event's commit")

	f.Origin.Git("checkout", "-q", "--orphan", "pages")
	f.Origin.Commit()
	f.wantError(t, check.Checkout{Commit: f.job.Commit, Branch: "pages"}, "shares no history")

	f.job.Checkout(f.tip, "--depth=1")
	f.wantError(t, f.pull(), "neither the pull request's merge commit")

	if err := os.RemoveAll(filepath.Join(f.job.Workspace, ".git")); err != nil {
		t.Fatal(err)
	}
	f.wantError(t, f.pull(), "without a git checkout")
}

func TestAFetchIsTriedAgain(t *testing.T) {
	f := newForked(t)
	f.Inject(githubmock.Fault{Request: "POST /git-upload-pack", Times: 1, Status: http.StatusBadGateway})
	f.wantBase(t, f.pull(), f.tip)
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another server was asked for %s", r.URL) }))
	defer other.Close()
	f := newForked(t)
	f.Inject(githubmock.Fault{
		Request: "GET /info/refs", Times: 1, Status: http.StatusMovedPermanently,
		Header: map[string]string{"Location": other.URL + "/x/info/refs?service=git-upload-pack"},
	})
	f.wantError(t, f.pull(), "the server redirects")
}

func TestFilesOfASparseCheckoutAreFetchedInFewRequests(t *testing.T) {
	const imports = 40
	archive := "-- README.md --\nShop\n-- CLAUDE.md --\n"
	for i := range imports {
		archive += fmt.Sprintf("@notes/%d.txt\n", i)
	}
	for i := range imports {
		archive += fmt.Sprintf("-- notes/%d.txt --\nNote %d.\n", i, i)
	}
	f := &forked{Server: githubmock.New(t, archive)}
	f.Origin.UseHome()
	f.job = f.NewJob("schedule", "main", nil)
	f.job.Checkout("main", "--depth=1", "--filter=blob:none", "/README.md")
	result, _, err := f.run(t, check.Checkout{})
	if err != nil || len(result.Files) != imports+1 {
		t.Fatalf("%+v, %v", result, err)
	}
	if fetches := f.Requests("GET /info/refs"); fetches > imports/5 {
		t.Errorf("%d fetches for %d files", fetches, imports)
	}
}

func TestASHA256Repository(t *testing.T) {
	f := &forked{Server: githubmock.New(t, "-- CLAUDE.md --\n"+notesAtFork)}
	f.Origin.UseHome()
	f.Origin.Write(".git (deleted)", "")
	f.Origin.Git("init", "-q", "-b", "main", "--template=", "--object-format=sha256")
	f.fork = f.Origin.Commit()
	f.Origin.Git("branch", githubmock.Branch)
	f.head = f.CommitTo(githubmock.Branch, map[string]string{"CLAUDE.md": notesAtHead})
	f.job = f.PullRequest()
	f.wantBase(t, f.pull(), f.fork)
}

func TestAPartialCloneFindsARenameInFewRequests(t *testing.T) {
	const code = "one line that stays\nanother line that stays\n"
	archive := "-- base/README.md --\n-- base/CLAUDE.md --\nSee `src/auth.ts`.\n-- base/src/auth.ts --\n" + code +
		"-- src/auth.ts (deleted) --\n-- src/login.ts --\n" + code + "more\n"
	for i := range 20 {
		archive += fmt.Sprintf("-- src/%d.ts --\nnumber %d\n", i, i)
	}
	f := &forked{Server: githubmock.New(t, archive)}
	f.Origin.UseHome()
	f.job = f.NewJob("push", githubmock.Branch, nil)
	wantRename := func(c check.Checkout, mostFetches int) {
		t.Helper()
		before := f.Requests("GET /info/refs")
		result, _, err := f.run(t, c)
		if err != nil || len(result.Findings) != 1 || result.Findings[0].MovedTo != "src/login.ts" {
			t.Fatalf("%+v, %v", result, err)
		}
		if fetches := f.Requests("GET /info/refs") - before; fetches > mostFetches {
			t.Errorf("%d fetches", fetches)
		}
	}
	f.job.Checkout(githubmock.Branch, "--depth=1", "--filter=blob:none", "/README.md")
	wantRename(check.Checkout{Commit: f.job.Commit, Before: f.Origin.Git("rev-parse", "main")}, 2)

	// Without a base, history is the evidence.
	f.job.Checkout(githubmock.Branch, "--filter=blob:none")
	wantRename(check.Checkout{}, 1)
}

func TestCodeOutsideASparseCheckoutIsNotGone(t *testing.T) {
	const code = "export function refreshSession() {}\n"
	f := &forked{Server: githubmock.New(t, "-- base/CLAUDE.md --\nCall `refreshSession()` first.\n-- base/a.ts --\n"+code+"-- a.ts --\n")}
	f.Origin.UseHome()
	findings := func(shape ...string) int {
		f.job = f.NewJob("push", githubmock.Branch, nil)
		f.job.Checkout(githubmock.Branch, shape...)
		result, _, err := f.run(t, check.Checkout{Commit: f.job.Commit, Before: f.Origin.Git("rev-parse", "main")})
		if err != nil {
			t.Fatal(err)
		}
		return len(result.Findings)
	}
	if n := findings("--depth=1"); n != 1 {
		t.Fatalf("%d findings for a function that is gone", n)
	}
	f.CommitTo(githubmock.Branch, map[string]string{"b.ts": code})
	if n := findings("--depth=1", "--filter=blob:none", "/CLAUDE.md"); n != 0 {
		t.Errorf("%d findings for a function that moved", n)
	}
}
