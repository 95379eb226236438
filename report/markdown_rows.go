package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/display"
)

// Limits in characters, so that no one string crowds out a report.
const (
	longestMessage = 1000
	longestPath    = 300
)

func prose(message string) string { return display.Markdown(display.Clip(message, longestMessage)) }

func code(text string) string { return display.Code(display.Clip(text, longestPath)) }

func link(label, url string) string {
	return "[" + label + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20").Replace(url) + ")"
}

// list has a row for each of the first items, and one that counts the others. Unlike a table, it also reads well on a phone.
func list[T any](items []T, most int, row func(T) string) string {
	var out strings.Builder
	for _, item := range items[:min(len(items), most)] {
		out.WriteString("- " + row(item) + "\n")
	}
	if len(items) > most {
		out.WriteString("- … " + display.Number(len(items)-most) + " left out for lack of room\n")
	}
	return out.String()
}

// linked makes a label lead to a line of a file, where there is such a page.
func (p *page) linked(label, file string, line int) string {
	if p.LinkPrefix == "" || isOutside(file) || len(file) > longestPath || slices.Contains(strings.Split(file, "/"), "..") {
		return label
	}
	if line < 1 {
		return link(label, p.LinkPrefix+escapePath(file))
	}
	// GitHub renders a Markdown file, and has no line anchors, unless asked for the plain text.
	return link(label, p.LinkPrefix+escapePath(file)+"?plain=1#L"+strconv.Itoa(line))
}

func (p *page) place(file string, line int) string {
	return p.linked(code(place(file, line)), file, line)
}

var severityLabels = map[finding.Severity]string{finding.High: "🔴 **high**", finding.Med: "🟠 **med**", finding.Low: "🔵 **low**"}

func (p *page) faultRow(f fault) string {
	mostPlaces := 5
	if !p.isComment {
		mostPlaces = max(mostPlaces, p.room.rest)
	}
	row, lines := severityLabels[knownSeverity(f.Severity)]+" "+p.place(f.File, f.Line), f.lines()
	for _, line := range lines[1:min(len(lines), mostPlaces)] {
		row += ", " + p.linked(code(strconv.Itoa(line)), f.File, line)
	}
	if len(lines) > mostPlaces {
		row += " and " + display.Count(len(lines)-mostPlaces, "more line")
	}
	row += " — " + prose(statement(f.Finding))
	if f.Quote != "" {
		row += "<br>Quote: " + code(f.Quote)
	}
	for _, e := range f.Evidence[:min(len(f.Evidence), mostPlaces)] {
		if row += "<br>Evidence: "; e.Absent == "" {
			row += p.place(e.File, e.Line) + " says " + code(strings.Join(strings.Fields(e.Quote), " "))
		} else {
			row += prose(e.String())
		}
	}
	if related := f.Related[:min(len(f.Related), mostPlaces)]; len(related) > 0 {
		row += "<br>See " + strings.Join(mapped(related, func(other finding.Place) string { return p.place(other.File, other.Line) }), ", ")
	}
	if f.Suggestion != "" {
		row += "<br>Fix: " + prose(f.Suggestion)
	}
	return row + " · <i>" + prose(ruleLabel(f.Finding)) + "</i>"
}

func (p *page) fileRow(file check.File) string {
	about := file.Type + ", loads: " + file.Loads
	if file.Why != "" {
		about += " (" + file.Why + ")"
	}
	return fmt.Sprintf("%s — %s, %s, about %s", p.linked(code(file.Path), file.Path, 0), prose(about), display.Count(file.Lines, "line"), display.Count(file.Tokens, "token"))
}
