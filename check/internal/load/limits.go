package load

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/internal/textfile"
)

// Limits on what is parsed. The Markdown parser's time grows with the square of nesting, and of the marks in a paragraph.
const (
	maxLines       = 100_000
	maxNesting     = 100
	maxMarks       = 200_000
	maxFrontmatter = 64 << 10
	maxFrontLines  = 1_000
	maxGlobs       = 200
	maxMentions    = 5_000
	// maxInlineWork bounds the sum, over paragraphs, of marks times bytes.
	maxInlineWork = 2_000_000_000
)

// beyondLimits names the limit that a text exceeds, or returns "".
func beyondLimits(text *textfile.Text) string {
	if text.LineCount() > maxLines {
		return fmt.Sprintf("it has more than %d lines", maxLines)
	}
	for line := range strings.Lines(text.Source) {
		if len(line) > maxNesting && nesting(line) > maxNesting {
			return fmt.Sprintf("it nests lists or quotes more than %d deep", maxNesting)
		}
	}
	if marks := countMarks(text.Source); marks > maxMarks || marks*int64(len(text.Source)) > maxInlineWork && inlineWork(text.Source) > maxInlineWork {
		return "it has too many of the marks that open emphasis, links, code and tags"
	}
	return ""
}

func countMarks(text string) (marks int64) {
	for _, mark := range []string{"*", "_", "[", "]", "`", "<"} {
		marks += int64(strings.Count(text, mark))
	}
	return marks
}

func inlineWork(source string) (work int64) {
	start, at := 0, 0
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "- ") && strings.TrimSpace(line[2:]) != "" {
			work, start = work+countMarks(source[start:at])*int64(at-start), at
		}
		at += len(line)
	}
	return work + countMarks(source[start:])*int64(at-start)
}

// nesting estimates how many lists and quotes a line lies in.
func nesting(line string) (depth int) {
	rest := strings.TrimLeft(line, " \t")
	indent := len(line) - len(rest)
	for {
		marker := strings.TrimLeft(rest, "0123456789")
		isItem := len(marker) > 1 && strings.IndexByte("-+*.)", marker[0]) >= 0 && (marker[1] == ' ' || marker[1] == '\t')
		if !isItem && !strings.HasPrefix(marker, ">") {
			break
		}
		depth, rest = depth+1, strings.TrimLeft(marker[1:], " \t")
	}
	if depth > 0 {
		depth += indent / 2
	}
	return depth
}
