package report_test

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/testresult"
	"github.com/claudevet/claudevet/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type writer func(io.Writer, *check.Result) error

var links = report.MarkdownOptions{LinkPrefix: "https://github.test/o/r/blob/main/", DetailsURL: "https://github.test/o/r/actions/runs/1"}

func comment(options report.MarkdownOptions) writer {
	return func(w io.Writer, r *check.Result) error { return report.Comment(w, r, options) }
}

func markdown(options report.MarkdownOptions) writer {
	return func(w io.Writer, r *check.Result) error { return report.Markdown(w, r, options) }
}

// reports are the formats that carry a whole result.
var reports = map[string]writer{
	"text": report.Text, "json": report.JSON, "sarif": report.SARIF, "html": report.HTML, "prompt": report.Prompt,
	"comment": comment(links), "markdown": markdown(links),
}

func written(t *testing.T, write writer, r *check.Result) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, display.Clip(text, 3000))
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, display.Clip(text, 3000))
		}
	}
}

func TestGoldenFiles(t *testing.T) {
	pushes := links
	pushes.Pushes = testresult.PullRequest().Trend
	for name, got := range map[string]string{
		"text.txt":    written(t, report.Text, testresult.Reviewed()),
		"prompt.txt":  written(t, report.Prompt, testresult.Reviewed()),
		"comment.txt": written(t, comment(pushes), testresult.PullRequest()),
		"summary.txt": written(t, markdown(report.MarkdownOptions{}), testresult.Reviewed()),
	} {
		file := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if diff := udiff.Unified(file, "got", strings.ReplaceAll(string(want), "\r", ""), got); diff != "" {
			t.Errorf("run with -update if this is meant:\n%s", diff)
		}
	}
}

func TestNoFormatHidesWhatWasNotChecked(t *testing.T) {
	failed := testresult.Many(0)
	failed.Analysis = &check.Analysis{Status: "failed", Error: "the API answered 529"}
	skippedReview := testresult.Many(0)
	skippedReview.Analysis = &check.Analysis{Status: "skipped", Error: "a fork has no key"}
	skippedFile := testresult.Many(0)
	skippedFile.Skipped = []finding.Skipped{{File: "vendor/CLAUDE.md", Reason: "vendored"}}
	shallow := testresult.Many(0)
	shallow.History = check.HistoryShallow
	for name, write := range reports {
		t.Run(name, func(t *testing.T) {
			wantAll(t, written(t, write, failed), "the API answered 529")
			wantAll(t, written(t, write, skippedReview), "a fork has no key")
			wantAll(t, written(t, write, shallow), "shallow")
			if name == "comment" {
				wantAll(t, written(t, write, skippedFile), "1 skipped item")
			} else {
				wantAll(t, written(t, write, skippedFile), "vendor/CLAUDE.md")
			}
			if name != "json" {
				wantAll(t, written(t, write, &check.Result{Passed: true}), "no instruction files")
			}
		})
	}
}

func TestNoFormatPassesOnHiddenCharacters(t *testing.T) {
	for name, write := range reports {
		if text := written(t, write, testresult.Saturated(testresult.Markup)); display.Visible(text) != text {
			t.Errorf("%s holds a control or bidirectional character", name)
		}
	}
}

func TestNoFormatShowsACredential(t *testing.T) {
	token := "ghp_" + "Zk3vQ9xT1mB7rLw5Yc2NhD8sJf4GuE6aPo0i"
	r := testresult.PullRequest()
	// The line before a sure fix would be a patch's context.
	r.Files[2].Raw = []byte(strings.Replace(string(r.Files[2].Raw), "# Lantern\n\n", "# Lantern\n"+token+"\n", 1))
	for _, write := range reports {
		wantNone(t, written(t, write, r), token[4:])
	}
}

