package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
)

// evidenceCells is about two lines of a card.
const evidenceCells = 220

// card is a fault as the health view shows it.
type card struct {
	ID        string `json:"id"`
	Rule      string `json:"rule"`
	Kind      string `json:"kind"`
	Severity  string `json:"severity"`
	Scope     string `json:"scope"`
	ByClaude  bool   `json:"byClaude,omitempty"`
	IsNew     bool   `json:"isNew,omitempty"`
	FailsGate bool   `json:"failsGate,omitempty"`
	// Points is what the card costs, 0 if it is advisory. Cards with one Cause cost once together.
	Points int    `json:"points"`
	Cause  string `json:"cause"`
	// Installed is the evidence that the card's file was installed, where that puts it in the group of such cards.
	Installed  string `json:"installed,omitempty"`
	LinkedFrom string `json:"linkedFrom,omitempty"`

	File    string          `json:"file"`
	Marks   []mark          `json:"marks"`
	Related []finding.Place `json:"related"`

	Title      string `json:"title"`
	Detail     string `json:"detail,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
	// Quoted is the text before, in and after the span. Repaired is the same after a sure fix within the line, or Claude's correction.
	Quoted      []string           `json:"quoted,omitempty"`
	Repaired    []string           `json:"repaired,omitempty"`
	Evidence    []finding.Evidence `json:"evidence"`
	Confirmed   bool               `json:"confirmed,omitempty"`
	SureFix     bool               `json:"sureFix,omitempty"`
	TokensSaved int                `json:"tokensSaved,omitempty"`

	Prompt string `json:"prompt"`
	// A command is empty where it would not find the fault, or has no edit for it. DismissCommand lacks its reason.
	FixCommand     string `json:"fixCommand,omitempty"`
	DismissCommand string `json:"dismissCommand,omitempty"`
	// Ignore holds the keys of the entry in .claudevet.yml that dismisses the fault; a personal file's has no place there.
	Ignore string `json:"ignore"`
	// Reason is that of a dismissal which already covers the fault, and Added is set if the change brought that.
	Reason string `json:"reason,omitempty"`
	Added  bool   `json:"added,omitempty"`
}

// mark is an occurrence in a file's visible text. From and To count UTF-16 units, as JavaScript does.
type mark struct {
	Line int `json:"line"`
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`
	// Outdated is set when the line no longer reads as it did, as in a saved run.
	Outdated bool `json:"outdated,omitempty"`
}

// deck makes the cards and the other parts of a page, and notes the rules that they cite.
type deck struct {
	// private holds the files whose text no page shows.
	private map[string]bool
	result  *check.Result
	// command returns a command line that sees the same findings as the result.
	command func(words ...string) string
	home    *strings.Replacer
	memory  map[string]bool
	rules   map[string]bool
	// siblings holds the findings by rule and file.
	siblings map[[2]string][]finding.Finding
	texts    map[string]*textfile.Text
}

func newDeck(r *check.Result, command func(words ...string) string) *deck {
	d := &deck{result: r, command: command, home: homeShortener(r), memory: memoryFiles(r), rules: map[string]bool{}, private: map[string]bool{}}
	d.siblings, d.texts = map[[2]string][]finding.Finding{}, map[string]*textfile.Text{}
	for _, f := range r.Findings {
		key := [2]string{f.Rule, f.File}
		d.siblings[key] = append(d.siblings[key], f)
	}
	for _, file := range r.Files {
		d.texts[file.Path], d.private[file.Path] = textfile.New(""), file.Private
		if !file.Private {
			d.texts[file.Path] = textfile.New(file.Text())
		}
	}
	return d
}

// line makes a path or a message fit to show.
func (d *deck) line(text string) string { return display.Line(d.home.Replace(text)) }

func (d *deck) cards(findings []finding.Finding) []card { return mapped(faults(findings), d.card) }

func (d *deck) dismissedCard(dismissed finding.Dismissed) card {
	c := d.cards([]finding.Finding{dismissed.Finding})[0]
	c.Reason, c.Added = display.Line(dismissed.Reason), dismissed.Added
	return c
}

func (d *deck) card(f fault) card {
	d.rules[f.Rule] = true
	c := card{
		ID: display.Line(f.Fingerprint), Rule: display.Line(f.Rule), Kind: display.Line(string(f.Kind)), Severity: string(knownSeverity(f.Severity)),
		Scope: display.Line(string(f.Scope)), ByClaude: f.Source == finding.FromClaude, IsNew: f.Status == finding.New, FailsGate: f.FailsGate,
		Cause: display.Line(cmp.Or(f.CountsAs, f.Fingerprint)), File: d.line(f.File), Marks: mapped(f.occurrences, d.mark),
		Related: mapped(f.Related, func(p finding.Place) finding.Place { return finding.Place{File: d.line(p.File), Line: p.Line} }),
		Title:   d.line(cmp.Or(f.Title, f.Message)), Suggestion: d.line(f.Suggestion), SureFix: f.SureFix, TokensSaved: f.TokensSaved,
		Prompt: d.home.Replace(promptStep(&f, d.memory[f.File])), LinkedFrom: d.line(f.LinkedFrom),
		Evidence: mapped(f.Evidence, d.evidence), Confirmed: f.Confirmed, FixCommand: d.fixCommand([]finding.Finding{*f.Finding}),
	}
	if !isOutside(f.File) {
		c.Ignore = check.IgnoreKeys(*f.Finding, d.siblings[[2]string{f.Rule, f.File}])
	}
	if isInstalled(*f.Finding) {
		c.Installed = d.line(f.Installed)
	}
	if d.isWithinReach(f.Finding) {
		c.DismissCommand = display.Line(d.command("dismiss", shellWord(f.Fingerprint)))
	}
	if !d.result.Advisory(f.Finding) {
		c.Points = f.Severity.Points()
	}
	if f.Title != "" && f.Message != f.Title {
		c.Detail = d.line(f.Message)
	}
	if c.Quoted, c.Repaired = quoteAndRepair(f.Finding); c.ByClaude && c.Repaired != nil {
		c.Suggestion = "" // it repeats the correction
	}
	return c
}

