//go:build e2e

package view

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
	"github.com/claudevet/claudevet/internal/testresult"
	"github.com/claudevet/claudevet/report"
)

// writeMadeUpPages writes the pages of results that are built by hand, and returns their folder.
func writeMadeUpPages(t *testing.T) string {
	long := testresult.Many(2000)
	testresult.AddFile(long, check.File{Path: "long.md", Type: "import"}, strings.Repeat("A line of a very long file.\n", 99999)+"The last line.\n")
	one, two := testresult.Reviewed(), testresult.Reviewed()
	one.Origin, two.Origin = "https://example.com/one", "https://example.com/two"
	pages := t.TempDir()
	for name, r := range map[string]*check.Result{
		"reviewed": testresult.Reviewed(), "clean": testresult.Clean(), "empty": {Passed: true}, "long": long, "hostile": testresult.Saturated(testresult.Markup),
		"origin-one": one, "origin-two": two, "floored": floored(), "installed": withKit(),
	} {
		must(t, os.WriteFile(filepath.Join(pages, name+".html"), written(t, report.HTML, r), 0o644))
	}
	return pages
}

// floored is a change that wins back 30 of 200 lost points, and dismisses an old finding.
func floored() *check.Result {
	r := testresult.Many(40)
	for i := range r.Findings {
		r.Findings[i].Status = finding.Existing
	}
	r.Base.Score, r.Base.Penalty = r.Score, 200
	r.Dismissed = testresult.PullRequest().Dismissed
	r.Dismissed[0].Added = true
	r.AtRisk = []finding.LineAtRisk{{File: "CLAUDE.md", Line: 8, Text: "Change it only with a test.", Terms: []string{"test"}, ChangedFiles: []string{"src/auth.ts"}}}
	r.Trend = []check.TrendPoint{{Commit: testresult.Commit(1), Score: new(90), Penalty: 10}, {Commit: testresult.Commit(2), Score: r.Score, Penalty: 200}}
	return r
}

// withKit has three findings in an installed skill, of which two have one cause.
func withKit() *check.Result {
	r := testresult.PullRequest()
	for line := 2; line <= 4; line++ {
		f := testresult.At(r, ".claude/skills/release/SKILL.md", line, strconv.Itoa(line), finding.Finding{
			Rule: "stale-link", Kind: finding.Stale, Severity: finding.Low, Message: "the link leads nowhere", Installed: "listed in `skills-lock.json`",
		})
		if line == 4 {
			f.CountsAs = r.Findings[len(r.Findings)-1].Fingerprint
		}
		r.Findings = append(r.Findings, f)
	}
	return testresult.Rescore(r)
}

// writeCheckedPages puts the program and a stand-in for Claude Code into the folder of pages, and has it write those of the fixtures.
func writeCheckedPages(t *testing.T, pages string, repo *testrepo.Repo) {
	program := filepath.Join(pages, "claudevet")
	run(t, nil, "go", "build", "-o", program, "../../cmd/claudevet")
	standIn, err := os.ReadFile("testdata/claude")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(pages, "claude"), standIn, 0o755))
	projects, err := txtar.ParseFile("testdata/projects.txtar")
	must(t, err)
	for _, file := range projects.Files {
		repo.Write(strings.Replace(file.Name, "HOME", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(repo.Home, "-"), 1), string(file.Data))
	}
	repo.Write("~/.claude/CLAUDE.md", "- Always squash commits.\n- Never squash commits.\n")
	for name, args := range map[string]string{
		"lantern": "--base base", "user": "--base base --user", "folder": "--base base web", "projects": "memory review --all",
	} {
		page := filepath.Join(pages, name+".html")
		cmd := exec.CommandContext(t.Context(), program, append(strings.Fields(args), "--format", "html", "--output", page)...)
		cmd.Dir, cmd.Env = repo.Dir, append(os.Environ(), testrepo.Environment(repo.Home)...)
		// A failed gate and a project that cannot be checked both leave a page.
		said, _ := cmd.CombinedOutput()
		if _, err := os.Stat(page); err != nil {
			t.Fatalf("claudevet %s wrote no page: %s", args, said)
		}
	}
}
