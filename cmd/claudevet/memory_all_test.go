package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func memoryOf(dir string) string {
	return "~/.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(dir, "-") + "/memory/"
}

// laptop is a home with the memory of 40 projects. One is the repository, which is also the current folder, and three are gone.
func laptop(t *testing.T) *testrepo.Repo {
	repo := testrepo.New(t, "-- base/src/auth.ts --\nexport {};\n-- base/src/main.ts --\n-- src/auth.ts (deleted) --\n")
	repo.UseHome()
	t.Chdir(repo.Dir)
	repo.Write(memoryOf(repo.Dir)+"MEMORY.md", "- Sessions are checked in `src/auth.ts`.\n- [Gone](gone.md)\n")
	for i := range 39 {
		project := fmt.Sprintf("code/p%02d", i)
		if i >= 3 {
			repo.Write("~/"+project+"/README.md", "")
		}
		dir := memoryOf(filepath.Join(repo.Home, project))
		repo.Write(dir+"MEMORY.md", "- [Kept](kept.md)\r\n- [Leak](leak.md)\r\n\r\n## Notes\r\n\r\nIt is caf\xe9.")
		repo.Write(dir+"kept.md", fmt.Sprintf("Page table %d by id.\n", i))
		repo.Write(dir+"leak.md", "RESOLVED: it was the pool.\n")
		repo.Write(dir+"alone.md", "Join refunds through payments.\n")
	}
	return repo
}

