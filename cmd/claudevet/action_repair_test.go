package main

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/claudevet/claudevet/internal/githubmock"
)

const repairBranch = "claudevet-repair/main"

// rotten has a main whose instructions name two files that have moved since, one of them under a hostile name.
func rotten(t *testing.T, further string) *githubmock.Server {
	t.Helper()
	const auth, cart = "export const check = (session: string) => sessions.has(session)\nexport const revoke = (session: string) => sessions.delete(session)\n",
		"export const total = (items: Item[]) => items.reduce(addPrice, 0)\nexport const empty = (items: Item[]) => items.splice(0)\n"
	github := githubmock.New(t, "-- base/AGENTS.md --\n# Shop\n\nSessions are checked in `src/auth.ts`.\n\nThe cart is in `src/cart.ts`.\n"+
		"-- base/CLAUDE.md -> AGENTS.md --\n-- base/.claudevet.yml --\nmin-score: 100\n-- base/src/auth.ts --\n"+auth+"-- base/src/cart.ts --\n"+cart+further+"-- notes.txt --\n")
	github.CommitTo("main", map[string]string{"src/auth.ts (deleted)": "", "src/login.ts": auth})
	return github
}

func moveCart(github *githubmock.Server) {
	github.CommitTo("main", map[string]string{"src/cart.ts (deleted)": "", "src/basket.ts": github.Origin.Git("show", "main:src/cart.ts") + "\n"})
}

func repairJob(github *githubmock.Server) *githubmock.Job {
	job := github.NewJob("schedule", "main", nil)
	job.Checkout("main")
	job.With["repair"], job.Env["GITHUB_REF"] = "true", "refs/heads/main"
	return job
}

func writes(github *githubmock.Server) int {
	return github.Requests("POST ") + github.Requests("PATCH ") - github.Requests("POST /graphql") - github.Requests("POST /git-upload-pack")
}

// wantRepair runs a job, which must pass, say something and leave main alone.
func wantRepair(t *testing.T, github *githubmock.Server, said string) *githubmock.Outcome {
	t.Helper()
	main := github.Origin.Git("rev-parse", "main")
	got := runStep(t, repairJob(github))
	if got.Status != exitPassed || !strings.Contains(got.Log, said) || github.Origin.Git("rev-parse", "main") != main {
		t.Fatalf("want %q, got status %d:\n%s", said, got.Status, got.Log)
	}
	return got
}

func wantNoWrite(t *testing.T, github *githubmock.Server, said string) *githubmock.Outcome {
	t.Helper()
	before := writes(github)
	got := wantRepair(t, github, said)
	if writes(github) != before {
		t.Errorf("%d writes for %q", writes(github)-before, said)
	}
	return got
}

func wantOffered(t *testing.T, github *githubmock.Server, offers int, parts ...string) {
	t.Helper()
	diff := github.Origin.Git("diff", "-U0", "main..."+repairBranch)
	if len(github.Offers()) != offers || strings.Count(diff, "\n+") != len(parts)+1 || !strings.Contains(diff, "+++ b/AGENTS.md") {
		t.Fatalf("%d pull requests, with the diff:\n%s", len(github.Offers()), diff)
	}
	for _, part := range parts {
		if !strings.Contains(diff, part) || !strings.Contains(github.Offers()[offers-1].Body, part) {
			t.Errorf("%s is not offered:\n%s\n%s", part, diff, github.Offers()[offers-1].Body)
		}
	}
}

func merge(github *githubmock.Server) {
	github.Origin.Git("checkout", "-q", "main")
	github.Origin.Git("merge", "-q", "--squash", repairBranch)
	github.Origin.Commit()
	offers := github.Offers()
	offers[len(offers)-1].State, offers[len(offers)-1].Merged = "closed", github.Origin.Git("rev-parse", repairBranch)
}

func TestOneRepairFromOpeningToMerging(t *testing.T) {
	t.Parallel()
	github := rotten(t, "")
	if got := wantRepair(t, github, "the repair is ready"); got.Outputs["score"] != "97" || !strings.Contains(github.Offers()[0].Body, "97 to 100") {
		t.Errorf("%v\n%s", got.Outputs, github.Offers()[0].Body)
	}
	wantOffered(t, github, 1, "src/login.ts")
	github.CommitTo("main", map[string]string{"other.txt": "unrelated"})
	wantNoWrite(t, github, "the repair is unchanged")

	moveCart(github)
	wantRepair(t, github, "the repair is ready")
	wantOffered(t, github, 1, "src/login.ts", "src/basket.ts")

	merge(github)
	if got := wantNoWrite(t, github, "nothing to repair"); got.Outputs["score"] != "100" || github.Origin.Git("show", "main:CLAUDE.md") != "AGENTS.md" {
		t.Errorf("after the merge: %v", got.Outputs)
	}
}

func TestARepairIsWithdrawnButWhatAPersonClosedStaysClosed(t *testing.T) {
	t.Parallel()
	github := rotten(t, "")
	stale := github.Origin.Git("show", "main:AGENTS.md") + "\n"
	wantRepair(t, github, "is ready")
	github.CommitTo("main", map[string]string{".claudevet.yml": "rules: {stale-path: off}\n"})
	if wantRepair(t, github, "is closed"); github.Offers()[0].State != "closed" {
		t.Fatal("it is still open")
	}
	github.CommitTo("main", map[string]string{".claudevet.yml": "", "AGENTS.md": stale})
	wantRepair(t, github, "is ready")
	wantOffered(t, github, 2, "src/login.ts")

	github.Offers()[1].State = "closed"
	wantNoWrite(t, github, "nothing to repair")
	moveCart(github)
	wantRepair(t, github, "is ready")
	wantOffered(t, github, 3, "src/basket.ts")
}

