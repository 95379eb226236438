package report

import (
	"fmt"
	"io"

	"github.com/claudevet/claudevet/check"
)

const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="claudevet: %[2]s">
<title>claudevet: %[2]s</title>
<clipPath id="round"><rect width="%[1]d" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)"><rect width="66" height="20" fill="#444d56"/><rect x="66" width="%[3]d" height="20" fill="%[4]s"/></g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="6" y="14" textLength="54">claudevet</text>
<text x="72" y="14" textLength="%[5]d">%[2]s</text>
</g>
</svg>
`

// Badge writes the score as an SVG badge.
func Badge(w io.Writer, r *check.Result) error {
	const labelWidth, padding = 66, 12
	text, textWidth := "no instruction files", 106
	if r.Score != nil {
		text = fmt.Sprintf("%d/100", *r.Score)
		if standingOf(r).floored() {
			text += fmt.Sprintf(" (%d lost)", r.Penalty)
		}
		textWidth = 7*len(text) - 2
	}
	_, colour := colourOf(r.Score)
	_, err := fmt.Fprintf(w, badgeSVG, labelWidth+textWidth+padding, text, textWidth+padding, colour, textWidth)
	return err
}
