package review_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func (tr *trial) savedOnly() *check.Result {
	tr.t.Helper()
	tr.options.Analysis.SavedOnly = true
	defer func() { tr.options.Analysis.SavedOnly = false }()
	result := tr.run()
	tr.wantCalls()
	return result
}

func TestWhatIsPaidForAgain(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\nSee `src/main.go`.\n-- src/main.go --\none\n-- src/other.go --\n"+manyFiles(1))
	tr.run()
	for _, step := range []struct {
		do   func()
		want []string
	}{
		{func() {}, nil},
		{func() { tr.Write("src/other.go", "two") }, nil},
		{func() { tr.Write("src/main.go", "two") }, []string{"CLAUDE.md"}},
		{func() { tr.Write("d00/CLAUDE.md", "Other text.") }, []string{"d00/CLAUDE.md", "*"}},
		{func() { tr.options.Analysis.Only = []string{"d00"} }, nil},
		{func() { tr.options.Analysis.Model = "opus" }, []string{"d00/CLAUDE.md"}},
	} {
		step.do()
		result := tr.run()
		if tr.wantCalls(step.want...); (result.Analysis.CostUSD == 0) != (step.want == nil) {
			t.Errorf("%d reviews cost $%v", len(step.want), result.Analysis.CostUSD)
		}
	}
}

func TestEachFileShowsItsNewestResult(t *testing.T) {
	tr := newTrial(t, manyFiles(3)+"-- .claudevet.yml --\nfail-on: med\n")
	if tr.savedOnly().Analysis != nil {
		t.Fatal("an analysis is shown although none is saved")
	}
	for i := range 3 {
		file := fmt.Sprintf("d%02d/CLAUDE.md", i)
		tr.replies[file] = answer(0.01, alleged("quality", fmt.Sprintf("Rule %d.", i), file))
	}
	tr.replies["*"] = answer(0.01, alleged("duplicate", "Rule 1.", "d01/CLAUDE.md", "d02/CLAUDE.md"))
	tr.run()

	clear(tr.replies)
	tr.Write("d00/CLAUDE.md", "Rule 0. With its reason.")
	tr.Write("d01/CLAUDE.md", "A first line.\nRule 1.")
	tr.Write("d02/CLAUDE.md", "Rewritten.")
	tr.options.Analysis.Only = []string{"d00"}
	result := tr.run()
	tr.wantFiles(result, "d00/CLAUDE.md reviewed", "d01/CLAUDE.md cached changed", "d02/CLAUDE.md cached changed")
	tr.wantFindings(result, "d01/CLAUDE.md:2 quality project existing")

	tr.options.Analysis.Gate = new(true)
	tr.wantFindings(tr.run())
	result = tr.savedOnly()
	tr.wantFindings(result, "d01/CLAUDE.md:2 duplicate project existing", "d01/CLAUDE.md:2 quality project existing")
	if len(result.Analysis.Runs) != 2 || !result.Passed {
		t.Errorf("got %d runs and passed %v", len(result.Analysis.Runs), result.Passed)
	}
}

func TestFailureDoesNotHideAnOlderResult(t *testing.T) {
	tr := newTrial(t, manyFiles(1))
	tr.replies["d00/CLAUDE.md"] = answer(0.01, alleged("quality", "Rule 0.", "d00/CLAUDE.md"))
	tr.run()
	tr.Write("d00/CLAUDE.md", "Rule 0. More.")
	tr.replies["d00/CLAUDE.md"] = recorded("http-500")
	tr.run()
	result := tr.savedOnly()
	wantStatus(t, result, "failed", "500")
	tr.wantFindings(result, "d00/CLAUDE.md:1 quality project existing")
}

func TestUserResultsAreSharedButStayPrivate(t *testing.T) {
	tr := newTrial(t, manyFiles(1)+"-- ~/.claude/CLAUDE.md --\nA private habit.\n")
	tr.replies["~/.claude/CLAUDE.md"] = answer(0.01, alleged("demote", "A private habit.", tr.userFile()))
	tr.replies["*"] = answer(0.01, alleged("override", "Rule 0.", "d00/CLAUDE.md", tr.userFile()))
	tr.run()

	tr.options.User = false
	printed, _ := json.Marshal(tr.savedOnly())
	holds(t, string(printed), `"analysis"`, "!A private habit.", "!"+tr.userFile())

	tr.options.User, tr.options.Dir = true, testrepo.New(t, "-- CLAUDE.md --\nAnother project.\n").Dir
	tr.wantFindings(tr.run(), "~/.claude/CLAUDE.md:1 demote user existing")
	tr.wantCalls("CLAUDE.md", "*")
}

