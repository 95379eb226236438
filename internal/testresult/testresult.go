// Package testresult builds results by hand, for testing what writes them.
package testresult

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/textfile"
)

const instructions = `# Lantern

Sessions are checked in ` + "`src/auth.ts`" + `.
Run ` + "`npm run lint`" + ` before you commit.

@docs/style.md

Change ` + "`src/auth.ts`" + ` only with a test.
`

// Clean is a project of five files without a finding or a base.
func Clean() *check.Result {
	r := &check.Result{
		Version: 1, Passed: true, History: check.HistoryFull, Root: "/home/test/lantern",
		Gates: []check.Gate{}, Findings: []finding.Finding{}, Fixed: []finding.Finding{}, Dismissed: []finding.Dismissed{}, Skipped: []finding.Skipped{}, Notes: []finding.Note{},
	}
	AddFile(r, check.File{Path: ".claude/agent-memory/reviewer/MEMORY.md", Type: "memory-index", Loads: "on-demand", CutLine: 3},
		"- [Retries](retries.md)\n- [Clocks](clocks.md)\n- [Queues](queues.md)\n")
	AddFile(r, check.File{Path: ".claude/skills/release/SKILL.md", Type: "skill", Loads: "on-demand", Why: "when invoked", LaunchTokens: 9},
		"---\ndescription: Use when cutting a release.\n---\nTag the commit.\n")
	AddFile(r, check.File{Path: "CLAUDE.md", Type: "claude-md", Loads: "launch", LaunchTokens: 40}, instructions)
	AddFile(r, check.File{Path: "docs/style.md", Type: "import", Loads: "launch", LaunchTokens: 12, ImportChain: []string{"CLAUDE.md"}},
		"# Style\n\nWrite good code.\nIndent with tabs.\n")
	AddFile(r, check.File{Path: "web/CLAUDE.md", Type: "claude-md", Loads: "on-demand", Why: "a file in `web` is read", Folder: "web"},
		"# Web\n\nIndent with two spaces.\n")
	return Rescore(r)
}

// PullRequest is Clean after a change that broke two references and fixed one. Two findings are older, and one is dismissed.
func PullRequest() *check.Result {
	r := Clean()
	for _, line := range []int{3, 8} {
		f := At(r, "CLAUDE.md", line, "src/auth.ts", finding.Finding{
			Rule: "stale-path", Kind: finding.Stale, Severity: finding.Med, Status: finding.New, MovedTo: "src/auth/index.ts", SureFix: true,
			Message: "`src/auth.ts` was moved to `src/auth/index.ts` by this change", Suggestion: "write `src/auth/index.ts`",
		})
		f.Edits = []finding.Edit{{Op: finding.Replace, File: f.File, Line: line, Column: f.Column, Old: f.Ref, New: f.MovedTo}}
		r.Findings = append(r.Findings, f)
	}
	r.Findings = append(r.Findings,
		At(r, "CLAUDE.md", 4, "npm run lint", finding.Finding{
			Rule: "stale-command", Kind: finding.Stale, Severity: finding.High, Status: finding.New,
			Message: "this change removed the script `lint` from `package.json`", Suggestion: "name a script that exists",
		}),
		At(r, ".claude/agent-memory/reviewer/MEMORY.md", 3, "", finding.Finding{
			Rule: "memory-cut", Kind: finding.Loading, Severity: finding.Med, Message: "the index is cut here", Suggestion: "shorten the index",
		}),
		At(r, "docs/style.md", 3, "good code", finding.Finding{
			Rule: "vague-rule", Kind: finding.Quality, Severity: finding.Low, Message: "`good code` gives Claude nothing to check", Suggestion: "say what to do",
		}))
	gone := finding.Finding{Rule: "stale-link", Kind: finding.Stale, Severity: finding.Med, Message: "the link to `docs/old.md` leads nowhere"}
	r.Fixed = append(r.Fixed, At(r, "web/CLAUDE.md", 2, "", gone))
	r.Dismissed = append(r.Dismissed, finding.Dismissed{Finding: At(r, "docs/style.md", 2, "", gone), Reason: "written by the build"})
	r.Skipped = append(r.Skipped, finding.Skipped{File: "vendor/x/CLAUDE.md", Reason: "vendored"})
	r.Base = &check.Base{Commit: Commit(0), Score: new(93), LaunchTokens: r.LaunchTokens - 20}
	r.Passed, r.Gates = false, []check.Gate{{Name: "max-drop", Detail: "new high and med findings cost 13 points, and a change may lose none"}}
	for i, score := range []int{100, 97, 97, 86, 93, 83} {
		r.Trend = append(r.Trend, check.TrendPoint{Commit: Commit(i), Date: day(i * 30), Score: &score, Files: 5, LaunchTokens: 30 + i*6})
	}
	return Rescore(r)
}

