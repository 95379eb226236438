package packages

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
	"github.com/claudevet/claudevet/check/internal/toolchain"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// figure is a number in a text, with what it may be the version of.
type figure struct {
	number
	// start and end bound the number.
	start, end         int
	orLater, isCurrent bool
	// labels are the names before it, the longest first.
	labels []label
}

// label is a name that a version may belong to.
type label struct {
	key        string
	start, end int
}

// figuresIn reads the whole text, since frontmatter and comments state versions too.
var figuresIn = claim.Once(func(source *claim.Source) (found []figure) {
	text := source.Text.Source
	for at := 0; at < len(text); at++ {
		if !vocab.IsDigit(text[at]) || !startsNumber(text[:at]) {
			continue
		}
		n, length := readNumber(text[at:])
		if n == nil || goesOn(text[at+length:]) {
			continue
		}
		f := figure{number: n, start: at, end: at + length}
		if f.readLabels(source); len(f.labels) > 0 {
			found = append(found, f)
		}
		at = f.end
	}
	return found
})

func startsNumber(before string) bool {
	before = strings.TrimSuffix(before, "v")
	return before != "" && !vocab.IsWordByte(before[len(before)-1]) && !strings.ContainsAny(before[len(before)-1:], ".,/#$-\n<")
}

const (
	// reach is longer than any name with the words that may follow it.
	reach = 120
	// gapMarks and gapWords may stand between a name and its version.
	gapMarks               = " *_:|`(@=^~>≥\"'：（"
	gapWords   vocab.Words = " v version versions is of minimum min least at currently pinned to sdk api toolchain runtime lts language "
	laterWords vocab.Words = " later newer above higher up "
	// standards have versions of their own, which are not those of the packages that are named after them.
	standards vocab.Words = " uuid oauth http openapi swagger jsonrpc jsonschema yaml toml sqlite tls jwt xml html css ip "
)

func (f *figure) readLabels(source *claim.Source) {
	text := source.Text.Source
	from := max(0, f.start-reach)
	from += strings.LastIndexByte(text[from:f.start], '\n') + 1
	before := text[from:f.start]
	after, _, _ := strings.Cut(text[f.end:min(len(text), f.end+reach)], "\n")
	named := withoutGap(before)
	if first, isCell := firstCell(source, f.start, before); isCell {
		named = withoutGap(first)
	}
	f.orLater = isOpenEnded(before[len(named):], after)
	f.labels = namesAtEnd(named, from)
	if isYear := f.number[0] > 2000; isYear && len(f.labels) > 0 && f.labels[len(f.labels)-1].key == "rust" {
		f.labels = []label{{key: toolchain.RustEdition, start: f.labels[len(f.labels)-1].start, end: f.start}}
	}
	// A bare count follows many an everyday word: "retry 3 times".
	f.labels = slices.DeleteFunc(f.labels, func(l label) bool {
		isCount := len(f.number) == 1 && !strings.HasSuffix(before, "@") && wellKnown[text[l.start:l.end]].parts == 0
		return standards.Has(l.key) || isCount && vocab.IsOrdinary(l.key)
	})
	if len(f.number) > 1 && f.isCalledOwn(before, after) {
		f.labels = append(f.labels, label{ownVersion, from + len(strings.TrimSuffix(before, "v")), f.start})
	}
}

func isOpenEnded(gap, after string) bool {
	after = strings.TrimLeft(strings.TrimPrefix(after, ".x"), "*`")
	joiner, rest, _ := strings.Cut(strings.TrimPrefix(after, " "), " ")
	// "React 18 and Vite" is about one version.
	takesInMore := joiner == "or" || joiner == "and" && (strings.ContainsAny(rest[:min(2, len(rest))], "0123456789") || laterWords.Has(strings.TrimSpace(string(prose.PlainWords(rest).First(1)))))
	return strings.HasPrefix(after, "+") || takesInMore || strings.ContainsAny(gap, ">≥")
}

func withoutGap(before string) string {
	for {
		before = strings.TrimRight(before, gapMarks)
		stem := strings.TrimRightFunc(before, func(r rune) bool { return r < 128 && vocab.IsLetter(byte(r)) })
		if !gapWords.Has(strings.ToLower(before[len(stem):])) {
			// A link's label names it: "[Vite](https://vite.dev) 6".
			if label, _, isLink := strings.Cut(before, "]("); isLink && strings.HasSuffix(before, ")") && strings.Count(before, "](") == 1 {
				return strings.TrimRight(label, gapMarks)
			}
			return before
		}
		before = strings.TrimRight(stem, "-")
	}
}

// firstCell returns the start of a row up to its first cell's end, if the number leads a later cell that is headed "Version".
func firstCell(source *claim.Source, at int, before string) (string, bool) {
	column := strings.Count(before, "|")
	if column < 3 || !strings.HasSuffix(strings.TrimRight(before, " *`v^~>="), "|") {
		return "", false
	}
	block := source.Markdown.BlockAt(at)
	if block == nil || block.Kind != markdown.Row {
		return "", false
	}
	headers := strings.Split(source.Markdown.Of(block.Header), "|")
	if column >= len(headers) || !prose.VersionCues.In(prose.PlainWords(headers[column])) {
		return "", false
	}
	open := strings.IndexByte(before, '|') + 1
	return before[:open+strings.IndexByte(before[open:], '|')], true
}

// namesAtEnd returns the last three words of a text, the last two and the last. The text starts at an offset of the source.
func namesAtEnd(text string, offset int) (labels []label) {
	const mostWords = 3
	for end := len(text); len(labels) < mostWords && end > 0; {
		start := end
		for start > 0 && (vocab.IsWordByte(text[start-1]) || strings.IndexByte("-./@", text[start-1]) >= 0) {
			start--
		}
		if start == end || text[end-1] == '.' || Key(text[start:end]) == "" {
			break
		}
		labels = append([]label{{Key(text[start:]), offset + start, offset + len(text)}}, labels...)
		if end = start - 1; end < 0 || text[end] != ' ' {
			break
		}
	}
	return labels
}

// isCalledOwn is true for "Current version: 2.6.0", "version: 2.6.0" and "v2.6.0 (latest)", which name no other product.
func (f *figure) isCalledOwn(before, after string) bool {
	lead := strings.TrimRight(before, gapMarks+"v")
	words := prose.PlainWords(strings.ReplaceAll(lead[strings.LastIndexAny(lead, ".,;(|")+1:], "_", " "))
	isVersion := prose.VersionCues.In(words.Last(1)) || words.EndsWith("version is")
	if f.isCurrent = prose.CurrentCues.In(words.Last(3)) || prose.CurrentCues.In(prose.PlainWords(after).First(1)); f.isCurrent {
		return isVersion || len(f.number) == 3
	}
	const longestLabel = 4
	return isVersion && len(f.number) == 3 && !f.isPlaceholder() && words.Count() <= longestLabel
}