func TestTenRunsAreKeptAlsoWhenTheyRace(t *testing.T) {
	tr := newTrial(t, manyFiles(1))
	var group sync.WaitGroup
	for i := range 13 {
		group.Go(func() {
			options, analysis := tr.options, *tr.options.Analysis
			analysis.Model, options.Analysis = fmt.Sprint("model-", i), &analysis
			if result, err := check.Run(t.Context(), options); err != nil || len(result.Notes) > 0 || result.Analysis.Status != "complete" {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
	group.Wait()
	if runs := tr.run().Analysis.Runs; len(runs) != 10 || runs[0].Model != "sonnet" {
		t.Errorf("got %d runs: %+v", len(runs), runs)
	}
}

func TestFormat1StaysReadable(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\n# Notes\nThe port is 8080.\n-- api/CLAUDE.md --\nHandlers return errors.\n")
	tr.options.Analysis.CacheDir = "testdata/format-1"
	result := tr.savedOnly()
	wantStatus(t, result, "partial", "529")
	tr.wantFiles(result, "CLAUDE.md reviewed", "api/CLAUDE.md failed")
	tr.wantFindings(result, "CLAUDE.md:2 stale project existing")
	a, f := result.Analysis, claudes(result)[0]
	equal(t, "the fields",
		[]string{a.Model, fmt.Sprint(a.CostUSD, a.DurationMS, a.Dropped, a.Files[0].Unchecked), a.Summary, f.Title, f.Message, f.Suggestion, fmt.Sprint(f.Severity, f.Related)},
		[]string{"sonnet", "0.75 41200 1 [`make deploy` needs a cluster]", "`CLAUDE.md`: One fact is stale.", "the port has changed", "`server.go` sets 9090.", "point to `server.go`", "high[{server.go 1}]"})
}

func TestUnreadableRunsAreNotedAndLeftAlone(t *testing.T) {
	tr := newTrial(t, manyFiles(1)+`
-- ~/cache/run-newer.json --
{"version": 2, "reviews": "another shape"}
-- ~/cache/run-torn.json --
{"version": 1, "revi
-- ~/cache/other.json --
`)
	tr.options.Analysis.CacheDir = filepath.Join(tr.Home, "cache")
	result := tr.run()
	wantStatus(t, result, "complete", "")
	holds(t, notes(result), "run-newer.json is left out: it has format 2", "run-torn.json is left out: it is damaged", "!other.json")
	holds(t, dump(t, tr.options.Analysis.CacheDir), "another shape", "run-torn.json", "other.json")
}

func TestUnwritableCacheLosesNoResult(t *testing.T) {
	tr := newTrial(t, manyFiles(1)+"-- ~/a-file --\n")
	tr.options.Analysis.CacheDir = filepath.Join(tr.Home, "a-file", "cache")
	result := tr.run()
	wantStatus(t, result, "complete", "")
	holds(t, notes(result), "was not saved")
}

func TestCommitCannotForgeSavedRuns(t *testing.T) {
	tr := newTrial(t, manyFiles(1)+"-- link -> ../home --\n")
	tr.options.Analysis.CacheDir = filepath.Join(tr.Dir, "cache")
	tr.run()
	holds(t, notes(tr.run()), "!forge")
	tr.wantCalls()

	tr.Commit()
	for _, dir := range []string{"cache", "link", "link/below"} {
		tr.options.Analysis.CacheDir = filepath.Join(tr.Dir, dir)
		holds(t, notes(tr.run()), "a commit could forge them")
		tr.wantCalls("d00/CLAUDE.md")
	}
	if written, _ := os.ReadDir(tr.Home); len(written) > 0 {
		t.Errorf("wrote through the link: %v", written)
	}
}

func TestRunsBelongToTheRepositoryRatherThanItsPlace(t *testing.T) {
	for _, cacheDir := range []string{"", t.TempDir()} {
		tr := newTrial(t, manyFiles(1))
		tr.options.Analysis.CacheDir = cacheDir
		tr.Git("remote", "add", "origin", "https://example.com/harbour/tides")
		tr.run()

		tr.Git("remote", "set-url", "origin", "https://example.com/harbour/berths")
		if a := tr.savedOnly().Analysis; a != nil {
			t.Errorf("another repository at the same place sees %+v", a)
		}

		clone := testrepo.New(t, manyFiles(1))
		clone.Git("remote", "add", "origin", "git@example.com:harbour/tides.git")
		tr.options.Dir = clone.Dir
		tr.run()
		tr.wantCalls()
	}
}

func TestRunsThatWereKeptByPlaceStillOpen(t *testing.T) {
	tr := newTrial(t, "-- CLAUDE.md --\n# Notes\nThe port is 8080.\n")
	cache, _ := os.UserCacheDir()
	place := sha256.Sum256([]byte(tr.Dir))
	if err := os.CopyFS(filepath.Join(cache, "claudevet", "runs", fmt.Sprintf("repo-%.6x", place)), os.DirFS("testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	tr.wantFindings(tr.savedOnly(), "CLAUDE.md:2 stale project existing")
	tr.run()
	saved, err := check.OpenSavedRuns(t.Context(), tr.options)
	if err != nil || len(saved.Runs) != 2 {
		t.Fatalf("got %+v, %v", saved, err)
	}
	if err := saved.Delete(saved.Runs...); err != nil || tr.savedOnly().Analysis != nil {
		t.Errorf("a run is left: %v", err)
	}
}
