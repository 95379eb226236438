package fix

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
	"github.com/claudevet/claudevet/internal/edit"
	"github.com/claudevet/claudevet/report"
)

var answers = map[string]Answer{"y": Yes, "yes": Yes, "n": No, "no": No, "a": All, "all": All, "q": Quit, "quit": Quit}

const answerHelp = `  y  take this fix
  n  leave it
  a  take it and all that need no judgement, and ask about the rest
  q  write the fixes taken so far, and stop
Ctrl-C stops and writes nothing.
`

// Prompt returns a Planner's Ask that shows each fix on out and reads the answer from in. The end of the input means quit.
func Prompt(ctx context.Context, in io.Reader, out io.Writer) func(Fix, []edit.Change, int) (Answer, error) {
	reader, terminal, asked := bufio.NewReader(in), display.For(out), 0
	return func(fix Fix, changes []edit.Change, waiting int) (Answer, error) {
		asked++
		question := terminal.Paint(display.Blue, fmt.Sprintf("(%d/%d) Take this fix? [y]es, [n]o, [a]ll, [q]uit:", asked, asked+waiting)) + " "
		for text := heading(terminal, fix) + PaintDiff(terminal, edit.Preview(changes)); ; text = answerHelp {
			if _, err := io.WriteString(out, text+question); err != nil {
				return Quit, err
			}
			line, err := readLine(ctx, reader)
			answer, known := answers[strings.ToLower(strings.TrimSpace(line))]
			if known || err != nil {
				_, _ = io.WriteString(out, "\n") // only spacing
			}
			switch {
			case known:
				return answer, nil
			case errors.Is(err, io.EOF):
				return Quit, nil
			case err != nil:
				return Quit, fmt.Errorf("%w; no file was changed", err)
			}
		}
	}
}

// readLine gives up when the context ends, which a read from a terminal does not.
func readLine(ctx context.Context, reader *bufio.Reader) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = reader.ReadString('\n')
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// heading returns a line for each fault that a fix repairs, and below one of Claude's its evidence.
func heading(t display.Terminal, fix Fix) string {
	var lines []string
	for _, occurrences := range report.ByFault(fix) {
		f := occurrences[0]
		place := t.Paint(display.Bold, display.Line(fmt.Sprintf("%s:%d", f.File, f.Line)))
		lines = append(lines, fmt.Sprintf("%s: %s %s\n", place, t.Message(f.Message), t.Paint(display.Dim, "("+origin(f)+")"))+evidence(t, f))
	}
	return strings.Join(lines, "  and then ")
}

func origin(f finding.Finding) string {
	switch {
	case f.Confirmed:
		return "Claude, confirmed"
	case isClaudes(f):
		return "Claude, not confirmed"
	}
	return f.Rule
}

func evidence(t display.Terminal, f finding.Finding) string {
	const longestQuote = 160
	var text strings.Builder
	for _, fact := range f.Evidence {
		line := fmt.Sprintf("%s:%d: %s", fact.File, fact.Line, display.Clip(strings.Join(strings.Fields(fact.Quote), " "), longestQuote))
		if fact.Absent != "" {
			line = fmt.Sprintf("%s is not in %s", fact.Absent, cmp.Or(fact.File, "the repository"))
		}
		fmt.Fprintf(&text, "    %s %s\n", t.Paint(display.Dim, "evidence:"), display.Line(line))
	}
	return text.String()
}

// PaintDiff also makes a diff safe to show.
func PaintDiff(t display.Terminal, diff string) string {
	var painted strings.Builder
	for line := range strings.Lines(diff) {
		switch line = display.Visible(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")); {
		case strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
			line = t.Paint(display.Bold, line)
		case strings.HasPrefix(line, "@@"):
			line = t.Paint(display.Cyan, line)
		case strings.HasPrefix(line, "-"):
			line = t.Paint(display.Red, line)
		case strings.HasPrefix(line, "+"):
			line = t.Paint(display.Green, line)
		}
		painted.WriteString(line + "\n")
	}
	return painted.String()
}
