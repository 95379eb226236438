package report_test

import (
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
	"github.com/claudevet/claudevet/internal/testresult"
	"github.com/claudevet/claudevet/report"
)

func rendered(t *testing.T, text string) string {
	t.Helper()
	var out strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe())).Convert([]byte(text), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRepositoryTextAddsNoMarkup(t *testing.T) {
	code, tag := regexp.MustCompile(`<code[^>]*>[^<]*</code>`), regexp.MustCompile(`<[^>]*>`)
	ours := regexp.MustCompile(`^</?(h3|h4|p|ul|li|br|i|sub|strong|details|summary|blockquote|pre|a|a href="https://github\.(test|com/claudevet)/[^"]*")>$`)
	for _, write := range []writer{comment(links), markdown(links)} {
		page := code.ReplaceAllString(rendered(t, written(t, write, testresult.Saturated(testresult.Markup))), "")
		plain := rendered(t, written(t, write, testresult.Saturated("x")))
		for _, found := range tag.FindAllString(page, -1) {
			if !ours.MatchString(found) {
				t.Errorf("%s got through", found)
			}
		}
		for _, block := range []string{"<details>", "</details>", "<h", "<li>", "<strong>"} {
			if got, want := strings.Count(page, block), strings.Count(plain, block); got != want {
				t.Errorf("%s appears %d times, and %d times with harmless text", block, got, want)
			}
		}
		wantNone(t, tag.ReplaceAllString(page, ""), "@", "#12", "$", ":tada:", "example.com")
	}
}

func TestUnchangedIsOneLine(t *testing.T) {
	r := testresult.PullRequest()
	r.Findings = slices.DeleteFunc(r.Findings, func(f finding.Finding) bool { return f.Status == finding.New })
	r.Fixed, r.Base.Score, r.Base.LaunchTokens = nil, testresult.Rescore(r).Score, r.LaunchTokens
	r.Gates = []check.Gate{{Name: "min-score", Detail: "the score is 96; the minimum is 99"}}
	const want = "❌ **claudevet:** 96/100, unchanged · nothing new in Claude's instructions · check failed · the score is 96; the minimum is 99 (the setting `min-score`) · " +
		"Older problems keep the score below the minimum; repair some, or set the action's input `ratchet: true`, which passes a change that adds no high or med finding. · " +
		"2 older findings · 1 dismissed finding · 1 skipped item · no references to verify · [details](https://github.test/o/r/actions/runs/1)\n"
	if got := written(t, comment(links), r); got != want {
		t.Errorf("got %s", got)
	}
}

func TestTheCommentOpensWithWhatThePullRequestDid(t *testing.T) {
	for want, change := range map[string]func(*check.Result){
		"makes 2 of Claude's instructions untrue.**":                          func(*check.Result) {},
		"makes 1 of Claude's instructions untrue and adds 1 other problem.**": func(r *check.Result) { r.Findings[2].Kind = finding.Loading },
		"repairs 1 problem in Claude's instructions and adds none.**":         func(r *check.Result) { r.Findings = r.Findings[3:] },
		"though the check passes. The patch below fixes 1 of them.":           func(r *check.Result) { r.Passed, r.Gates = true, nil },
	} {
		r := testresult.PullRequest()
		r.Notes = []finding.Note{{Message: "applies after the merge", New: true}}
		change(r)
		blocks := strings.Split(written(t, comment(links), r), "\n\n")
		wantAll(t, blocks[1], "**This pull request ", want)
		wantAll(t, blocks[2], "applies after the merge")
	}
}

func TestThePatchAndThePromptCoverOnlyNewFindings(t *testing.T) {
	r := testresult.Many(12)
	for i := 4; i < len(r.Findings); i++ {
		r.Findings[i].Status = finding.Existing
	}
	for _, write := range []writer{comment(links), markdown(links)} {
		text := written(t, write, r)
		wantAll(t, text, "Patch that fixes 4 findings", "\n4. ")
		wantNone(t, text, "+The handler lives in `lib/handler4.ts`", "\n5. ")
	}
	wantAll(t, written(t, report.Prompt, r), "8 findings from before this change left out")
	wantNone(t, written(t, comment(links), r), "🟩")
	wantAll(t, written(t, markdown(links), r), "🟩")
}

func TestEachKindOfNewsIsAChange(t *testing.T) {
	if !report.Unchanged(testresult.Many(0)) {
		t.Fatal("a change that does nothing is news")
	}
	one := testresult.Many(1).Findings
	for said, change := range map[string]func(*check.Result){
		"1 new finding":            func(r *check.Result) { r.Findings = one },
		"1 fixed":                  func(r *check.Result) { r.Fixed = one },
		"this change adds 7":       func(r *check.Result) { r.LaunchTokens += 7 },
		"this change saves 7":      func(r *check.Result) { r.LaunchTokens -= 7 },
		"dismissed by this change": func(r *check.Result) { r.Dismissed = []finding.Dismissed{{Finding: one[0], Added: true}} },
		"**Note:** new policy":     func(r *check.Result) { r.Notes = []finding.Note{{Message: "new policy", New: true}} },
		"review failed":            func(r *check.Result) { r.Analysis = &check.Analysis{Status: "failed"} },
		"no instruction files":     func(r *check.Result) { r.Score, r.Files = nil, nil },
	} {
		r := testresult.Many(0)
		if change(r); report.Unchanged(r) {
			t.Errorf("%s: taken for no change", said)
		}
		wantAll(t, written(t, comment(links), r), said)
	}
}

func TestACommentKeepsToItsSize(t *testing.T) {
	huge := testresult.Saturated(strings.Repeat("<é`", 2000))
	for _, r := range []*check.Result{testresult.Many(300), testresult.Many(3000), huge} {
		for _, size := range []int{65536, 30000} {
			options := links
			options.MaxBytes = size
			text := written(t, comment(options), r)
			if page := rendered(t, text); len(text) > size || strings.Count(page, "<details>") != strings.Count(page, "</details>") {
				t.Errorf("%d findings: %d bytes for a limit of %d, or a fold is left open", len(r.Findings), len(text), size)
			}
			if wantAll(t, text, "check failed"); r != huge {
				wantAll(t, text, "left out for lack of room")
			}
		}
	}
	if err := report.Comment(io.Discard, testresult.PullRequest(), report.MarkdownOptions{MaxBytes: 20}); err == nil {
		t.Error("20 bytes were enough")
	}
}

func TestALongCommentShowsTheWorstFewAndThePatch(t *testing.T) {
	options := links
	options.MaxBytes = 65536
	text := written(t, comment(options), testresult.Many(300))
	inView, _, _ := strings.Cut(text, "<details>")
	if strings.Count(inView, "\n- ") != 5 || strings.Count(inView, "**high**") != 5 {
		t.Errorf("before the first fold:\n%s", inView)
	}
	wantAll(t, text, "300 new findings (75 high, 150 med, 75 low)", "295 more", "Patch that fixes 300 findings", "Fix prompt")
	wantAll(t, written(t, comment(options), testresult.Many(3000)), "can repair 3,000 findings; the patch is too large")
}

func TestASummaryHoldsEveryFinding(t *testing.T) {
	text := written(t, markdown(report.MarkdownOptions{LinkPrefix: links.LinkPrefix, MaxBytes: 1 << 20}), testresult.Many(1000))
	if rows := strings.Count(text, "<br>Fix: "); rows != 1000 {
		t.Errorf("%d rows", rows)
	}
	wantNone(t, text, "left out")
}

func TestACommentKeepsTenPushes(t *testing.T) {
	var options report.MarkdownOptions
	for score := range 12 {
		options.Pushes = append(options.Pushes, check.TrendPoint{Score: &score})
	}
	options.Pushes[5].Score = nil
	for _, r := range []*check.Result{testresult.Many(0), testresult.Many(1)} {
		wantAll(t, written(t, comment(options), r), "score by push: 2 → 3 → 4 → – → 6 → 7 → 8 → 9 → 10 → 11")
	}
}

func TestLinksLeadToTheLineAndStayInTheRepository(t *testing.T) {
	r := testresult.Clean()
	for _, file := range []string{"a b/(é)#1.md", "/home/test/.claude/CLAUDE.md", "../../other/x.md"} {
		r.Findings = append(r.Findings, finding.Finding{File: file, Line: 7, Severity: finding.Low})
	}
	text := written(t, markdown(links), r)
	wantAll(t, text, "(https://github.test/o/r/blob/main/a%20b/%28%C3%A9%29%231.md?plain=1#L7)")
	wantNone(t, text, "main//home", "main/..")
}

func TestGitAppliesThePatchAsRendered(t *testing.T) {
	files := map[string]string{
		"AGENTS.md":     "````md\n```\nSee old.ts\t<b>&amp;\n```\n````\n",
		"a b/CLAUDE.md": "\n\nSee old.ts without a last line end",
		"dos/CLAUDE.md": "# Windows\r\n\r\nSee old.ts\r\n",
	}
	repo, r := testrepo.New(t, ""), testresult.Many(0)
	for file, text := range files {
		repo.Write(file, text)
		testresult.AddFile(r, check.File{Path: file}, text)
		f := testresult.At(r, file, 3, "old.ts", finding.Finding{Rule: "stale-path", Severity: finding.Med, Status: finding.New, SureFix: true})
		f.Edits = []finding.Edit{{Op: finding.Replace, File: file, Line: 3, Column: f.Column, Old: "old.ts", New: "new.ts"}}
		r.Findings = append(r.Findings, f)
	}
	page := rendered(t, written(t, comment(links), r))
	// Carriage returns do not survive a code block, so that file is left to `claudevet fix`.
	wantAll(t, page, "Patch that fixes 2 findings")
	_, patch, _ := strings.Cut(page, `<code class="language-diff">`)
	patch, _, _ = strings.Cut(patch, "</code>")
	repo.Write("fix.patch", html.UnescapeString(patch))
	repo.Git("apply", "fix.patch")
	for file, want := range files {
		if !strings.Contains(want, "\r") {
			want = strings.Replace(want, "old.ts", "new.ts", 1)
		}
		if got, err := os.ReadFile(filepath.Join(repo.Dir, file)); err != nil || string(got) != want {
			t.Errorf("%s holds %q (%v)", file, got, err)
		}
	}
}
