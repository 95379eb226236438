package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// viewData is what the health view's scripts get; view/types.d.ts describes it to them. Its strings have been made
// visible, and its lists are never null.
type viewData struct {
	Name string `json:"name"`
	// Key tells this project's dismissals from another's in the browser's storage. PathKey is the key that knows no origin.
	Key     string `json:"key"`
	PathKey string `json:"pathKey"`
	Source  string `json:"source"`

	Score   *int `json:"score"`
	Penalty int  `json:"penalty"`
	// BasePenalty is nil unless there is a base with a score.
	BasePenalty *int         `json:"basePenalty"`
	HasBase     bool         `json:"hasBase"`
	Passed      bool         `json:"passed"`
	Verdict     string       `json:"verdict"`
	Gates       []check.Gate `json:"gates"`
	// Captions stand under the verdict, and say what the gates do not.
	Captions     []string `json:"captions"`
	LaunchTokens int      `json:"launchTokens"`
	LaunchMove   string   `json:"launchMove"`

	// Projects is empty unless the page covers the memory of all.
	Projects  []viewProject `json:"projects"`
	Groups    []string      `json:"groups"`
	Files     []viewFile    `json:"files"`
	Cards     []card        `json:"cards"`
	Fixed     []card        `json:"fixed"`
	Dismissed []card        `json:"dismissed"`
	AtRisk    []viewRisk    `json:"atRisk"`
	Remarks   []string      `json:"remarks"`
	Trend     []viewPoint   `json:"trend"`
	Review    *viewReview   `json:"review"`
	Runs      []*viewReview `json:"runs"`
	// Rules holds the explanation of each rule that has a card.
	Rules map[string]string `json:"rules"`
	// Units are the types of the files that a review takes together, the leading file's first.
	Units          [][]string                  `json:"units"`
	AnalyzeCommand string                      `json:"analyzeCommand"`
	PromptOpening  string                      `json:"promptOpening"`
	PromptClosings map[finding.Severity]string `json:"promptClosings"`
}

type viewFile struct {
	Path string `json:"path"`
	// Name is shown in the place of a path that says too little.
	Name         string   `json:"name,omitempty"`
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

// viewRisk is a line that the change may have made untrue.
type viewRisk struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

type viewPoint struct {
	// Commit is empty for the check itself.
	Commit  string `json:"commit"`
	Date    string `json:"date"`
	Score   *int   `json:"score"`
	Penalty int    `json:"penalty"`
	Error   string `json:"error"`
}

func (d *deck) view() *viewData {
	const namedFiles = 20
	r := d.result
	view := &viewData{
		Name: display.Line(path.Join(cmp.Or(r.Repository, filepath.Base(cmp.Or(r.Root, "repository"))), r.Dir)),
		Key:  storageKey(cmp.Or(r.Repository, r.Root+r.Origin)), PathKey: storageKey(cmp.Or(r.Repository, r.Root)), Source: display.Line(whatWasRead(r)),
		Score: r.Score, Passed: r.Passed, Verdict: verdict(r), Captions: mapped(captions(r), display.Line),
		Gates: mapped(r.Gates, func(g check.Gate) check.Gate {
			return check.Gate{Name: display.Line(g.Name), Passed: g.Passed, Detail: display.Line(g.Detail)}
		}),
		LaunchTokens: r.LaunchTokens, LaunchMove: launchMove(r),
		Projects: []viewProject{}, Groups: mapped(fileGroups, func(g fileGroup) string { return g.name }), Files: mapped(r.Files, d.file),
		Cards: d.cards(r.Findings), Fixed: d.cards(r.Fixed), Dismissed: mapped(r.Dismissed, d.dismissedCard),
		AtRisk: mapped(where(stillAtRisk(r, false), d.mayShow), d.lineAtRisk), Remarks: mapped(remarks(r, namedFiles), d.line), Trend: viewTrend(r), Runs: []*viewReview{}, Rules: map[string]string{},
		Units: reviewUnits(r), AnalyzeCommand: display.Line(d.analyzeCommand()), PromptOpening: promptOpening, PromptClosings: map[finding.Severity]string{},
	}
	for _, mildest := range severities {
		view.PromptClosings[mildest] = promptClosing(r, scopeOf(r), mildest)
	}
	if view.HasBase = r.Base != nil; view.HasBase && r.Base.Score != nil {
		view.BasePenalty = new(standing{*r.Base.Score, r.Base.Penalty}.pointsLost())
	}
	if r.Score != nil {
		view.Penalty = standingOf(r).pointsLost()
	}
	if a := r.Analysis; a != nil {
		view.Review, view.Runs = d.review(a), mapped(a.Runs, d.savedRun)
	}
	for _, rule := range check.Rules() {
		if d.rules[rule.ID] {
			view.Rules[rule.ID] = strings.TrimSpace(rule.Summary + " " + firstParagraph(rule.Explanation))
		}
	}
	return view
}

func storageKey(name string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(name))) }

