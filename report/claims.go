package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/display"
)

// verified tells a score on many true claims from one on a file with nothing to check.
func verified(r *check.Result) string {
	counts := r.Claims
	if all := counts.True + counts.False + counts.Unchecked; all > 0 {
		return display.Number(counts.True) + " of " + display.Count(all, "reference") + " verified"
	}
	return "no references to verify"
}

// ClaimsText writes the answer of `why` for people.
func ClaimsText(w io.Writer, claims []check.Claim) error {
	s := newScreen(w)
	styles, counts := map[string]display.Style{"true": display.Green, "false": display.Red, "unchecked": display.Yellow}, map[string]int{}
	for _, c := range claims {
		counts[c.Verdict]++
		what := c.Kind
		if c.Ref != "" {
			what += " `" + strings.Join(strings.Fields(strings.ReplaceAll(c.Ref, "`", "")), " ") + "`"
		}
		s.line(s.Paint(display.Bold, display.Line(place(c.File, c.Line))), ": ", s.Paint(styles[c.Verdict], display.Line(c.Verdict)), ": ", s.Message(what))
		s.line("  ", s.Paint(display.Dim, "looked for: "), s.Message(c.Sought))
		s.line("  ", s.Paint(display.Dim, "why: "), s.Message(c.Reason), "\n")
	}
	if len(claims) == 0 {
		s.line("Nothing here reads as a path, command, name, version or other claim that can be checked.")
	} else {
		s.line(fmt.Sprintf("%d true, %d false, %d unchecked. Only a false claim is a finding.", counts["true"], counts["false"], counts["unchecked"]))
	}
	return s.Flush()
}