func (d *deck) evidence(e finding.Evidence) finding.Evidence {
	if e.Absent != "" {
		return finding.Evidence{Absent: d.line(e.String())}
	}
	return finding.Evidence{File: d.line(e.File), Line: e.Line, Quote: display.Visible(display.Clip(e.Quote, longestMessage))}
}

// isWithinReach reports whether `fix` and `dismiss` see a finding. They read the work tree, and the newest reviews that this machine saved.
func (d *deck) isWithinReach(f *finding.Finding) bool {
	r := d.result
	isSame := func(current finding.Finding) bool { return current.Fingerprint == f.Fingerprint }
	isSavedHere := r.Repository == "" && slices.ContainsFunc(d.siblings[[2]string{f.Rule, f.File}], isSame)
	return r.Rerun.Head == "" && (f.Source != finding.FromClaude || isSavedHere)
}

// fixCommand names those of some findings that `fix` takes: with a base, only the new ones. It is "" if that leaves none.
func (d *deck) fixCommand(findings []finding.Finding) string {
	words := []string{"fix"}
	for _, f := range faults(findings) {
		if len(f.Edits) > 0 && (d.result.Base == nil || isNew(*f.Finding)) && d.isWithinReach(f.Finding) {
			words = append(words, "--finding", shellWord(f.Fingerprint))
		}
	}
	if len(words) == 1 {
		return ""
	}
	return display.Line(d.command(words...))
}

func quoteAndRepair(f *finding.Finding) (quoted, repaired []string) {
	window := func(line string, column, endColumn int) []string {
		before, span, after := display.Window(line, column, endColumn, evidenceCells)
		return []string{before, span, after}
	}
	switch {
	case f.Source == finding.FromClaude && len(f.Edits) == 1:
		return wordDiff(f.Edits[0].Old, f.Edits[0].New)
	case hasEvidence(f):
		quoted = window(f.Excerpt, f.Column, f.EndColumn)
	case f.Quote != "":
		quoted = window(f.Quote, 0, 0)
	}
	if e, ok := editInLine(f); ok && quoted != nil {
		repaired = window(f.Excerpt[:e.Column-1]+e.New+f.Excerpt[e.Column-1+len(e.Old):], e.Column, e.Column+len(e.New))
	}
	return quoted, repaired
}

var wordOrGap = lazy.Regexp(`\S+|\s+`)

// wordDiff parts each of two texts into the words that both start with, those that differ, and those that both end with.
func wordDiff(from, to string) (removed, added []string) {
	words := func(text string) []string {
		return wordOrGap().FindAllString(display.Visible(strings.TrimSuffix(text, "\n")), -1)
	}
	a, b := words(from), words(to)
	shorter, start, end := min(len(a), len(b)), 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	parts := func(all []string) []string {
		return []string{strings.Join(all[:start], ""), strings.Join(all[start:len(all)-end], ""), strings.Join(all[len(all)-end:], "")}
	}
	return parts(a), parts(b)
}

// editInLine returns a sure fix that changes nothing but a part of the finding's excerpt.
func editInLine(f *finding.Finding) (finding.Edit, bool) {
	if !f.SureFix || len(f.Edits) != 1 {
		return finding.Edit{}, false
	}
	e := f.Edits[0]
	return e, e.Op == finding.Replace && e.File == f.File && e.Line == f.Line && !strings.Contains(e.New, "\n") &&
		e.Column >= 1 && e.Column <= len(f.Excerpt)+1 && strings.HasPrefix(f.Excerpt[e.Column-1:], e.Old)
}

func (d *deck) mark(f finding.Finding) mark {
	m := mark{Line: max(f.Line, 1)}
	if f.Source == finding.FromClaude {
		text, held := d.texts[f.File]
		if m.Outdated = !held || m.Line > text.LineCount() || !strings.HasPrefix(text.Line(m.Line), f.Excerpt); m.Outdated {
			return m
		}
	}
	if f.Column > 0 {
		m.From, m.To = utf16Length(display.Visible(upTo(f.Excerpt, f.Column))), utf16Length(display.Visible(upTo(f.Excerpt, f.EndColumn)))
	}
	return m
}
