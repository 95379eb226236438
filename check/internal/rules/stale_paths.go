package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/lists"
	"github.com/claudevet/claudevet/check/internal/claim/paths"
	"github.com/claudevet/claudevet/check/internal/claim/refs"
)

var stalePath = &Rule{
	ID: "stale-path", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A file or folder that the instructions name is not there.",
	Explanation: "Claude wastes turns looking for it, or makes it anew. A path is reported only on evidence. The finding is med if the path was there when\n" +
		"the line was last written, and has been moved or deleted since. All else is low: a path that went before that, or that is\n" +
		"stated plainly and never was there; a bare name that fits something else too; an entry that is not in the folder which heads its list;\n" +
		"a pattern that matches nothing; and an import by a `tsconfig.json` alias in a sample.\n" +
		"\n" +
		"Paths are read in code spans, prose, tables, commands, directory trees and a skill's description. They may start from the root, the\n" +
		"file's folder, the skill's folder, a folder that the text names, or be the end of a longer path. Examples, placeholders, ignored and\n" +
		"generated files, files to be made and notes of a removal stay quiet. A plugin's skill is held only to its own bundled files.\n" +
		"With `--user`, your own files and memory are also held to the programs and documents that they name under `~/`.\n" +
		"\n" +
		"Write the new path, or remove the reference. A fix is sure only if the move is beyond doubt and the mention can mean nothing else.",
	Example: "-- base/CLAUDE.md --\n" +
		"Sessions are checked in `src/auth.ts`.\n" +
		"-- base/src/auth.ts --\n" +
		"export const check = () => true;\n" +
		"-- src/auth.ts (deleted) --\n" +
		"-- src/auth/index.ts --\n" +
		"export const check = () => true;\n",
	Claims: []claim.Judge{paths.Kind, refs.HomePaths, refs.Aliases},
}

var staleLink = &Rule{
	ID: "stale-link", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A Markdown link leads to no file.",
	Explanation: "Claude follows links to find detail, and gets nothing from this one. A link that is written from the root instead of its own\n" +
		"folder still counts as working. URLs are never fetched.\n" +
		"\n" +
		"Correct the link, or remove it.",
	Example: "-- CLAUDE.md --\n" +
		"Read [the release guide](docs/release.md) before tagging.\n" +
		"-- docs/setup.md --\n" +
		"# Setup\n",
	Claims: []claim.Judge{paths.Links},
}

var staleAnchor = &Rule{
	ID: "stale-anchor", Kind: finding.Stale, Severity: finding.Low,
	Summary: "A link points to a heading that does not exist.",
	Explanation: "The section was renamed or removed, so the link may no longer deliver what it promises. Only letters and digits are compared, since\n" +
		"sites make anchors in different ways.\n" +
		"\n" +
		"Link to a heading that exists, or drop the anchor.",
	Example: "-- CLAUDE.md --\n" +
		"Mind [the limits](#rate-limits).\n" +
		"\n" +
		"## Retry budget\n",
	Claims: []claim.Judge{refs.Anchors},
}

var staleImport = &Rule{
	ID: "stale-import", Kind: finding.Stale, Severity: finding.High,
	Summary: "An `@` import names a file that does not exist.",
	Explanation: "Claude Code skips a missing import without a word, so its guidance never arrives. Handles, decorators, scoped packages, ignored\n" +
		"files and `@~/` stay quiet.\n" +
		"\n" +
		"Correct the path, or remove the import.",
	Example: "-- CLAUDE.md --\n" +
		"@docs/style.md\n",
	Claims: []claim.Judge{refs.Imports},
}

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
