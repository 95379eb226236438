package prose

import (
	"slices"
	"sort"
	"strings"

	"github.com/claudevet/claudevet/check/internal/markdown"
)

// inTemplate reports whether a block belongs to a Markdown template that holds fences of its own length.
// The first inner fence ends the template for a parser, but not for its writer or for Claude.
func inTemplate(doc *markdown.Document, block *markdown.Block) bool {
	// These bound the cost of one reading. The longest templates seen have half as much.
	const mostBlocks, mostBytes = 200, 20_000
	at := indexOf(doc, block)
	for _, fence := range slices.Backward(doc.Blocks[max(0, at-mostBlocks):at]) {
		isTemplate := fence.Kind == markdown.Fence && (fence.Lang == "markdown" || fence.Lang == "md" || fence.Lang == "")
		if isTemplate && strings.Contains(doc.Of(fence), "```") && !hasLongFence(doc.Source[:fence.Start]) {
			return fence.Start+templateLength(doc.Source[fence.Start:min(len(doc.Source), fence.Start+mostBytes)]) > block.Start
		}
	}
	return false
}

func indexOf(doc *markdown.Document, block *markdown.Block) int {
	return sort.Search(len(doc.Blocks), func(i int) bool { return doc.Blocks[i].Start >= block.Start })
}

// hasLongFence reports whether a text ends with the opening of a fence that three backticks do not close.
func hasLongFence(text string) bool {
	text = strings.TrimRight(text, " \t\r\n")
	opening := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Contains(opening, "````") || strings.Contains(opening, "~~~")
}

// templateLength pairs the fences in a template's text as its writer meant them: one with a language opens, and one without closes.
func templateLength(text string) int {
	length, depth := 0, 1
	for line := range strings.Lines(text) {
		if language, isFence := strings.CutPrefix(strings.TrimSpace(line), "```"); isFence && language != "" {
			depth++
		} else if isFence {
			depth--
		}
		if depth == 0 {
			return length
		}
		length += len(line)
	}
	return 0
}
