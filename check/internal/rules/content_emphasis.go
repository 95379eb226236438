package rules

import (
	"fmt"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/markdown"
	"github.com/claudevet/claudevet/check/internal/prose"
)

const (
	fewestShouted = 10
	// blocksPerShout is the share of a file's paragraphs and items, one in five, from which capitals no longer single anything out.
	blocksPerShout = 5
)

var heavyEmphasis = &Rule{
	ID: "heavy-emphasis", Kind: finding.Quality, Severity: finding.Low,
	Summary: "So much of a file is marked IMPORTANT, ALWAYS, NEVER, MUST or CRITICAL that nothing stands out.",
	Explanation: "Reported once per file, when at least ten paragraphs or list items, and one in five of them all, hold one of these words in capitals. " +
		"Code, tables and a file that also uses SHOULD, as specifications do, stay quiet.\n\nKeep capitals for the one or two rules that Claude has broken, and give the others a reason instead.",
	Example: `-- CLAUDE.md --
- ALWAYS store times in UTC.
- NEVER log tokens.
- You MUST wrap errors.
- IMPORTANT: sort imports.
- CRITICAL: close cursors.
- ALWAYS name constants.
- NEVER edit generated code.
- You MUST page by id.
- ALWAYS filter by tenant.
- NEVER sleep in tests.
`,
	Check: eachFile(func(p *Pass, doc *load.Document) {
		if !isInstruction(doc) || strings.Contains(doc.Text.Source, "SHOULD") {
			return
		}
		blocks, shouting := 0, 0
		for _, b := range doc.Markdown.Blocks {
			if b.Kind == markdown.Paragraph {
				if blocks++; prose.ShoutedIn(doc.Markdown, b) != "" {
					shouting++
				}
			}
		}
		if shouting >= fewestShouted && shouting*blocksPerShout >= blocks {
			p.Report(doc, finding.Finding{
				Message:    fmt.Sprintf("%d of %d paragraphs and items say IMPORTANT, ALWAYS, NEVER, MUST or CRITICAL, so none stands out", shouting, blocks),
				Suggestion: "keep capitals for the few rules that Claude has broken, and give the others a reason",
			})
		}
	}),
}
