package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/tree"
)

var conflictMarkers = &Rule{
	ID: "conflict-markers", Kind: finding.Contradiction, Severity: finding.High,
	Summary: "An instruction file holds an unresolved merge conflict.",
	Explanation: "Claude gets both sides and the markers, and follows either. Keep one side, or merge the two.\n\n" +
		"Markers inside a code block stay quiet, since they are usually an example, and so do `SEARCH` and `REPLACE` blocks.",
	Example: `-- CLAUDE.md (quoted) --
"<<<<<<< HEAD\nQuote fees in cents.\n=======\nQuote fees as decimal strings.\n>>>>>>> fees\n"
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if len(doc.Markdown.Blocks) == 0 || !strings.Contains(doc.Text.Source, "\n>>>>>>>") {
			return
		}
		opened, divided := 0, false
		for number := 1; number <= doc.Text.LineCount(); number++ {
			switch marker, label, _ := strings.Cut(doc.Text.Line(number), " "); {
			case marker == "<<<<<<<" && label != "SEARCH":
				if block := doc.Markdown.BlockAt(doc.Text.LineStart(number)); block == nil || !block.IsCode() {
					opened, divided = number, false
				}
			case marker == "=======":
				divided = true
			case marker == ">>>>>>>" && opened > 0 && divided:
				p.Report(doc, finding.Finding{
					Line: opened, Subject: "conflict", Suggestion: "keep one side, and remove the markers",
					Message: fmt.Sprintf("a merge conflict runs from here to line %d, so Claude gets both sides", number),
				})
				opened = 0
			}
		}
	}),
}

var unclosedFence = &Rule{
	ID: "unclosed-fence", Kind: finding.Loading, Severity: finding.High,
	Summary: "A code fence is never closed, and hides an `@` import.",
	Explanation: "Imports are not read in code, and a fence without its closing line runs on to the end of the next code block or of the file. " +
		"Add the closing line.\n\nA fence that hides no import, and an import of a file that loads anyway, stay quiet.",
	Example: "-- CLAUDE.md --\n```sh\ngo test ./...\n\n## Style\n\n@docs/style.md\n-- docs/style.md --\nWrap each error with the name of the failed operation.\n",
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if !doc.IsStanding() || doc.Shipped {
			return
		}
		for _, block := range doc.Markdown.Blocks {
			if block.Kind == markdown.Fence {
				checkSwallowedImports(p, doc, block)
			}
		}
	}),
}

// swallowed returns the lines of a fence whose closing line was forgotten, and nothing for a sound one.
func swallowed(doc *markdown.Document, fence *markdown.Block) []markdown.Span {
	if strings.TrimSpace(doc.Source[fence.End:]) == "" {
		return fence.Spans
	}
	// Only a sample of Markdown has reason to hold the opening of another fence.
	if slices.Contains([]string{"", "markdown", "md", "mdx", "text", "txt"}, fence.Lang) {
		return nil
	}
	next := slices.IndexFunc(fence.Spans, func(line markdown.Span) bool { return strings.HasPrefix(doc.In(line), "```") })
	return fence.Spans[:max(next, 0)]
}

func checkSwallowedImports(p *Pass, doc *load.Document, fence *markdown.Block) {
	for _, line := range swallowed(doc.Markdown, fence) {
		for word := range strings.FieldsSeq(doc.Markdown.In(line)) {
			name, isImport := strings.CutPrefix(strings.TrimRight(word, ".,;:)"), "@")
			if !isImport || !isProseName(name) && strings.Trim(doc.Markdown.In(line), "-* ") != word {
				continue
			}
			target, kind := p.Tree.Resolve(tree.Join(tree.Parent(doc.Path), name))
			if loaded := p.At(target); kind != tree.File || loaded != nil && loaded.IsStanding() {
				continue
			}
			importLine := doc.Text.LineNumber(line.Start)
			p.Report(doc, finding.Finding{
				Line: doc.Text.LineNumber(fence.Start) - 1, Ref: "@" + name, Subject: "fence", Suggestion: "add its closing line", Related: []finding.Place{{File: doc.Path, Line: importLine}},
				Message: fmt.Sprintf("this fence is not closed, so `@%s` on line %d is code and does not load", name, importLine),
			})
			return
		}
	}
}
