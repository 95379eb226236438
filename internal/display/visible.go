// Package display makes untrusted text safe to show, in a terminal and in GitHub's Markdown.
package display

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Visible spells out what would steer a terminal or hide from a reader, such as "<U+001B>". Line ends and tabs stay.
func Visible(text string) string {
	return ReplaceHidden(text, func(r rune) string { return fmt.Sprintf("<U+%04X>", r) })
}

// Line is Visible on one line: line ends and tabs become spaces.
func Line(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Visible(text), "\n", " "), "\t", " ")
}

// ReplaceHidden replaces control, bidirectional and invisible characters, and bytes that are not UTF-8.
func ReplaceHidden(text string, replacement func(rune) string) string {
	var out strings.Builder
	done, previous := 0, ' '
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 || hidden(r) && !shapes(previous, r) {
			out.WriteString(text[done:at])
			out.WriteString(replacement(r))
			done = at + size
		}
		at, previous = at+size, r
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func hidden(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// shapes reports whether r is a joiner or selector at work in an emoji or in a script such as Persian.
func shapes(previous, r rune) bool {
	const nonJoiner, joiner, textStyle, emojiStyle = 0x200c, 0x200d, 0xfe0e, 0xfe0f
	seen := previous >= utf8.RuneSelf && previous != utf8.RuneError && !hidden(previous)
	switch r {
	case nonJoiner, joiner:
		return seen || previous == emojiStyle
	case textStyle, emojiStyle:
		return seen || strings.ContainsRune("0123456789#*", previous)
	}
	return false
}

// Width counts the terminal cells that visible text without tabs takes.
func Width(text string) int { return uniseg.StringWidth(text) }

// Clip keeps the first characters of a text, and marks the cut.
func Clip(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// Number writes a number with thousands separators.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count writes a number and a noun whose plural ends in "s".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Parts yields the pieces of a message, and for each whether it stood between backticks.
func Parts(message string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for message != "" {
			plain, rest, _ := strings.Cut(message, "`")
			code, after, closed := strings.Cut(rest, "`")
			switch {
			case !closed:
				yield(message, false)
				return
			case strings.TrimSpace(code) == "":
				if !yield(message[:len(message)-len(after)], false) {
					return
				}
			case plain != "" && !yield(plain, false), !yield(code, true):
				return
			}
			message = after
		}
	}
}