func runCommand(t *testing.T, args ...string) (string, error) {
	var out bytes.Buffer
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func wantOutput(t *testing.T, pattern string, args ...string) string {
	t.Helper()
	out, err := runCommand(t, args...)
	if err != nil || !regexp.MustCompile("(?s)"+pattern).MatchString(out) {
		t.Fatalf("%v: %v; want %s in\n%s", args, err, pattern, out)
	}
	return out
}

func TestALaptopIsReviewedPrunedAndRestored(t *testing.T) {
	repo := laptop(t)
	config := filepath.Join(repo.Home, ".claude")
	before := testrepo.Snapshot(config)
	wantOutput(t, `Project\n +96 +2 +1 .*repo\n +97 +3 +4 .*p00  \(its folder was not found\).* 98 +2 +4 .*~/code/p38\n`+
		`.*fix --all-projects. offers edits for 82 findings\nAverage memory score 97/100, 83 findings in 40 of 40 projects; 0 of 1 reference verified`, "memory", "review", "--all")

	var survey struct {
		Projects []struct{ Findings []struct{ Rule, File string } }
	}
	if err := json.Unmarshal([]byte(wantOutput(t, `"gone": true`, "memory", "review", "--all", "--format", "json")), &survey); err != nil {
		t.Fatal(err)
	}
	if first := survey.Projects[0].Findings[0]; len(survey.Projects) != 40 || first.Rule != "stale-path" || !filepath.IsAbs(first.File) {
		t.Errorf("%d projects, and the first finding is %+v", len(survey.Projects), first)
	}

	out := wantOutput(t, `Changed 37 files`, "fix", "--all-projects", "--yes")
	if strings.Contains(out, "  removed ") || regexp.MustCompile(`edited .*p0[012]/`).MatchString(out) {
		t.Errorf("memory was archived, or that of an absent project edited, without a question:\n%s", out)
	}
	named := []string{"fix", "--all-projects", "--yes"}
	for _, left := range regexp.MustCompile(`(?m)^  (\w{12}) .*(project-gone|p03/.*resolved)\)$`).FindAllStringSubmatch(out, -1) {
		named = append(named, "--finding", left[1])
	}
	wantOutput(t, `Changed 14 files`, named...)
	wantOutput(t, `36 findings in 36 of 37 projects`, "memory", "review", "--all")
	wantOutput(t, "`claudevet memory review --all` shows what to do", "fix", "--all-projects", "--yes")
	wantOutput(t, `Restored 14 files`, "undo")
	wantOutput(t, `Restored 37 files`, "undo")
	if after := testrepo.Snapshot(config); after != before {
		t.Errorf("after undo the memory is\n%s\nand it was\n%s", after, before)
	}
}

func TestOneBadProjectIsNamedAndTheRestGoOn(t *testing.T) {
	repo, _ := rememberingRepo(t)
	t.Chdir(repo.Dir)
	repo.Write("~/.claude/projects/-loop/memory -> memory", "")
	for want, args := range map[string][]string{
		`-loop  not checked: .*symbolic links.*in 2 of 2 projects; 1 more could not be checked`: {"memory", "review", "--all"},
		`-loop  not checked`:    {"memory", "list"},
		`4 lines in 2 projects`: {"memory", "search", "deploy"},
		`"project": "-gone"`:    {"memory", "export"},
		`\+- \[alone\]`:         {"fix", "--all-projects", "--dry-run"},
	} {
		out, err := runCommand(t, args...)
		if err == nil || !strings.Contains(err.Error(), "the memory of -loop could not be checked") || !regexp.MustCompile("(?s)"+want).MatchString(out) {
			t.Errorf("%v: %v; want %s in\n%s", args, err, want, out)
		}
	}
}

func TestMemoryThatIsLinkedIntoItsRepositoryIsFixedThere(t *testing.T) {
	repo := testrepo.New(t, "-- notes/MEMORY.md --\n- [Gone](gone.md)\n- Page parcels by id.\n")
	repo.UseHome()
	repo.Write(strings.TrimSuffix(memoryOf(repo.Dir), "/")+" -> "+filepath.Join(repo.Dir, "notes"), "")
	// The project's old place shares the folder, which is therefore still in use.
	repo.Write("~/.claude/projects/-a-gone/memory -> "+filepath.Join(repo.Dir, "notes"), "")
	t.Chdir(repo.Home)
	wantOutput(t, `Changed 1 file.*Score 97 → 100`, "fix", "--all-projects", "--yes")
	if diff := repo.Git("diff", "--numstat"); diff != "0\t1\tnotes/MEMORY.md" {
		t.Errorf("the repository's changes are %q", diff)
	}
}

func TestMemoryIsJudgedOnlyAgainstTheFolderThatWroteIt(t *testing.T) {
	for name, c := range map[string]struct {
		folders, launched []string
		want              string
	}{
		"one match":                 {[]string{"shop-web"}, nil, "shop-web"},
		"two matches":               {[]string{"shop/web", "shop-web"}, nil, ""},
		"a transcript tells":        {[]string{"shop/web", "shop-web"}, []string{"shop-web"}, "shop-web"},
		"both wrote it":             {[]string{"shop/web", "shop-web"}, []string{"shop-web", "shop/web"}, ""},
		"only a look-alike is left": {[]string{"shop/web"}, []string{"shop-web"}, ""},
		"it was renamed":            {[]string{"shop_web"}, []string{"shop-web", "shop_web"}, "shop_web"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := testrepo.New(t, "")
			repo.UseHome()
			for _, folder := range c.folders {
				repo.Write("~/"+folder+"/README.md", "")
			}
			memory := memoryOf(filepath.Join(repo.Home, "shop-web"))
			repo.Write(memory+"MEMORY.md", "- Page parcels by id.\n")
			for i, folder := range c.launched {
				repo.Write(fmt.Sprintf("%s../%d.jsonl", memory, i), fmt.Sprintf("{\"type\":\"summary\"}\n{\"cwd\":%q}\n", filepath.Join(repo.Home, folder)))
			}
			stored, err := check.StoredMemories(t.Context(), check.Options{})
			if err != nil || len(stored) != 1 || stored[0].Gone || strings.TrimPrefix(stored[0].Path, repo.Home+string(filepath.Separator)) != c.want {
				t.Errorf("got %+v, %v; want the folder %q", stored, err, c.want)
			}
		})
	}
}

func TestSearchPutsPhrasesFirst(t *testing.T) {
	repo := testrepo.New(t, `
-- ~/.claude/projects/a/memory/apart.md --
Push early.
Push often.
Never use force.
-- ~/.claude/projects/a/memory/half.md --
Push only.
-- ~/.claude/projects/b/memory/phrase.md --
Push first.
Never FORCE  push.
`)
	repo.UseHome()
	wantOutput(t, `^b\n  phrase.md:2: [^\n]*\n\nFiles that hold all the words[^\n]*\na\n  apart.md:1: [^\n]*\n  apart.md:3: [^\n]*\n\n3 lines in 2 projects`,
		"memory", "search", "force", "push")
}

func TestAllProjectsRefusesWhatSelectsOne(t *testing.T) {
	repo, _ := rememberingRepo(t)
	for want, args := range map[string][]string{
		"takes no folder":      {"memory", "review", "--all", repo.Dir},
		"with --memory-dir":    {"memory", "review", "--all", "--memory-dir", repo.Dir},
		"with --user=false":    {"memory", "review", "--all", "--user=false"},
		"with --base":          {"fix", "--all-projects", "--base", "HEAD"},
		"the page needs --all": {"memory", "review", "--open"},
		"may be a memory file": {"memory", "review", repo.Dir, "--output", filepath.Join(repo.Home, "MEMORY.md")},
	} {
		if _, err := runCommand(t, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}
