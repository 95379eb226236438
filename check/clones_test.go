package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// movedOnce names its file so barely that only history or a base can convict it.
const movedOnce = `
-- base/CLAUDE.md --
Money is added up in ` + "`ledger.go`" + `.
-- base/pkg/ledger.go --
package money
-- pkg/ledger.go (deleted) --
-- pkg/money.go --
package money
-- CLAUDE.md --
Money is added up in ` + "`ledger.go`" + `.
Prices are whole cents.
`

func cloneOf(t *testing.T, repo *testrepo.Repo, flags ...string) string {
	t.Helper()
	repo.UseHome()
	dir := filepath.Join(t.TempDir(), "clone")
	repo.Git("config", "uploadpack.allowFilter", "true")
	repo.Git(append(append([]string{"clone", "-q"}, flags...), "file://"+repo.Dir, dir)...)
	return dir
}

func wantFindings(t *testing.T, result *check.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		got = append(got, describe(f))
	}
	for i := range max(len(got), len(want)) {
		if len(got) != len(want) || !strings.Contains(got[i], want[i]) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestBloblessCloneWorksFromTreesAlone(t *testing.T) {
	repo := testrepo.New(t, movedOnce)
	dir := cloneOf(t, repo, "--filter=blob:none")
	objects := func() string { return repo.Git("-C", dir, "count-objects", "-v") }
	before := objects()
	if !strings.Contains(repo.Git("-C", dir, "rev-list", "--objects", "--missing=print", "HEAD"), "\n?") {
		t.Fatal("the clone lacks no blob")
	}
	wantFindings(t, mustRun(t, check.Options{Dir: dir}), "was moved to `pkg/money.go`")
	if _, err := check.Run(t.Context(), check.Options{Dir: dir, Base: "base"}); err == nil {
		t.Error("a base whose files are missing gives no error")
	}
	if objects() != before {
		t.Error("objects were fetched")
	}
}

func TestPartialCloneGivesTheFullVerdictOrSaysWhatToRun(t *testing.T) {
	repo := testrepo.New(t, "-- base/CLAUDE.md --\nRun `npm run build`.\n-- base/package.json --\n{\"scripts\": {\"build\": \"tsc\"}}\n"+
		"-- package.json --\n{\"scripts\": {\"compile\": \"tsc\"}}\n")
	for _, filter := range []string{"blob:none", "blob:limit=8", "tree:0"} {
		t.Run(filter, func(t *testing.T) {
			options := check.Options{Dir: cloneOf(t, repo, "--filter="+filter), Base: "base"}
			_, err := check.Run(t.Context(), options)
			if err == nil {
				t.Fatal("no error")
			}
			_, advice, _ := strings.Cut(err.Error(), "run `git ")
			advice, _, _ = strings.Cut(advice, "`")
			repo.Git(append([]string{"-C", options.Dir}, strings.Fields(advice)...)...)
			wantFindings(t, mustRun(t, options), "stale-command new high")
		})
	}
}

func TestACopyThatLacksALargeFileForGoodIsStillJudged(t *testing.T) {
	repo := testrepo.New(t, "-- base/CLAUDE.md --\nRun `npm run build`.\n-- base/package.json --\n{\"scripts\": {\"build\": \"tsc\"}}\n"+
		"-- base/model.bin --\n"+strings.Repeat("weights ", 500)+"\n-- model.bin --\n-- package.json --\n{\"scripts\": {\"compile\": \"tsc\"}}\n")
	dir := cloneOf(t, repo, "--filter=blob:limit=1k")
	repo.Git("-C", dir, "config", "--remove-section", "remote.origin")
	wantFindings(t, mustRun(t, check.Options{Dir: dir, Base: "base"}), "stale-command new high")
}

func TestTreelessCloneSaysThatHistoryIsMissing(t *testing.T) {
	result := mustRun(t, check.Options{Dir: cloneOf(t, testrepo.New(t, movedOnce), "--filter=tree:0")})
	if wantFindings(t, result); len(result.Skipped) != 1 || !strings.Contains(result.Skipped[0].Reason, "history could not be read") {
		t.Errorf("skipped: %+v", result.Skipped)
	}
}

func TestShallowCloneSaysSo(t *testing.T) {
	result := mustRun(t, check.Options{Dir: cloneOf(t, testrepo.New(t, movedOnce), "--depth=1")})
	if wantFindings(t, result); result.History != check.HistoryShallow {
		t.Errorf("history is %q", result.History)
	}
}

func TestOtherShapesOfCheckoutAgree(t *testing.T) {
	repo := testrepo.New(t, movedOnce)
	linked := filepath.Join(t.TempDir(), "linked")
	repo.Git("worktree", "add", "-q", linked)
	for name, options := range map[string]check.Options{
		"sparse": {Dir: cloneOf(t, repo, "--sparse")},
		"linked": {Dir: linked},
		"bare":   {Dir: cloneOf(t, repo, "--bare"), Head: "HEAD"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFindings(t, mustRun(t, options), "existing med: `ledger.go` (`pkg/ledger.go`) was moved")
			options.Base = "base"
			wantFindings(t, mustRun(t, options), "new med: `ledger.go` (`pkg/ledger.go`) was moved")
		})
	}
}

