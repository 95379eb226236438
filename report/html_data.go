package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// viewData is what the health view's scripts get; view/types.d.ts describes it to them. Its strings have been made
// visible, and its lists are never null.
type viewData struct {
	Name string `json:"name"`
	// Key tells this project's dismissals from another's in the browser's storage.
	Key    string `json:"key"`
	Source string `json:"source"`

	Score     *int         `json:"score"`
	BaseScore *int         `json:"baseScore"`
	HasBase   bool         `json:"hasBase"`
	Passed    bool         `json:"passed"`
	Verdict   string       `json:"verdict"`
	Gates     []check.Gate `json:"gates"`
	// Caption stands under the verdict, and says what the gates do not.
	Caption      string `json:"caption"`
	LaunchTokens int    `json:"launchTokens"`
	LaunchMove   string `json:"launchMove"`

	Groups    []string      `json:"groups"`
	Files     []viewFile    `json:"files"`
	Cards     []card        `json:"cards"`
	Fixed     []card        `json:"fixed"`
	Dismissed []card        `json:"dismissed"`
	Remarks   []string      `json:"remarks"`
	Trend     []viewPoint   `json:"trend"`
	Review    *viewReview   `json:"review"`
	Runs      []*viewReview `json:"runs"`
	// Rules holds the explanation of each rule that has a card.
	Rules         map[string]string `json:"rules"`
	PromptOpening string            `json:"promptOpening"`
	PromptClosing string            `json:"promptClosing"`
}

type viewFile struct {
	Path         string   `json:"path"`
	Type         string   `json:"type"`
	Group        int      `json:"group"`
	Folder       string   `json:"folder"`
	Loads        string   `json:"loads"`
	Why          string   `json:"why"`
	Lines        int      `json:"lines"`
	Tokens       int      `json:"tokens"`
	LaunchTokens int      `json:"launchTokens"`
	ImportChain  []string `json:"importChain"`
	CutLine      int      `json:"cutLine"`
	// Text is nil where the result does not hold the file, or the page must not.
	Text *string `json:"text"`
}

type viewPoint struct {
	Commit string `json:"commit"`
	Date   string `json:"date"`
	Score  *int   `json:"score"`
	Error  string `json:"error"`
}

// viewReview is Claude's review of this check, or a saved run with its cards.
type viewReview struct {
	Started time.Time      `json:"started,omitzero"`
	Status  string         `json:"status"`
	Outcome string         `json:"outcome"`
	Facts   string         `json:"facts"`
	Summary string         `json:"summary"`
	Gaps    []string       `json:"gaps"`
	Files   []reviewedFile `json:"files"`
	Cards   []card         `json:"cards"`
}

type reviewedFile struct {
	Path string `json:"path"`
	// Changed is set when the file was edited after its review.
	Changed   bool     `json:"changed"`
	Summary   string   `json:"summary"`
	Unchecked []string `json:"unchecked"`
}

func newViewData(r *check.Result) *viewData {
	const namedFiles = 20
	deck := newDeck(r)
	view := &viewData{
		Name: display.Line(path.Join(cmp.Or(r.Repository, filepath.Base(cmp.Or(r.Root, "repository"))), r.Dir)),
		Key:  fmt.Sprintf("%.8x", sha256.Sum256([]byte(cmp.Or(r.Repository, r.Root)))), Source: display.Line(whatWasRead(r)),
		Score: r.Score, Passed: r.Passed, Verdict: verdict(r), Caption: display.Line(caption(r)),
		Gates: mapped(r.Gates, func(g check.Gate) check.Gate {
			return check.Gate{Name: display.Line(g.Name), Passed: g.Passed, Detail: display.Line(g.Detail)}
		}),
		LaunchTokens: r.LaunchTokens, LaunchMove: launchMove(r),
		Groups: mapped(fileGroups, func(g fileGroup) string { return g.name }),
		Files:  mapped(r.Files, newViewFile),
		Cards:  deck.cards(r.Findings), Fixed: deck.cards(r.Fixed), Dismissed: mapped(r.Dismissed, deck.dismissedCard),
		Remarks: mapped(remarks(r, namedFiles), display.Line),
		Trend: mapped(r.Trend, func(p check.TrendPoint) viewPoint {
			return viewPoint{display.Line(shortCommit(p.Commit)), p.Date.Format(time.DateOnly), p.Score, display.Line(p.Error)}
		}),
		Runs: []*viewReview{}, Rules: map[string]string{}, PromptOpening: promptOpening, PromptClosing: promptClosing(scopeOf(r), faults(r.Findings)),
	}
	if r.Base != nil {
		view.HasBase, view.BaseScore = true, r.Base.Score
	}
	if a := r.Analysis; a != nil {
		view.Review = newViewReview(a)
		view.Runs = mapped(a.Runs, func(run check.SavedRun) *viewReview {
			review := newViewReview(&check.Analysis{
				Status: run.Status, Error: run.Error, Summary: run.Summary, Model: run.Model, Scope: run.Scope,
				CostUSD: run.CostUSD, DurationMS: run.DurationMS, Files: run.Files,
			})
			review.Started, review.Cards = run.Started, deck.cards(run.Findings)
			for i := range review.Cards {
				review.Cards[i].Points = 0
			}
			return review
		})
	}
	for _, rule := range check.Rules() {
		if deck.rules[rule.ID] {
			view.Rules[rule.ID] = strings.TrimSpace(rule.Summary + " " + firstParagraph(rule.Explanation))
		}
	}
	return view
}

func whatWasRead(r *check.Result) string {
	source := "work tree"
	if r.Head != "" {
		source = "commit `" + shortCommit(r.Head) + "`"
	}
	if r.Base != nil {
		source += ", compared with `" + shortCommit(r.Base.Commit) + "`"
	}
	return source
}

func caption(r *check.Result) string {
	switch {
	case r.Score == nil:
		return "There is no score: " + noFiles(r) + "."
	case len(r.Gates) == 0:
		return "No gate applies; " + gateAdvice + "."
	}
	return ""
}

func newViewFile(file check.File) viewFile {
	shown := viewFile{
		Path: display.Line(file.Path), Type: display.Line(file.Type), Group: groupOf(&file), Folder: display.Line(file.Folder),
		Loads: display.Line(file.Loads), Why: display.Line(file.Why), Lines: file.Lines, Tokens: file.Tokens, LaunchTokens: file.LaunchTokens,
		ImportChain: mapped(file.ImportChain, display.Line), CutLine: file.CutLine,
	}
	// Personal settings hold environment variables, and masking cannot know every secret among them.
	personal := file.Type == "settings" && (isOutside(file.Path) || path.Base(file.Path) == "settings.local.json")
	if file.Raw != nil && !personal {
		shown.Text = new(display.Visible(file.Text()))
	}
	return shown
}

func newViewReview(a *check.Analysis) *viewReview {
	return &viewReview{
		Status: display.Line(a.Status), Outcome: display.Line(reviewOutcome(a)), Facts: display.Line(reviewFacts(a)), Summary: display.Visible(a.Summary),
		Gaps: mapped(reviewGaps(a.Files), display.Line), Cards: []card{},
		Files: mapped(a.Files, func(file check.AnalysedFile) reviewedFile {
			return reviewedFile{display.Line(file.Path), file.Changed, display.Line(file.Summary), mapped(file.Unchecked, display.Line)}
		}),
	}
}