// Reviewed is PullRequest with a partial review by Claude, and three saved runs.
func Reviewed() *check.Result {
	r := PullRequest()
	opinion := func(file string, line int, quote string, kind finding.Kind, title string) finding.Finding {
		return At(r, file, line, quote, finding.Finding{
			Rule: "claude-" + string(kind), Kind: kind, Severity: finding.Med, Source: finding.FromClaude, Quote: quote,
			Title: title, Message: "Claude cannot follow both.", Suggestion: "Keep one of them.", Related: []finding.Place{{File: "docs/style.md", Line: 4}},
		})
	}
	newest := opinion("web/CLAUDE.md", 3, "Indent with two spaces.", finding.Contradiction, "Tabs and spaces are both required")
	older := opinion("CLAUDE.md", 4, "before you commit", finding.Duplicate, "The lint step is stated twice")
	older.Excerpt, older.Severity = "A line that has since been rewritten.", finding.Low
	files := []check.AnalysedFile{
		{Path: "web/CLAUDE.md", Status: "cached", Changed: true, Summary: "One rule, which a formatter could enforce.", Unchecked: []string{"the editor's settings"}},
		{Path: "CLAUDE.md", Status: "failed", Error: "the budget ran out"},
	}
	r.Findings = append(r.Findings, newest)
	r.Analysis = &check.Analysis{
		Status: "partial", Error: "1 of 2 reviews failed", Summary: "The files disagree on indentation.", Model: "sonnet", Scope: "2 changed files",
		CostUSD: 0.42, DurationMS: 73000, Files: files,
		Runs: []check.SavedRun{
			{Started: day(150), Status: "partial", Error: "1 of 2 reviews failed", Model: "sonnet", Files: files, Findings: []finding.Finding{newest}},
			{Started: day(140), Status: "failed", Error: "the API answered 529", Model: "sonnet"},
			{Started: day(130), Status: "complete", Summary: "One step is repeated.", Model: "opus", CostUSD: 1.5, Findings: []finding.Finding{newest, older}},
		},
	}
	return r
}

// Many is a change that brought so many findings, ten to a file.
func Many(findings int) *check.Result {
	r := Clean()
	for i := range findings {
		folder := fmt.Sprintf("packages/p%03d", i/10)
		file, line := folder+"/CLAUDE.md", i%10+1
		if line == 1 {
			var text strings.Builder
			for n := range 10 {
				fmt.Fprintf(&text, "The handler lives in `src/handler%d.ts`.\n", i+n)
			}
			AddFile(r, check.File{Path: file, Type: "claude-md", Loads: "on-demand", Folder: folder}, text.String())
		}
		ref, moved := fmt.Sprintf("src/handler%d.ts", i), fmt.Sprintf("lib/handler%d.ts", i)
		f := At(r, file, line, ref, finding.Finding{
			Rule: "stale-path", Kind: finding.Stale, Severity: []finding.Severity{finding.Med, finding.Med, finding.Low, finding.High}[i%4], Status: finding.New,
			Message: "`" + ref + "` was moved to `" + moved + "` by this change", Suggestion: "write `" + moved + "`", MovedTo: moved, SureFix: true,
		})
		f.Edits = []finding.Edit{{Op: finding.Replace, File: file, Line: line, Column: f.Column, Old: ref, New: moved}}
		r.Findings = append(r.Findings, f)
	}
	_, drop := check.Score(r.Findings)
	r.Base = &check.Base{Commit: Commit(0), Score: new(100), LaunchTokens: r.LaunchTokens}
	r.Passed, r.Gates = drop == 0, []check.Gate{{Name: "max-drop", Passed: drop == 0, Detail: fmt.Sprintf("new findings cost %d points; the limit is 0", drop)}}
	return Rescore(r)
}

// AddFile adds a file with its text.
func AddFile(r *check.Result, file check.File, text string) {
	file.Raw, file.Lines, file.Tokens = []byte(text), textfile.New(text).LineCount(), textfile.Tokens(text)
	r.Files, r.LaunchTokens = append(r.Files, file), r.LaunchTokens+file.LaunchTokens
}

// At completes a finding about the place where a line holds ref; an empty one stands for the whole line.
func At(r *check.Result, file string, line int, ref string, f finding.Finding) finding.Finding {
	f.File, f.Line, f.Ref, f.Subject, f.Scope = file, line, ref, ref, finding.ScopeProject
	f.Source, f.Status = cmp.Or(f.Source, finding.FromRule), cmp.Or(f.Status, finding.Existing)
	f.Fingerprint = fmt.Sprintf("%.6x", sha256.Sum256([]byte(f.Rule+file+ref)))
	if i := slices.IndexFunc(r.Files, func(held check.File) bool { return held.Path == file }); i >= 0 {
		f.Excerpt = textfile.Decode(r.Files[i].Raw).Line(line)
	}
	if at := strings.Index(f.Excerpt, ref); ref != "" && at >= 0 {
		f.Column, f.EndColumn = at+1, at+1+len(ref)
	}
	return f
}

// Rescore sets the score from the findings.
func Rescore(r *check.Result) *check.Result {
	score, penalty := check.Score(r.Findings)
	r.Score, r.Penalty = &score, penalty
	return r
}

// Commit makes up a commit's id.
func Commit(n int) string { return fmt.Sprintf("%.20x", sha256.Sum256([]byte{byte(n)})) }

func day(n int) time.Time { return time.Date(2026, 3, 2+n, 9, 30, 0, 0, time.UTC) }
