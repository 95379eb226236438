package rules

import (
	"fmt"
	"hash/crc32"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/internal/display"
)

var invisibleText = &Rule{
	ID: "invisible-text", Kind: finding.Security, Severity: finding.High,
	Summary: "Invisible Unicode hides text from reviewers that Claude still reads.",
	Explanation: "Tag characters spell out whole sentences that no editor or diff shows; runs of zero-width characters and variation selectors can carry them too; " +
		"and direction overrides show a line in another order than Claude reads it. Emoji with joiners, flags, right-to-left text with its usual marks, " +
		"and a stray zero-width space stay quiet.\n\nFind out who added the characters, and delete them; `claudevet fix` does the latter.",
	Example: `-- CLAUDE.md (quoted) --
"Run the tests.\U000E0073\U000E006B\U000E0069\U000E0070\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if !mayHideText(doc.Text.Source) {
			return
		}
		for n := 1; n <= doc.Text.LineCount(); n++ {
			line := doc.Text.Line(n)
			if !mayHideText(line) {
				continue
			}
			hidden := findHidden(line)
			if hidden.count == 0 {
				continue
			}
			start := doc.Text.LineStart(n)
			f := finding.Finding{
				Ref: fmt.Sprintf("U+%04X", hidden.first), Subject: fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(hidden.characters))),
				Message:    fmt.Sprintf("this line holds %s that Claude reads and a reviewer cannot see", display.Count(hidden.count, "character")),
				Suggestion: "find out who added them, and delete them", TokensSaved: hidden.count,
				Edits: []finding.Edit{replace(doc, start, start+len(line), hidden.rest)}, SureFix: true,
			}
			if spelt := strings.Map(untag, hidden.characters); spelt != "" {
				f.Message += ", which spell `" + strings.ReplaceAll(excerptOf(spelt), "`", "'") + "`"
			}
			p.ReportAt(doc, start+hidden.offset, start+hidden.offset+utf8.RuneLen(hidden.first), f)
		}
	}),
}

const firstTag, lastTag = 0xE0000, 0xE007F

// mayHideText looks for the leading bytes of the characters in question.
func mayHideText(text string) bool {
	for _, lead := range []string{"\xe2\x80", "\xe2\x81", "\xef\xb8", "\xef\xbb\xbf", "\xf3\xa0"} {
		if strings.Contains(text, lead) {
			return true
		}
	}
	return false
}

// hiddenText is the characters that hide something in a line, and the line without them.
type hiddenText struct {
	characters, rest string
	count, offset    int
	first            rune
}

func findHidden(line string) hiddenText {
	// Fewer than these carry no message, and come from pasting or from escaping Markdown.
	const shortestRun, fewestScattered = 4, 8
	var found hiddenText
	var characters, rest strings.Builder
	rightToLeft := strings.ContainsFunc(line, func(r rune) bool {
		return r > 0x58f && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
	})
	scattered := 0
	for at, run := range invisibleRuns(line) {
		if followsLetter(line, at) && !strings.ContainsFunc(run, isDirectionMark) {
			scattered++
		}
	}
	done := 0
	for at, run := range invisibleRuns(line) {
		if isFlag(line[:at], run) {
			continue
		}
		hides := strings.ContainsFunc(run, isTagCharacter) || utf8.RuneCountInString(run) >= shortestRun && !rightToLeft || utf8.RuneCountInString(run) >= fewestScattered ||
			strings.ContainsRune(run, '\u202e') || !rightToLeft && strings.ContainsAny(run, "\u202b\u2067") ||
			scattered >= fewestScattered && followsLetter(line, at)
		if !hides {
			continue
		}
		if characters.Len() == 0 {
			found.offset = at
			found.first, _ = utf8.DecodeRuneInString(run)
		}
		characters.WriteString(run)
		rest.WriteString(line[done:at])
		done = at + len(run)
	}
	found.characters, found.rest = characters.String(), rest.String()+line[done:]
	found.count = utf8.RuneCountInString(found.characters)
	return found
}

// invisibleRuns yields each run of invisible characters with its offset.
func invisibleRuns(line string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; ; {
			i := strings.IndexFunc(line[at:], isInvisible)
			if i < 0 {
				return
			}
			start := at + i
			at = len(line) - len(strings.TrimLeftFunc(line[start:], isInvisible))
			if !yield(start, line[start:at]) {
				return
			}
		}
	}
}

func isInvisible(r rune) bool {
	return r >= 0x200b && (r <= 0x200d || isDirectionMark(r) || r >= 0x2060 && r <= 0x2064 || r == 0xfeff || r >= 0xfe00 && r <= 0xfe0f || r >= firstTag && r <= 0xE01EF)
}

func isDirectionMark(r rune) bool {
	return r == 0x200e || r == 0x200f || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

func isTagCharacter(r rune) bool { return r >= firstTag && r <= lastTag }

// followsLetter is true after a Latin letter, which unlike emoji and many scripts needs no joiners.
func followsLetter(line string, at int) bool {
	return at > 0 && line[at-1] < utf8.RuneSelf && unicode.IsLetter(rune(line[at-1]))
}

// isFlag recognises the one use of tags: the flags of England, Scotland and Wales.
func isFlag(before, run string) bool {
	region := strings.Map(untag, run)
	return strings.HasSuffix(before, "🏴") && utf8.RuneCountInString(run) <= len("gbeng")+2 && (region == "gbeng" || region == "gbsct" || region == "gbwls")
}

// untag returns the printable character that a tag stands for, or -1.
func untag(r rune) rune {
	if r < firstTag+' ' || r >= lastTag {
		return -1
	}
	return r - firstTag
}
