package rules

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/vocab"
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
			hidden, rest, offset := findHidden(line)
			if hidden == "" {
				continue
			}
			characters := []rune(hidden)
			start := doc.Text.LineStart(n)
			f := finding.Finding{
				Ref: fmt.Sprintf("U+%04X", characters[0]), Subject: fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(hidden))),
				Message:    fmt.Sprintf("this line holds %s that Claude reads and a reviewer cannot see", display.Count(len(characters), "character")),
				Suggestion: "find out who added them, and delete them", TokensSaved: len(characters),
				Edits: []finding.Edit{replace(doc, start, start+len(line), rest)}, SureFix: true,
			}
			if spelt := strings.Map(untag, hidden); spelt != "" {
				f.Message += ", which spell `" + strings.ReplaceAll(excerptOf(spelt), "`", "'") + "`"
			}
			p.ReportAt(doc, start+offset, start+offset+utf8.RuneLen(characters[0]), f)
		}
	}),
}

const firstTag, lastTag = 0xE0000, 0xE007F

// mayHideText looks for the leading bytes of the characters in question.
func mayHideText(text string) bool {
	return vocab.HoldsAny(text, "\xe2\x80", "\xe2\x81", "\xef\xb8", "\xef\xbb\xbf", "\xf3\xa0")
}

// findHidden returns the characters that hide something in a line, the line without them, and where the first one stands.
func findHidden(line string) (hidden, rest string, offset int) {
	// Fewer than these carry no message, and come from pasting or from escaping Markdown.
	const shortestRun, fewestScattered = 4, 8
	if !mayHideText(line) {
		return "", line, 0
	}
	runs := invisibleRuns(line)
	rightToLeft := strings.ContainsFunc(line, func(r rune) bool {
		return r > 0x58f && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
	})
	scattered := count(runs, func(r run) bool { return followsLetter(line, r.at) && !strings.ContainsFunc(r.text, isDirectionMark) })
	var characters, visible strings.Builder
	done := 0
	for _, r := range runs {
		length := utf8.RuneCountInString(r.text)
		isLong := length >= shortestRun && !rightToLeft || length >= fewestScattered
		reorders := strings.ContainsRune(r.text, '\u202e') || !rightToLeft && strings.ContainsAny(r.text, "\u202b\u2067")
		hides := strings.ContainsFunc(r.text, isTagCharacter) || isLong || reorders || scattered >= fewestScattered && followsLetter(line, r.at)
		if !hides || isFlag(line[:r.at], r.text) {
			continue
		}
		if characters.Len() == 0 {
			offset = r.at
		}
		characters.WriteString(r.text)
		visible.WriteString(line[done:r.at])
		done = r.at + len(r.text)
	}
	return characters.String(), visible.String() + line[done:], offset
}

// run is a stretch of invisible characters at an offset of a line.
type run struct {
	text string
	at   int
}

func invisibleRuns(line string) (runs []run) {
	end := 0
	for text := range strings.FieldsFuncSeq(line, func(r rune) bool { return !isInvisible(r) }) {
		at := end + strings.Index(line[end:], text)
		runs, end = append(runs, run{text, at}), at+len(text)
	}
	return runs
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
