package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// Text writes the report for people. It has colour only when w is a terminal and NO_COLOR is unset.
//
// What matters most comes last, where a terminal leaves it in view.
func Text(w io.Writer, r *check.Result) error {
	s := newScreen(w)
	parts := partition(r)
	s.installed(parts.installed)
	s.linkedDocuments(parts.linked)
	if r.Base == nil {
		s.findings(parts.older)
	} else {
		s.briefly("Already there", parts.older)
	}
	s.briefly("Fixed by this change", r.Fixed)
	s.dismissals(r.Dismissed)
	s.atRisk(r)
	s.review(r.Analysis)
	s.findings(parts.reviewed)
	if len(parts.fresh) > 0 {
		s.line(s.Paint(display.Bold, "New in this change"), "\n")
		s.findings(parts.fresh)
	}
	s.digest(r)
	const namedFiles = 3
	for _, remark := range remarks(r, namedFiles) {
		s.note(remark)
	}
	s.repairs(r)
	s.summary(r)
	return s.Flush()
}

// Brief gives the score of a result that has one, and the commands that list and repair its findings.
func Brief(r *check.Result) string {
	text := fmt.Sprintf("Score %s, with %s in %s.\n", standingOf(r), display.Count(len(faults(r.Findings)), "finding"), display.Count(len(r.Files), "file"))
	if len(r.Findings) == 0 {
		return text
	}
	text += "`" + display.Line(Command(r)) + "` lists them"
	if fixable := Fixable(r.Findings); fixable > 0 {
		text += ", and `" + display.Line(Command(r, "fix")) + "` can repair " + display.Number(fixable)
	}
	return text + ".\n"
}

// screen is a buffered terminal. It keeps the first write error for Flush.
type screen struct {
	*bufio.Writer
	display.Terminal
}

func newScreen(w io.Writer) *screen { return &screen{bufio.NewWriter(w), display.For(w)} }

// line prints pieces that are already safe to show.
func (s *screen) line(pieces ...string) { _, _ = s.WriteString(strings.Join(pieces, "") + "\n") }

func (s *screen) note(message string) { s.line(s.Paint(display.Dim, "note: "), s.Message(message)) }

func (s *screen) severity(severity finding.Severity) string {
	style := map[finding.Severity]display.Style{finding.High: display.Red, finding.Med: display.Yellow, finding.Low: display.Blue}[knownSeverity(severity)]
	return s.Paint(style, display.Line(string(severity)))
}

func (s *screen) findings(findings []finding.Finding) {
	for _, f := range findings {
		head := s.Paint(display.Bold, display.Line(place(f.File, f.Line))) + ": " + s.severity(f.Severity)
		if f.Source == finding.FromClaude && f.Status == finding.New {
			head += ", new"
		}
		s.line(head, ": ", s.Message(statement(&f)))
		if hasEvidence(&f) {
			s.excerpt(&f)
		}
		s.evidence("  ", &f)
		for _, other := range f.Related {
			s.line("  ", s.Paint(display.Dim, "see: "), display.Line(place(other.File, other.Line)))
		}
		if f.Suggestion != "" {
			s.line("  ", s.Paint(display.Green, "fix: "), s.Message(f.Suggestion))
		}
		s.line("  ", s.Paint(display.Dim, display.Line(ruleLabel(&f)+" · "+f.Fingerprint)), "\n")
	}
}

func (s *screen) evidence(indent string, f *finding.Finding) {
	for _, e := range f.Evidence {
		s.line(indent, s.Paint(display.Dim, "evidence: "), s.Message(display.Clip(e.String(), longestPath)))
	}
}

func (s *screen) excerpt(f *finding.Finding) {
	number := fmt.Sprintf("%5d", f.Line)
	before, span, after := display.Window(f.Excerpt, f.Column, f.EndColumn, s.Columns-len(number)-4)
	s.line(s.Paint(display.Dim, number+" │ "), before, s.Paint(display.Bold, span), after)
	if span != "" {
		s.line(s.Paint(display.Dim, strings.Repeat(" ", len(number))+" │ "), strings.Repeat(" ", display.Width(before)),
			s.Paint(display.Red, strings.Repeat("^", max(display.Width(span), 1))))
	}
}

func (s *screen) briefly(title string, findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}
	s.line(s.Paint(display.Bold, title))
	for _, f := range findings {
		s.line("  ", display.Line(place(f.File, f.Line)), ": ", s.severity(f.Severity), ": ", s.Message(statement(&f)), " ", s.Paint(display.Dim, display.Line("["+ruleLabel(&f)+"]")))
		s.evidence("    ", &f)
	}
	s.line()
}

func (s *screen) dismissals(dismissed []finding.Dismissed) {
	if len(dismissed) == 0 {
		return
	}
	s.line(s.Paint(display.Bold, "Dismissed"))
	for _, d := range dismissed {
		by := ""
		if d.Added {
			by = ", by this change"
		}
		s.line("  ", display.Line(place(d.File, d.Line)+": "+d.Rule+by+": "), s.Message(d.Reason), s.Paint(display.Dim, display.Line(" · "+d.Fingerprint)))
	}
	s.line()
}

func (s *screen) review(a *check.Analysis) {
	if a == nil || reviewFacts(a) == "" {
		return
	}
	s.line(s.Paint(display.Bold, "Claude's review"), "  ", s.Message(reviewFacts(a)))
	s.indented(a.Summary)
	s.indented(reviewGaps(a.Files)...)
	s.line()
}

// indented prints each message that is not empty.
func (s *screen) indented(messages ...string) {
	for _, message := range messages {
		if message != "" {
			s.line("  ", s.Message(message))
		}
	}
}

func (s *screen) score(score *int, text string) string {
	style, _ := colourOf(score)
	return s.Paint(style, text)
}

// repairs is silent on another commit, which `fix` cannot edit.
func (s *screen) repairs(r *check.Result) {
	noun := "finding"
	if r.Base != nil {
		noun = "new finding"
	}
	if fixable := Fixable(toRepair(r)); fixable > 0 && r.Rerun.Head == "" {
		s.note("`" + Command(r, "fix") + "` can repair " + display.Count(fixable, noun))
	}
}

func (s *screen) summary(r *check.Result) {
	if a := r.Analysis; a.Unfinished() {
		s.line(s.Paint(display.Red, display.Line(reviewOutcome(a))))
	} else if a != nil {
		s.line(s.Message(reviewOutcome(a)))
	}
	if r.Score == nil {
		s.line(s.Paint(display.Bold, "No score: "), s.Message(noFiles(r)))
	} else {
		counting := faults(counted(r))
		score, found := s.score(r.Score, "Score "+standingOf(r).String())+scoreMove(r), tally(counting)
		if advisory := len(faults(r.Findings)) - len(counting); advisory > 0 {
			found = strings.TrimPrefix(found+", "+display.Count(advisory, "uncounted finding")+" by Claude", ", ")
		}
		found = cmp.Or(found, "no findings")
		s.line(score, " · ", found, " in ", display.Count(len(r.Files), "file"), " · ", verified(r), " · ", launchCost(r))
	}
	for _, gate := range r.Gates {
		outcome := s.Paint(display.Red, "Failed")
		if gate.Passed {
			outcome = s.Paint(display.Green, "Passed")
		}
		s.line(outcome, " ", display.Line(gate.Name), ": ", s.Message(gate.Detail))
	}
	if len(r.Gates) == 0 {
		s.line(s.Paint(display.Dim, "No gate applies; "+gateAdvice))
	}
}
