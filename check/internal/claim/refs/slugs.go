package refs

import (
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/internal/textfile"
)

// slug keeps only letters and digits, since sites that render Markdown agree on nothing else.
func slug(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// slugsOf returns the anchors of a file, and nil if they cannot be known.
var slugsOf = claim.OnceEach(func(w *claim.World, file string) map[string]bool {
	const largest = 1 << 20
	if page := w.PageAt(file); page != nil {
		return slugsIn(page.Doc.Markdown)
	}
	if raw, err := w.Tree.Read(file); err == nil && len(raw) < largest {
		return slugsIn(headingsOf(textfile.Source(raw)))
	}
	return nil
})

// headingsOf parses only the lines that may give an anchor, which is quick whatever the file holds.
func headingsOf(source string) *markdown.Document {
	const longestLine = 500
	var kept strings.Builder
	previous := ""
	for line := range strings.Lines(source) {
		switch trimmed := strings.TrimLeft(line, " \t>"); {
		case strings.HasPrefix(trimmed, "#") && len(line) < longestLine:
			kept.WriteString(trimmed + "\n")
		case (strings.HasPrefix(trimmed, "==") || strings.HasPrefix(trimmed, "--")) && len(previous) < longestLine:
			kept.WriteString("# " + previous + "\n")
		}
		previous = line
	}
	headings := kept.String()
	doc := markdown.Parse(headings, 0)
	doc.Source = headings + source
	return doc
}

func slugsIn(doc *markdown.Document) map[string]bool {
	// What a site generator includes may hold more headings.
	if strings.Contains(doc.Source, "--8<--") || strings.Contains(doc.Source, "{% include") || strings.Contains(doc.Source, "\n::: ") {
		return nil
	}
	slugs := map[string]bool{}
	for _, block := range doc.Blocks {
		if block.Kind == markdown.Heading {
			slugs[slug(doc.Prose(block))] = true
		}
	}
	for _, opening := range []string{` id="`, ` id='`, ` name="`, ` name='`, "{#", "{ #", "<h1>", "<h2>", "<h3>", "<h4>"} {
		for _, rest, found := strings.Cut(doc.Source, opening); found; _, rest, found = strings.Cut(rest, opening) {
			slugs[slug(rest[:max(0, strings.IndexAny(rest, "\"'}<\n"))])] = true
		}
	}
	return slugs
}
