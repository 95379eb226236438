package memory

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var marks = []string{"RESOLVED", "SUPERSEDED", "DEPRECATED", "OBSOLETE"}

// MarkIn returns the word by which a text calls itself out of date, or "". The word must stand as a label, as in "RESOLVED: …",
// "… (superseded)" or "Status: deprecated": in a sentence, or beside code, it is a fact about something else.
func MarkIn(text string) string {
	upper := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return r - 'a' + 'A'
		}
		return r
	}, strings.ToValidUTF8(text, "?"))
	for _, mark := range marks {
		if at := strings.Index(upper, mark); at >= 0 && len(upper) == len(text) && isLabel(text, at, at+len(mark)) {
			return mark
		}
	}
	return ""
}

func isLabel(text string, start, end int) bool {
	const ornaments = " *_~✅⚠️"
	before, after := strings.TrimRight(text[:start], ornaments), strings.TrimLeft(text[end:], ornaments)
	word := text[start:end]
	shouted := word == strings.ToUpper(word)
	closed := after == "" || vocab.StartsWith(after, ")", "]", ":", ".", ",", ";", "|", "—", "–", "- ", "--", "(")
	dated := vocab.StartsWith(after, "20", "by ", "in ", "on ", "as of ", "since ")
	if word[0]|0x20 == 'd' && (strings.HasSuffix(strings.TrimRight(before, "([—–-:| "), "`") || strings.HasPrefix(strings.TrimLeft(after, ")]:—–- "), "`")) {
		return false
	}
	switch {
	case strings.EqualFold(strings.Trim(before, "*_:> "), "status"):
		return closed || dated
	case strings.Trim(before, "[(") == "":
		return shouted && (closed || dated) || vocab.StartsWith(after, "]", ")") || word[0]|0x20 == 's' && vocab.StartsWith(after, "by ")
	case vocab.EndsWith(before, "(", "["):
		return vocab.StartsWith(after, ")", "]") || shouted && (closed || dated)
	}
	return shouted && (vocab.EndsWith(before, "—", "–", " -", "--", "|") && (closed || dated) || vocab.EndsWith(before, ",") && vocab.StartsWith(after, ")") || vocab.EndsWith(before, ":") && after == "")
}

// Mark returns the word that retires a passage, or "".
func (p *Passage) Mark() string { return MarkIn(p.Words) }

// readMark finds a mark on a whole topic: in its frontmatter, its title or its first words.
func (f *File) readMark() {
	if f.IsIndex() {
		return
	}
	for _, key := range []string{"status", "name", "description"} {
		field := f.Front.Get(key)
		text := field.Value
		if key == "status" {
			text = "status: " + text
		}
		if mark := MarkIn(text); mark != "" && (key != "description" || opensWith(text, mark) || strings.HasSuffix(strings.ToUpper(text), mark+")")) {
			f.Mark, f.MarkLine = mark, field.Line
			return
		}
	}
	for i, p := range f.Passages {
		isTitle := i == 0 && p.Kind == markdown.Heading && !slices.ContainsFunc(f.Passages[1:], func(other *Passage) bool { return other.Kind == markdown.Heading && other.Level <= p.Level })
		if mark := p.Mark(); mark != "" && (isTitle || p.Kind == markdown.Paragraph && !p.Item && (opensWith(p.Words, mark) || opensWith(p.Words, "STATUS"))) {
			f.Mark = mark
			f.MarkLine = f.Text.LineNumber(p.Start)
			return
		}
		if !isTitle {
			return
		}
	}
}

func opensWith(text, word string) bool {
	return strings.HasPrefix(strings.ToUpper(strings.TrimLeft(text, " *_[(✅⚠️")), word)
}
