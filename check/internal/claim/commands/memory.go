package commands

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/markdown"
)

// isListedUnderStranger reports whether a memory gives a command in an item or row that opens with the name of a folder that is
// not here. That is how it lists a user's other repositories.
func isListedUnderStranger(c claim.Case[*command]) bool {
	block := c.Claim.Block
	if !c.Doc.IsMemory() || block == nil {
		return false
	}
	for _, span := range block.Spans {
		if span.Kind == markdown.Code {
			name := strings.TrimSuffix(c.Doc.Markdown.In(span), "/")
			return c.LeadsItem(&claim.Spot{Start: span.Start, Block: block}) && !strings.ContainsAny(name, " .") && len(c.Tree.Named(name)) == 0 && !c.Exists(name)
		}
	}
	return false
}