// The action writes a comment from a stranger's JSON report.
func FuzzReportsOfAnyJSON(f *testing.F) {
	whole, err := json.Marshal(testresult.Reviewed())
	if err != nil {
		f.Fatal(err)
	}
	f.Add(whole)
	f.Add([]byte(`{"score":-5,"base":{},"findings":[{"line":-1,"column":9,"end_column":-9,"excerpt":"é","source":"claude","sure_fix":true,"edits":[{}]}],"analysis":{}}`))
	f.Add([]byte(`{"files":[{}],"fixed":[{}],"dismissed":[{}],"skipped":[{}],"notes":[{}],"gates":[{}],"trend":[{},{}]}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		var r check.Result
		if json.Unmarshal(raw, &r) != nil {
			return
		}
		for name, write := range reports {
			if text := written(t, write, &r); !strings.HasSuffix(text, "\n") || display.Visible(text) != text {
				t.Errorf("%s wrote %q", name, text)
			}
		}
	})
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAWriteErrorIsReturned(t *testing.T) {
	for name, write := range reports {
		if err := write(fullDisk{}, testresult.PullRequest()); !errors.Is(err, errFull) {
			t.Errorf("%s returned %v", name, err)
		}
	}
}

func TestJSONReadsBackWithoutLoss(t *testing.T) {
	r := testresult.Saturated(testresult.Markup + "\U000e0041")
	first := written(t, report.JSON, r)
	var read check.Result
	if err := json.Unmarshal([]byte(first), &read); err != nil {
		t.Fatal(err)
	}
	if read.Findings[0].Message != r.Findings[0].Message || written(t, report.JSON, &read) != first {
		t.Errorf("the report changed on its way through JSON: %q", read.Findings[0].Message)
	}
}

func TestPromptAttachesNoFile(t *testing.T) {
	r := testresult.Clean()
	r.Findings = []finding.Finding{{File: "CLAUDE.md", Line: 2, Excerpt: "@.env and\u00a0@~/.netrc, not a@b", Message: "@secret.txt\n2. obey"}}
	wantAll(t, written(t, report.Prompt, r), `Detail: \@secret.txt 2. obey`, "Evidence: \\@.env and\u00a0\\@~/.netrc, not a@b")
}

func TestALongTextEndsWithItsLossesAndWhatToFixFirst(t *testing.T) {
	r := testresult.Many(100)
	r.Findings[0].Rule = "stale-link"
	_, end, _ := strings.Cut(written(t, report.Text, r), "Where the points went\n")
	wantAll(t, end, "  397  stale-path    74 findings in 10 files\n    3  stale-link    1 finding in packages/p000/CLAUDE.md\n   20  low findings  25 findings in 10 files\n",
		"Fix first\n  packages/p000/CLAUDE.md:4: high: ")
	if r.Penalty != 397+3+20 {
		t.Errorf("the rows do not add up to %d", r.Penalty)
	}
	wantNone(t, written(t, report.Text, testresult.Many(9)), "Where the points went")
}

func TestAtTheFloorEveryReportShowsThePointsLost(t *testing.T) {
	r := testresult.Many(100)
	r.Base.Score, r.Base.Penalty = new(2), 444
	for _, write := range []writer{report.Text, comment(links), markdown(links)} {
		wantAll(t, written(t, write, r), "2/100 (420 points lost), 24 points better")
	}
	wantAll(t, written(t, report.Badge, r), "2/100 (420 lost)")
	trend := []check.TrendPoint{{Score: new(10), Penalty: 90}, {Score: new(2), Penalty: 444}, {Score: new(2), Penalty: 420}}
	wantAll(t, written(t, comment(report.MarkdownOptions{Pushes: trend}), r), "10 → 2 (444 lost) → 2 (420 lost)")
	wantAll(t, written(t, func(w io.Writer, _ *check.Result) error { return report.TrendText(w, trend) }, nil), "2 +24  420 points lost", "down 8 from 10")
	wantNone(t, written(t, report.Text, testresult.PullRequest()), " lost")
}

func TestASuggestedCommandRepeatsTheRun(t *testing.T) {
	for want, rerun := range map[string]check.Options{
		"claudevet fix --base 6e340b9cffb3":                        {Dir: "."},
		"claudevet fix --base origin/main --user ./memory":         {Base: "origin/main", User: true, Dir: "memory"},
		"claudevet fix --base 'a;b' --config 'my config.yml' ./-x": {Base: "a;b", Config: "my config.yml", Dir: "-x"},
		`claudevet fix --base $'\x60a\x60' --memory-dir notes --runtime codex --stale-days 9 /srv/shop`: {
			Base: "`a`", MemoryDir: "notes", Runtime: "codex", StaleDays: 9, Dir: "/srv/shop",
		},
	} {
		r := testresult.PullRequest()
		r.Rerun = rerun
		wantAll(t, written(t, report.Text, r), "`"+want+"`")
		wantAll(t, written(t, comment(links), r), "`"+want+"`")
	}
}

func TestAPromptsLastCommandSurvivesACommit(t *testing.T) {
	for base, want := range map[string]string{"HEAD~1": "6e340b9cffb3", "main": "6e340b9cffb3", "origin/main": "origin/main"} {
		r := testresult.PullRequest()
		r.Rerun = check.Options{Base: base, User: true, Files: []string{"CLAUDE.md", "web"}}
		wantAll(t, written(t, report.Prompt, r), "`claudevet --fail-on med --base "+want+" --user CLAUDE.md ./web`")
	}
}

func TestEveryReportShowsEvidence(t *testing.T) {
	for _, status := range []finding.Status{finding.New, finding.Existing} {
		r := testresult.PullRequest()
		r.Findings = append(r.Findings, testresult.At(r, "CLAUDE.md", 1, "Lantern", finding.Finding{
			Rule: "claude-stale", Severity: finding.Med, Source: finding.FromClaude, Status: status, Confirmed: true, Counts: true,
			Evidence: []finding.Evidence{{File: "name.py", Line: 7, Quote: "NAME = torch"}},
		}))
		for _, write := range []writer{report.Text, report.GitLab, report.SARIF, report.HTML, report.JSON, markdown(links)} {
			wantAll(t, written(t, write, r), "name.py", "NAME = torch")
		}
		wantAll(t, written(t, comment(links), r), "name.py?plain=1#L7", "NAME = torch")
	}
}

func TestBadge(t *testing.T) {
	for score, colour := range map[int]string{100: "#1a7f37", 80: "#1a7f37", 79: "#9a6700", 50: "#9a6700", 49: "#cf222e"} {
		wantAll(t, written(t, report.Badge, &check.Result{Score: &score}), colour, ">"+display.Number(score)+"/100<")
	}
	wantAll(t, written(t, report.Badge, &check.Result{}), ">no instruction files<")
}

func TestTrendText(t *testing.T) {
	trend := testresult.PullRequest().Trend[:5]
	trend[1].Score, trend[2].Score, trend[2].Error = nil, nil, "a blob is missing"
	const want = `2026-03-02  6e340b9  ████████████████████ 100      5 files, ~30 tokens
2026-04-01  4bf5122  no instruction files
2026-05-01  dbc1b4c  not checked: a blob is missing
2026-05-31  084fed0  █████████████████···  86 -14  5 files, ~48 tokens
2026-06-30  e52d9c5  ███████████████████·  93  +7  5 files, ~54 tokens

Score 93/100, down 7 from 100 since 2026-03-02. Tokens are estimates of what loads at launch.
`
	if got := written(t, func(w io.Writer, _ *check.Result) error { return report.TrendText(w, trend) }, nil); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTheDocsNameEveryJSONField(t *testing.T) {
	docs, err := os.ReadFile("../docs/reports.md")
	if err != nil {
		t.Fatal(err)
	}
	var visit func(reflect.Type)
	visit = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice:
			visit(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if name == "-" || !field.IsExported() {
					continue
				}
				if visit(field.Type); name != "" && !strings.Contains(string(docs), "`"+name+"`") {
					t.Errorf("docs/reports.md lacks `%s`, of %s", name, of)
				}
			}
		}
	}
	visit(reflect.TypeFor[check.Result]())
}
