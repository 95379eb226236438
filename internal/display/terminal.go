package display

import (
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Style is the parameter of an ANSI graphics sequence.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Blue   Style = "1;34"
	Cyan   Style = "36"
)

// Terminal says how a writer shows text.
type Terminal struct {
	Color bool
	// Columns is the width to lay text out in.
	Columns int
}

// IsTerminal takes a reader or a writer.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// For describes a writer. It has colour only if it is a terminal and NO_COLOR is unset.
func For(w io.Writer) Terminal {
	const defaultColumns, fewestColumns = 120, 40
	if !IsTerminal(w) {
		return Terminal{Columns: defaultColumns}
	}
	columns, _, err := term.GetSize(int(w.(*os.File).Fd()))
	if err != nil || columns == 0 {
		columns = defaultColumns
	}
	// The old Windows console prints escape sequences as they are.
	oldConsole := runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == "" && os.Getenv("TERM") == ""
	return Terminal{Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && !oldConsole, Columns: max(columns, fewestColumns)}
}

// Paint styles text that is already safe to show.
func (t Terminal) Paint(style Style, text string) string {
	if !t.Color || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Message makes an untrusted message safe to show on one line, and colours its code.
func (t Terminal) Message(text string) string {
	var out strings.Builder
	for part, isCode := range Parts(Line(text)) {
		if isCode {
			part = t.Paint(Cyan, "`"+part+"`")
		}
		out.WriteString(part)
	}
	return out.String()
}

// Window splits an untrusted source line at the 1-based byte columns of a span, the end exclusive, and cuts it down to
// about the given number of cells around the span. Column 0 is no span. The parts are safe to show and hold no tabs.
func Window(line string, column, endColumn, cells int) (before, span, after string) {
	start := min(max(column-1, 0), len(line))
	end := min(max(endColumn-1, start), len(line))
	show := func(text string) string { return Line(strings.ReplaceAll(text, "\t", "    ")) }
	before, after = strings.TrimLeft(show(line[:start]), " "), strings.TrimRight(show(line[end:]), " ")
	span = keepStart(show(line[start:end]), cells*3/4)
	if before+span == "" {
		after = strings.TrimLeft(after, " ")
	}
	room := cells - Width(span)
	before = keepEnd(before, max(room/2, room-Width(after)))
	return before, span, keepStart(after, room-Width(before))
}

func keepStart(text string, cells int) string {
	if Width(text) <= cells {
		return text
	}
	for character := uniseg.NewGraphemes(text); character.Next(); {
		if cells -= character.Width(); cells < 1 {
			at, _ := character.Positions()
			return text[:at] + "…"
		}
	}
	return text
}

func keepEnd(text string, cells int) string {
	excess := Width(text) - cells
	if excess <= 0 {
		return text
	}
	for character := uniseg.NewGraphemes(text); character.Next(); {
		if excess < 0 {
			at, _ := character.Positions()
			return "…" + text[at:]
		}
		excess -= character.Width()
	}
	return "…"
}
