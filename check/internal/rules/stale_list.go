package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/lists"
)

var staleList = &Rule{
	ID: "stale-list", Kind: finding.Stale, Severity: finding.Low,
	Summary: "A list of everything in a folder or an enum lacks what the change adds.",
	Explanation: "Claude takes such a list for the whole truth. It is reported when a list, table, drawing or sentence named all of a folder's " +
		"files or packages, or all choices of an enum (three or more), or says that it is complete, and the file does not mention the new one. It needs a base.\n\n" +
		"So is a number beside a folder's path that was the count of its entries at the base, and is no longer. " +
		"A list of only some members, and one that says so (\"key files\", \"etc.\"), stay quiet.",
	Example: "-- base/CLAUDE.md --\n" +
		"The workspace has `packages/api`, `packages/web` and `packages/cli`.\n" +
		"-- base/packages/api/main.ts --\n-- base/packages/web/main.ts --\n-- base/packages/cli/main.ts --\n-- packages/worker/main.ts --\n",
	Claims: []claim.Judge{lists.Kind, lists.Counts},
}
