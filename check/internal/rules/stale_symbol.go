package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/symbols"
)

var staleSymbol = &Rule{
	ID: "stale-symbol", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A function, type, constant, variable, key, route, flag or subcommand that the instructions name is gone from the code.",
	Explanation: "It is reported when this repository defined the name at the base, or when the line was written, and its code has it no more. " +
		"Comments, tests, fixtures and changelogs do not keep a name alive. Names are read in code spans, prose, code blocks and directory trees. " +
		"Where the diff shows a rename, the message gives the new name.\n\n" +
		"A name that the repository only used, or never had, stays quiet: it is nearly always a library's. " +
		"It is med for a declaration or variable that the change removes and a code span names, and low otherwise. " +
		"Without a base this needs the old files, which a blobless or shallow clone lacks.\n\n" +
		"Name what took its place, or remove the reference.",
	Example: "-- base/CLAUDE.md --\n" +
		"Round money with `roundCents()`.\n" +
		"-- base/money.ts --\n" +
		"export function roundCents(n) {}\n" +
		"-- money.ts --\n" +
		"export function toCents(n) {}\n",
	Claims: []claim.Judge{symbols.Kind},
}
