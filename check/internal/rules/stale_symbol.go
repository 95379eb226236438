package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/symbols"
)

var staleSymbol = &Rule{
	ID: "stale-symbol", Kind: finding.Stale, Severity: finding.Med,
	Summary: "The change removed a function, type or environment variable that the instructions still name.",
	Explanation: "It is reported when the base defined the name and no code holds it any more. This needs a base: without one, an unknown name is\n" +
		"too often a library's.\n" +
		"\n" +
		"Name what took its place, or remove the reference.",
	Example: "-- base/CLAUDE.md --\n" +
		"Round money with `roundCents()`.\n" +
		"-- base/money.ts --\n" +
		"export function roundCents(n) {}\n" +
		"-- money.ts --\n" +
		"export function toCents(n) {}\n",
	Claims: []claim.Judge{symbols.Kind},
}