func TestARepairLeavesAPersonsCommitsAlone(t *testing.T) {
	t.Parallel()
	github := rotten(t, "")
	wantRepair(t, github, "is ready")
	github.Origin.Git("checkout", "-q", repairBranch)
	github.Origin.Write("theirs.txt", "a person's work")
	github.Origin.Git("add", "-A")
	github.Origin.Git("commit", "-q", "--amend", "--no-edit")
	moveCart(github)
	wantNoWrite(t, github, "left alone")

	merge(github)
	wantRepair(t, github, "is ready")
	wantOffered(t, github, 2, "src/basket.ts")
}

func TestALateRunDoesNotRevertTheBase(t *testing.T) {
	t.Parallel()
	github := rotten(t, "")
	late := repairJob(github)
	moveCart(github)
	wantRepair(t, github, "is ready")
	if got := runStep(t, late); got.Status != exitPassed || !strings.Contains(got.Log, "a run for a later commit") {
		t.Errorf("status %d:\n%s", got.Status, got.Log)
	}
	wantOffered(t, github, 1, "src/login.ts", "src/basket.ts")
}

func TestAFaultAtEachWriteOfARepair(t *testing.T) {
	t.Parallel()
	for _, request := range []string{"POST /blobs", "POST /trees", "POST /commits", "POST /refs", "POST /pulls", "PATCH /main", "PATCH /pulls/2"} {
		t.Run(request, func(t *testing.T) {
			t.Parallel()
			github := rotten(t, "")
			if strings.HasPrefix(request, "PATCH") {
				wantRepair(t, github, "is ready")
			}
			moveCart(github)
			// The first run is refused, and the second loses the answer to a write that took effect.
			github.Inject(githubmock.Fault{Request: request, Times: 1, Status: http.StatusBadRequest})
			github.Inject(githubmock.Fault{Request: request, Times: 1, Status: http.StatusBadGateway, TakesEffect: true})
			if got := runStep(t, repairJob(github)); got.Status != exitCouldNotRun || !strings.Contains(got.Log, "cannot write the repair") {
				t.Fatalf("status %d:\n%s", got.Status, got.Log)
			}
			wantRepair(t, github, "the repair is")
			wantOffered(t, github, 1, "src/login.ts", "src/basket.ts")
		})
	}
}

func TestTwoRepairsAtOnceOpenOnePullRequest(t *testing.T) {
	t.Parallel()
	github := rotten(t, "")
	var runs sync.WaitGroup
	for _, job := range []*githubmock.Job{repairJob(github), repairJob(github)} {
		runs.Go(func() {
			if got := runStep(t, job); got.Status != exitPassed {
				t.Errorf("status %d:\n%s", got.Status, got.Log)
			}
		})
	}
	runs.Wait()
	wantOffered(t, github, 1, "src/login.ts")
}

func TestARepairKeepsTheCommitsLineEndsAndEscapesItsText(t *testing.T) {
	t.Parallel()
	const hostile = "@octocat fixes #1 <img>/CLAUDE.md"
	github := rotten(t, "-- base/.gitattributes --\nAGENTS.md text eol=crlf\n-- base/"+hostile+" --\nSee [it](../src/auth.ts).\r\n")
	wantRepair(t, github, "is ready")
	size := func(blob string) string { return github.Origin.Git("cat-file", "-s", repairBranch+":"+blob) }
	if converted := github.Origin.Git("show", repairBranch+":AGENTS.md"); strings.Contains(converted, "\r") || !strings.Contains(converted, "login") || size(hostile) != "28" {
		t.Errorf("AGENTS.md is %q, and the CRLF file has %s bytes", converted, size(hostile))
	}
	offer := github.Offers()[0]
	if outsideCode := strings.ReplaceAll(offer.Title+offer.Body, "`"+hostile+":1`", ""); strings.Contains(outsideCode, "@octocat") || strings.Contains(outsideCode, "<img") {
		t.Errorf("got %+v", offer)
	}
}

func TestRepairRefusals(t *testing.T) {
	t.Parallel()
	github := rotten(t, "")
	refused := func(job *githubmock.Job, parts ...string) {
		t.Helper()
		job.With["repair"] = "true"
		got := runStep(t, job)
		for _, part := range parts {
			if got.Status != exitCouldNotRun || !strings.Contains(got.Log, part) || len(github.Offers()) > 0 {
				t.Errorf("want %q, got status %d:\n%s", part, got.Status, got.Log)
			}
		}
	}
	refused(github.PullRequest(), "repair is refused on pull_request")
	job := repairJob(github)
	job.Env["GITHUB_REF"] = "refs/tags/v1"
	refused(job, "needs a branch")
	job = repairJob(github)
	job.With["github-token"] = githubmock.ReadOnlyToken
	refused(job, "`contents: write`")
	github.Inject(githubmock.Fault{Request: "POST /pulls", Times: 1, Status: http.StatusForbidden, Message: "GitHub Actions is not permitted to create or approve pull requests."})
	refused(repairJob(github), "Allow GitHub Actions to create and approve pull requests", "/compare/main..."+repairBranch+"?expand=1")
}
