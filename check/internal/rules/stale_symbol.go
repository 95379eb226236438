package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/names"
)

var staleSymbol = &Rule{
	ID: "stale-symbol", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A function, type, variable, key, route, flag or other name that the instructions give is gone from the code.",
	Explanation: "It is reported when the project's code had the name at the base, or when the line was written, and no code and no path has it now. " +
		"The search knows no language. Comments, documents and instructions keep no name alive. " +
		"A guide in a subfolder is also held to that folder's own code.\n\n" +
		"It is med for a name in a code span whose declaration the change removes. It is low for anything else: " +
		"a key, label or library's name, one in running text, one that a test still has, and one that went before the change. " +
		"Names that went earlier need the old files, which a blobless or shallow clone lacks.\n\n" +
		"Name what took its place, or remove the reference.",
	Example: "-- base/CLAUDE.md --\n" +
		"Round money with `roundCents()`.\n" +
		"-- base/money.ts --\n" +
		"export function roundCents(n) {}\n" +
		"-- money.ts --\n" +
		"export function toCents(n) {}\n",
	Claims: []claim.Judge{names.Symbol},
}