// viewTrend ends at the score in the ring. It is empty where that counts the user's own files, of which git holds no history.
func viewTrend(r *check.Result) []viewPoint {
	if len(r.Trend) == 0 || slices.ContainsFunc(r.Files, func(file check.File) bool { return isOutside(file.Path) }) {
		return []viewPoint{}
	}
	points := mapped(r.Trend, func(p check.TrendPoint) viewPoint {
		point := viewPoint{Commit: display.Line(shortCommit(p.Commit)), Date: p.Date.Format(time.DateOnly), Score: p.Score, Error: display.Line(p.Error)}
		if p.Score != nil {
			point.Penalty = standingAt(&p).pointsLost()
		}
		return point
	})
	if r.Score != nil && points[len(points)-1].Penalty != standingOf(r).pointsLost() {
		points = append(points, viewPoint{Date: "now", Score: r.Score, Penalty: standingOf(r).pointsLost()})
	}
	return points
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

func captions(r *check.Result) []string {
	if r.Score == nil {
		return []string{"There is no score: " + noFiles(r) + "."}
	}
	said := []string{verified(r)}
	if len(r.Gates) == 0 {
		said = append(said, "No gate applies; "+gateAdvice+".")
	}
	if r.Rerun.Head != "" {
		said = append(said, "To fix or dismiss by command, check this commit out and make the page without `--head`.")
	}
	return said
}

func (d *deck) mayShow(line finding.LineAtRisk) bool { return !d.private[line.File] }

func (d *deck) lineAtRisk(line finding.LineAtRisk) viewRisk {
	return viewRisk{d.line(line.File), line.Line, aroundTerm(line, evidenceCells), d.line(riskReason(line))}
}

func (d *deck) file(file check.File) viewFile {
	shown := viewFile{
		Path: d.line(file.Path), Type: display.Line(file.Type), Group: groupOf(&file), Folder: display.Line(fromHome(file.Folder)),
		Loads: display.Line(file.Loads), Why: d.line(file.Why), Lines: file.Lines, Tokens: file.Tokens, LaunchTokens: file.LaunchTokens,
		ImportChain: mapped(file.ImportChain, d.line), CutLine: file.CutLine,
	}
	// Personal settings hold environment variables, and masking cannot know every secret among them.
	personal := file.Type == "settings" && (isOutside(file.Path) || path.Base(file.Path) == "settings.local.json")
	if file.Raw != nil && !personal && !file.Private {
		shown.Text = new(display.Visible(d.texts[file.Path].Source))
	}
	return shown
}

// homeShortener writes "~" in the paths of the files that a result names. Other paths stay as they are, since a finding may be about one.
func homeShortener(r *check.Result) *strings.Replacer {
	paths := slices.Concat(
		mapped(r.Files, func(file check.File) string { return file.Path }),
		mapped(r.Skipped, func(skipped finding.Skipped) string { return skipped.File }),
		mapped(r.Notes, func(note finding.Note) string { return note.File }),
	)
	for _, f := range slices.Concat(r.Findings, r.Fixed) {
		paths = append(paths, f.File)
		for _, related := range f.Related {
			paths = append(paths, related.File)
		}
	}
	slices.Sort(paths)
	var pairs []string
	for _, path := range slices.Compact(paths) {
		if short := fromHome(path); isOutside(path) && short != path {
			pairs = append(pairs, path, short)
		}
	}
	return strings.NewReplacer(pairs...)
}
