package load

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// mention is an `@` that Claude Code takes for an import, or that a reader might.
type mention struct {
	at int
	// ends are where Claude Code takes the reference to end; in a list it reads twice. It is empty if this is no import.
	ends []int
	// prose is unset inside code and comments, where nobody means to import.
	prose  bool
	inHTML bool
}

// longestReference is above any path's length. It keeps the work on a line of nothing but `@` in step with the line.
const longestReference = 1024

func findMentions(doc *markdown.Document) []mention {
	source := doc.Source
	var mentions []mention
	for _, b := range doc.Blocks {
		if b.IsCode() || b.Kind == markdown.Definition || !strings.Contains(doc.Of(b), "@") {
			continue
		}
		if b.Kind == markdown.HTML {
			mentions = append(mentions, mentionsInHTML(source, b)...)
			continue
		}
		for i, span := range b.Spans {
			if span.Kind == markdown.Text && strings.Contains(doc.In(span), "@") && !isImageLabel(b.Spans[i:]) {
				mentions = appendMentions(mentions, source, stretch{span.Start, span.End}, true)
			}
		}
		// Claude Code also searches the raw text of a list item, code spans and all.
		if (b.Item || b.Parent != nil) && b.Kind != markdown.Heading {
			mentions = appendMentions(mentions, source, stretch{b.Start, b.End}, false)
		}
	}
	slices.SortStableFunc(mentions, func(a, b mention) int { return a.at - b.at })
	merged := mentions[:0]
	for _, m := range mentions {
		if last := len(merged) - 1; last >= 0 && merged[last].at == m.at {
			merged[last].ends = slices.Compact(append(merged[last].ends, m.ends...))
		} else if m.prose || len(m.ends) > 0 {
			merged = append(merged, m)
		}
	}
	return merged
}

func isImageLabel(spans []markdown.Span) bool {
	after := slices.IndexFunc(spans, func(s markdown.Span) bool { return !s.Label })
	return after > 0 && spans[after].Kind == markdown.Image
}

// mentionsInHTML finds imports beside a comment, and what would be imports outside any other HTML block.
func mentionsInHTML(source string, b *markdown.Block) []mention {
	var mentions []mention
	if comments := commentsIn(source, b); len(comments) > 0 {
		for i, comment := range comments {
			rest := stretch{comment.end, b.End}
			if i+1 < len(comments) {
				rest.end = comments[i+1].start
			}
			mentions = appendMentions(mentions, source, rest, true)
		}
		return mentions
	}
	text := strings.ToLower(source[b.Start:b.End])
	if slices.ContainsFunc([]string{"<!--", "<pre", "<code", "<script", "<style", "<example", "`"}, func(mark string) bool { return strings.Contains(text, mark) }) {
		return nil
	}
	for _, m := range appendMentions(nil, source, stretch{b.Start, b.End}, true) {
		if len(m.ends) > 0 {
			mentions = append(mentions, mention{at: m.at, prose: true, inHTML: true})
		}
	}
	return mentions
}

func appendMentions(mentions []mention, source string, in stretch, prose bool) []mention {
	for at := in.start; at < in.end; at++ {
		next := strings.IndexByte(source[at:in.end], '@')
		if next < 0 {
			break
		}
		at += next
		m := mention{at: at, prose: prose}
		before, _ := utf8.DecodeLastRuneInString(source[:at])
		if at == in.start || unicode.IsSpace(before) {
			if end := referenceEnd(source[:min(in.end, at+longestReference)], at+1); end > at+1 {
				m.ends = []int{end}
			}
		} else if before < utf8.RuneSelf && !strings.ContainsRune(`([{"':,;|>=`, before) {
			continue // an address, a version, or an escape made on purpose
		}
		mentions = append(mentions, m)
	}
	return mentions
}

// referenceEnd finds the white space or backslash that ends a reference; an escaped space belongs to it.
func referenceEnd(source string, at int) int {
	for at < len(source) {
		r, size := utf8.DecodeRuneInString(source[at:])
		if strings.HasPrefix(source[at:], `\ `) {
			size = 2
		} else if r == '\\' || unicode.IsSpace(r) {
			break
		}
		at += size
	}
	return at
}

const droppedPunctuation = ".,:;!?)]}"

// importedName returns the path that Claude Code makes of what follows an `@`, and the length of its spelling.
func importedName(written string) (name string, length int) {
	written, _, _ = strings.Cut(written, "#")
	if trimmed := strings.TrimRight(written, droppedPunctuation); trimmed != written {
		if !hasMarkdownName(trimmed) {
			return "", 0
		}
		written = trimmed
	}
	if written == "" || written == "/" || !startsImport(written) {
		return "", 0
	}
	return strings.ReplaceAll(written, `\ `, " "), len(written)
}

func startsImport(name string) bool {
	return vocab.IsWordByte(name[0]) || strings.IndexByte(".-/", name[0]) >= 0 || strings.HasPrefix(name, "~/")
}

// ImportsIn returns the references in a text that Claude Code would follow, as they are written.
func ImportsIn(source string) (references []string) {
	for _, m := range parseContent([]byte(source), true).mentions {
		for _, end := range m.ends {
			references = append(references, source[m.at:end])
		}
	}
	return references
}
