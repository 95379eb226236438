package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// Negated reports whether the pattern takes files out.
func (g Glob) Negated() bool { return strings.HasPrefix(g.Text, "!") }

// Unmatchable says why no file can match the pattern, or returns "". It also returns the pattern that was meant, where that is plain.
func (g Glob) Unmatchable() (why, better string) {
	text := g.Text
	switch {
	case strings.HasPrefix(text, "./"):
		if better = text[2:]; !strings.Contains(strings.TrimSuffix(better, "/"), "/") {
			better = "/" + better
		}
		return "a leading `./` is taken for a folder's name", better
	case strings.HasPrefix(text, "../"):
		return "patterns cannot reach above the folder that holds `.claude`", ""
	case strings.HasPrefix(text, "~/"), strings.HasPrefix(text, "/home/"), strings.HasPrefix(text, "/Users/"), len(text) > 2 && text[1] == ':':
		return "patterns are relative to the folder that holds `.claude`", ""
	case vocab.HoldsAny(text, "\n", "* ", " *"):
		return "patterns are parted by commas, not by spaces or line ends", strings.Join(strings.Fields(text), ", ")
	case strings.HasPrefix(text, "[*"), strings.HasSuffix(text, "]") && vocab.HoldsAny(text, "*") && !vocab.HoldsAny(text, "["):
		return "a list whose patterns have no quotes is read as text, brackets and all", strings.Trim(text, "[]")
	case vocab.HoldsAny(text, ",") && slices.ContainsFunc(g.Patterns, func(pattern string) bool { return pattern == tree.Fold(strings.TrimSuffix(text, "/**")) }) && vocab.HoldsAny(text, "}"):
		return fmt.Sprintf("braces that make more than %d patterns are not expanded", MaxExpansions), ""
	case vocab.HoldsAny(text, "!("):
		return "extended globs are not understood", ""
	case vocab.HoldsAny(text, "|") && vocab.HoldsAny(text, "("):
		if strings.Count(text, "@(") == strings.Count(text, "(") {
			better = strings.NewReplacer("@(", "{", "|", ",", ")", "}").Replace(text)
		}
		return "extended globs are not understood", better
	case !vocab.HoldsAny(text, "/", `\[`, `\(`, `\ `) && vocab.HoldsAny(text, `\`):
		return "a backslash escapes the next character; it does not part folders", strings.ReplaceAll(text, `\`, "/")
	}
	return "", ""
}

// Fixed splits the pattern after the folders, or the whole path, that it spells out.
func (g Glob) Fixed() (fixed, rest string) {
	end := len(g.Text)
	if wild := strings.IndexAny(g.Text, `*?[{\`); wild >= 0 {
		end = max(strings.LastIndexByte(g.Text[:wild], '/'), 0)
	}
	fixed = strings.TrimSuffix(g.Text[:end], "/")
	return strings.TrimPrefix(fixed, "/"), g.Text[len(fixed):]
}

// Samples returns paths of the kind that the pattern matches.
func (g Glob) Samples() []string {
	samples := expandBraces(g.Text, MaxExpansions)
	for i, text := range samples {
		samples[i] = strings.Trim(strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x").Replace(text), "/")
	}
	return samples
}

// FindGlob returns the offsets of one of the file's patterns, if the source spells it without escapes.
func (c *Content) FindGlob(g Glob) (start, end int, found bool) {
	line, from := c.Text.Line(g.Line), 0
	if key, _, ok := cutKey(line); ok {
		from = len(key) + len(":")
	}
	for {
		at := strings.Index(line[from:], g.Text)
		if at < 0 {
			return 0, 0, false
		}
		start, end = from+at, from+at+len(g.Text)
		const separators = " \t,\"'"
		if (start == 0 || strings.ContainsAny(line[start-1:start], separators+"[")) && (end == len(line) || strings.ContainsAny(line[end:end+1], separators+"]")) {
			return c.Text.LineStart(g.Line) + start, c.Text.LineStart(g.Line) + end, true
		}
		from = start + 1
	}
}

// RespellGlob returns what to write in the place of a pattern for Claude Code to read another, which depends on the quotes around it.
func (d *Document) RespellGlob(g Glob, better string) (string, bool) {
	// Each try parses the frontmatter again.
	const largestFrontmatter = 8 << 10
	if better == "" || d.Front.End > largestFrontmatter {
		return "", false
	}
	if d.Type == OtherAgent {
		return better, true
	}
	start, end, _ := d.FindGlob(g)
	wanted := splitOutsideBraces(better)[0]
	for _, text := range []string{better, strings.ReplaceAll(better, `\`, `\\`), Quote(better)} {
		front, _ := parseFrontmatter(d.Text.Source[:start] + text + d.Text.Source[end:max(d.Front.End, end)])
		if scope := scopeOf(front); scope != nil && slices.ContainsFunc(scope.Globs, func(g Glob) bool { return g.Text == wanted }) {
			return text, true
		}
	}
	return "", false
}
