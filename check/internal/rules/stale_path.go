package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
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