const firmlyStale = "-- CLAUDE.md --\nRead `src/libs/ui/button.ts` and `src/libs/core.ts`.\n-- src/libs/index.ts --\n"

func TestSubmoduleContentsAreUnchecked(t *testing.T) {
	repo := testrepo.New(t, firmlyStale)
	repo.UseHome()
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",src/libs/ui")
	repo.Git("commit", "-q", "-m", "submodule")
	if err := os.Mkdir(filepath.Join(repo.Dir, "src/libs/ui"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, head := range []string{"", "HEAD"} {
		wantFindings(t, mustRun(t, check.Options{Dir: repo.Dir, Head: head}), "`src/libs/core.ts` does not exist")
	}
}

func TestWithoutCommitsOrGit(t *testing.T) {
	repo := testrepo.New(t, firmlyStale)
	repo.UseHome()
	verify := func(history check.History) {
		t.Helper()
		result := mustRun(t, check.Options{Dir: repo.Dir})
		if wantFindings(t, result, "src/libs/ui/button.ts", "src/libs/core.ts"); result.History != history || len(result.Skipped) > 0 {
			t.Errorf("history is %q, skipped %+v", result.History, result.Skipped)
		}
	}
	repo.Git("checkout", "-q", "--orphan", "fresh")
	verify(check.HistoryFull)
	repo.Write(".git (deleted)", "")
	verify(check.HistoryNone)
	t.Setenv("PATH", t.TempDir())
	verify(check.HistoryNone)
}

func TestSubfolderSelectsFilesButNotReferences(t *testing.T) {
	repo := testrepo.New(t, firmlyStale+"-- web/CLAUDE.md --\nRead `src/libs/index.ts` and `src/libs/theme.ts`.\n")
	repo.UseHome()
	wantFindings(t, mustRun(t, check.Options{Dir: filepath.Join(repo.Dir, "web")}), "web/CLAUDE.md:1 stale-path existing low: `src/libs/theme.ts`")
}

func TestSymbolOutsideASparseCheckoutStillExists(t *testing.T) {
	repo := testrepo.New(t, "-- base/CLAUDE.md --\nRound with `roundCents()`.\n-- base/money.ts --\nfunction roundCents() {}\n"+
		"-- money.ts --\n-- far/away.ts --\nfunction roundCents() {}\n")
	wantFindings(t, mustRun(t, check.Options{Dir: cloneOf(t, repo, "--sparse"), Base: "base"}))
}

func TestBareCarriageReturnsAreNamed(t *testing.T) {
	repo := testrepo.New(t, "-- CLAUDE.md --\n# Lantern\r\rPrices are whole cents.\n")
	repo.UseHome()
	if skipped := mustRun(t, check.Options{Dir: repo.Dir}).Skipped; len(skipped) != 1 || !strings.Contains(skipped[0].Reason, "bare carriage return") {
		t.Errorf("skipped: %+v", skipped)
	}
}
