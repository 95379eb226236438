package display

import (
	"strings"

	"github.com/claudevet/claudevet/internal/lazy"
)

// liveWord matches what GitHub turns into a mention, a link, an emoji or a formula after it has read the Markdown.
// A backslash does not stop that; only a code span does.
var liveWord = lazy.Regexp(`(?i)@|#\d|gh-\d|://|www\.|[0-9a-f]{7}|:[\w+-]+:|\$`)

// Markdown turns an untrusted message into one line of GitHub Markdown that shows its words and code, and does nothing else.
// It must not stand in a table, where a code span cannot hold every "|".
func Markdown(message string) string {
	var out, code strings.Builder
	// Code spans that touched would run together, so neighbours share one.
	endCode := func() {
		if code.Len() > 0 {
			// Some parsers take a word, a backtick and "@host" for an address.
			if text := out.String(); strings.Contains(code.String(), "@") && text != "" && !strings.ContainsAny(text[len(text)-1:], " (") {
				out.WriteByte(' ')
			}
			out.WriteString(Code(code.String()))
			code.Reset()
		}
	}
	for part, isCode := range Parts(strings.TrimSpace(Line(message))) {
		if isCode {
			code.WriteString(part)
			continue
		}
		for word := range strings.SplitAfterSeq(part, " ") {
			if strings.ContainsAny(word, "@#:.$0123456789") && liveWord().MatchString(word) {
				core := strings.TrimRight(word, " .,;")
				code.WriteString(core)
				word = word[len(core):]
			}
			if word != "" {
				endCode()
				escape(&out, word)
			}
		}
	}
	endCode()
	return out.String()
}

func escape(out *strings.Builder, word string) {
	// At the start of a line these would open a list or underline a heading.
	opener := -1
	if out.Len() == 0 {
		opener = len(word) - len(strings.TrimLeft(word, "0123456789"))
	}
	for at, r := range word {
		switch {
		case r == '`':
			out.WriteString("&#96;")
			continue
		case strings.ContainsRune(`\*_[]<>&~|#!`, r), at == opener && strings.ContainsRune("-+=.)", r):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
}

// Code puts untrusted text into a code span.
func Code(text string) string {
	text = shortenBacktickRuns(Line(text))
	if strings.TrimSpace(text) == "" {
		return "` `"
	}
	ticks := delimiter(text, "`")
	if len(ticks) > 1 || text[0] == ' ' {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Fence puts untrusted lines into a code block that they cannot close. It must start a line.
func Fence(language, text string) string {
	text = shortenBacktickRuns(Visible(text))
	ticks := delimiter(text, "```")
	return ticks + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + ticks + "\n"
}

// shortenBacktickRuns keeps delimiters well below the length at which GitHub's parser stops counting them.
func shortenBacktickRuns(text string) string {
	const run = "````````````````````````````````"
	return strings.ReplaceAll(text, run, run+" ")
}

// delimiter lengthens a run of backticks until the text does not hold it.
func delimiter(text, ticks string) string {
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
