package rules

import (
	"fmt"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/memory"
)

var memoryDerivable = &Rule{
	ID: "memory-derivable", Kind: finding.Quality, Severity: finding.Low,
	Summary: "A memory holds a long piece of code or a list of commits.",
	Explanation: "Claude can read both from the repository, where they stay current; the copy only goes out of date. Reported are a code block of more than 20 lines, " +
		"and three or more lines in one list or block that open with a commit id. " +
		"Code in a file named for a syntax, template or example stays quiet.\n\nName the file or the commit, and keep what the code does not say: why.",
	Example: memoryExampleIndex + "- 4f1c9ab add the tenant index\n- 9b2e7d0 page parcels by id\n- c03d5e1 drop the old view\n",
	Check: eachMemoryFile(func(p *Pass, file *memory.File) {
		var code, log []*markdown.Block
		commits := map[*markdown.Block]int{}
		for _, b := range file.Markdown.Blocks {
			commits[b.Outer] += commitLines(file.Markdown.Of(b))
		}
		for _, b := range file.Markdown.Blocks {
			if commits[b.Outer] >= fewestCommits {
				log = append(log, b)
			} else if b.Kind == markdown.Fence && len(b.Spans) > longestCode && !isSpecimen(file) && isSourceCode(file.Markdown.Of(b), b.Lang) {
				code = append(code, b)
			}
		}
		p.reportBlocks(file, log, finding.Finding{
			Subject: "commits", Message: "this lists commits, which `git log` already does", Suggestion: "keep only what history does not say",
		})
		if len(code) > 0 {
			p.reportBlocks(file, code, finding.Finding{
				Subject: "code", Message: fmt.Sprintf("these %d lines of code will drift from the repository", len(code[0].Spans)),
				Suggestion: "name the file that holds the code, and keep only the reason",
			})
		}
	}),
}

// isSpecimen is true of a topic whose name says that it is there to show a form.
func isSpecimen(file *memory.File) bool {
	return file.NamedFor("syntax", "template", "example", "snippet")
}

// isSourceCode tells code from a drawing or a template in a fence.
func isSourceCode(text, lang string) bool {
	switch lang {
	case "", "text", "txt":
		return 4*(strings.Count(text, ";\n")+strings.Count(text, "{\n")+strings.Count(text, "}\n")+strings.Count(text, "):\n")) >= filledLines(text)
	case "md", "markdown", "mermaid":
		return false
	}
	return true
}

// commitLines counts the lines that open with an abbreviated or whole commit id, perhaps after a date or the word "commit".
func commitLines(text string) int {
	count := 0
	for line := range strings.Lines(text) {
		for word := range strings.FieldsSeq(line) {
			word = strings.Trim(word, "-*|`[]():")
			if word == "" || strings.EqualFold(word, "commit") || len(word) == len(time.DateOnly) && word[4] == '-' {
				continue
			}
			isHex := strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "0123456789") && strings.ContainsAny(word, "abcdef")
			if isHex && (len(word) >= 7 && len(word) <= 12 || len(word) == 40) {
				count++
			}
			break
		}
	}
	return count
}
