package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/names"
	"github.com/claudevet/claudevet/check/internal/claim/refs"
)

var stalePointer = &Rule{
	ID: "stale-pointer", Kind: finding.Stale, Severity: finding.Low,
	Summary: "The file exists, but the function, line or section that the instructions point to is elsewhere.",
	Explanation: "It is reported when\n\n" +
		"- a function or type is named beside a file that had it when the line was written, and no longer has it;\n" +
		"- a name stands beside `file:line`, and is more than 25 lines away;\n" +
		"- a section is named in quotes or bold, and the document has lost that heading since.\n\n" +
		"Name the new place. Line numbers go out of date with every edit, so drop them.",
	Example: "-- base/CLAUDE.md --\n" +
		"Round money with `roundCents()` in `src/cart.ts`.\n" +
		"-- base/src/cart.ts --\nexport function roundCents(n) {}\nexport function total() {}\n" +
		"-- src/cart.ts --\nexport function total() {}\n" +
		"-- src/money.ts --\nexport function roundCents(n) {}\n",
	Claims: []claim.Judge{names.Pointer, refs.Sections},
}
