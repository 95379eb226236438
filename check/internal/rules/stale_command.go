package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/commands"
	"github.com/claudevet/claudevet/check/internal/claim/names"
	"github.com/claudevet/claudevet/check/internal/claim/refs"
)

var staleCommand = &Rule{
	ID: "stale-command", Kind: finding.Stale, Severity: finding.High,
	Summary: "A command names a script, target, package or flag that does not exist.",
	Explanation: "Claude runs the command as told, sees it fail, and guesses. These names are checked against the repository's manifests:\n" +
		"\n" +
		"| Tool | Names | Reported when |\n" +
		"|---|---|---|\n" +
		"| npm, pnpm, Yarn, Bun | scripts | missing |\n" +
		"| make, just, Task | targets, recipes, tasks | missing |\n" +
		"| Cargo, `python -m` | packages, modules | missing |\n" +
		"| Cargo | binaries, examples, tests, features | missing (low) |\n" +
		"| pnpm `--filter` and the like | packages | missing (low) |\n" +
		"| Turborepo, Deno, mise, Composer, Compose | tasks, scripts, services | missing (low) |\n" +
		"| pip, uv, Poetry | extras, groups | missing (low) |\n" +
		"| A Python, shell or Node script of yours | long flags | the script rejects them (low) |\n" +
		"| `uv run`, `poetry run` | scripts | removed |\n" +
		"| Gradle, Maven, Rake, Mix, Nx | tasks, projects, profiles | removed (low) |\n" +
		"\n" +
		"A name that was removed after the line was written is high, except in the last row. Any finding is low unless claudevet understood\n" +
		"the whole command line and build file: a variable, a generated rule or the name's presence elsewhere in the tool's files lowers it, and\n" +
		"the message says why. A script that is run by its path, and a Go package, are a `stale-path`.\n" +
		"\n" +
		"These stay quiet: a tool's own commands, programs that come with a dependency, either side of `||`, and a command with a flag that\n" +
		"claudevet does not know, such as `make -f other.mk`.\n" +
		"\n" +
		"Name something that exists, or remove the command.",
	Example: "-- CLAUDE.md --\n" +
		"Run `npm run typecheck` before committing.\n" +
		"-- package.json --\n" +
		"{\"scripts\": {\"check:types\": \"tsc --noEmit\"}}\n",
	Claims: []claim.Judge{commands.Kind, refs.Modules, names.ScriptFlag},
}
