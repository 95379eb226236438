package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/names"
	"github.com/claudevet/claudevet/check/internal/claim/refs"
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

var staleName = &Rule{
	ID: "stale-name", Kind: finding.Stale, Severity: finding.Med,
	Summary: "Instructions name a skill, slash command or subagent that the repository removed.",
	Explanation: "Only a name that the repository once defined is reported, since any other may be built in, the user's own or a plugin's.\n" +
		"A subagent whose `name` a change alters counts as renamed. Skills that moved into a submodule stay quiet.\n" +
		"\n" +
		"Name what took its place, or remove the reference.",
	Example: "-- base/CLAUDE.md --\n" +
		"Finish with `/ship-it`.\n" +
		"-- base/.claude/commands/ship-it.md --\n" +
		"Open a pull request for the current branch.\n" +
		"-- .claude/commands/ship-it.md (deleted) --\n",
	Claims: []claim.Judge{names.Skill},
}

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

var staleValue = &Rule{
	ID: "stale-value", Kind: finding.Stale, Severity: finding.Low,
	Summary: "The change altered a port, limit or default, and the instructions still give the old one.",
	Explanation: "It is reported when the change replaces one value on a line of code or configuration, and a line of the instructions has the old value " +
		"beside the same name, or as a port. It needs a base. A port that other code still uses, and a line that gives both values, stay quiet. " +
		"No value is taken from a file that is untracked, ignored or made for secrets.\n\n" +
		"Write the new value, or point to the file that holds it.",
	Example: `-- base/CLAUDE.md --
Uploads are limited by MAX_UPLOAD_MB (default: 25).
-- base/config.py --
MAX_UPLOAD_MB = 25
-- config.py --
MAX_UPLOAD_MB = 100
`,
	Claims: []claim.Judge{names.Value},
}
