package load

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// WhyUnchecked says why the rules do not see all of a file's text, or returns "".
func (d *Document) WhyUnchecked() string {
	source := strings.TrimSpace(d.Text.Source)
	switch {
	case d.Flaw == TooLarge:
		return tree.ErrTooLarge.Error()
	case tree.IsLFSPointer(d.Raw):
		return tree.ErrLFSPointer.Error() + "; check out with `lfs: true`, or keep the file out of LFS"
	case d.Settings != nil && d.Settings.Limit != "":
		return "not fully checked, since " + d.Settings.Limit
	case d.Limit != "":
		return "not fully checked, since " + d.Limit
	case strings.Count(source, "\x00") > d.Text.LineCount():
		return "it is full of NUL bytes, so it was not read as text; save it as UTF-8"
	case !strings.Contains(source, "\n") && strings.Contains(source, "\r"):
		return "its lines end in a bare carriage return, so it was read as one line; save it with LF or CRLF"
	}
	return d.unclosedComment()
}

// unclosedComment describes a comment that swallows the text below it. Claude Code sends such text all the same.
func (c *Content) unclosedComment() string {
	for _, b := range c.Markdown.Blocks {
		text := strings.TrimSpace(c.Markdown.Of(b))
		if b.Kind == markdown.HTML && strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->") {
			line, _ := c.Text.Position(b.Start)
			return fmt.Sprintf("the `<!--` on line %d is never closed, so what follows it is not checked, although Claude gets it; add `-->`", line)
		}
	}
	return ""
}
