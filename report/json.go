package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// JSON writes the JSON report.
func JSON(w io.Writer, r *check.Result) error { return ValueJSON(w, r) }

// ListJSON writes the JSON form of a command that prints one list.
func ListJSON[T any](w io.Writer, name string, items []T) error {
	return ValueJSON(w, map[string]any{"version": 1, name: append([]T{}, items...)})
}

// ValueJSON indents a value, and escapes the characters that would steer a terminal or hide from a reader.
func ValueJSON(w io.Writer, value any) error {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, display.ReplaceHidden(out.String(), func(r rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	}))
	return err
}
