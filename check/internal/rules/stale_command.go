package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/commands"
	"github.com/claudevet/claudevet/check/internal/claim/modules"
)

var staleCommand = &Rule{
	ID: "stale-command", Kind: finding.Stale, Severity: finding.High,
	Summary: "A command runs a script, target or module that does not exist.",
	Explanation: "Claude runs the command as told, sees it fail, and guesses. Commands are parsed as shell and checked for npm, pnpm, Yarn and Bun\n" +
		"scripts, make targets, just recipes, Task tasks, uv and Poetry scripts, `python -m` modules and `cargo -p` packages. A script that\n" +
		"is run by its path, and a Go package, are a `stale-path`.\n" +
		"\n" +
		"Built-in subcommands and programs that come with a dependency stay quiet, and so does any command whose list of targets cannot be\n" +
		"known, such as a makefile that includes a generated one. uv and Poetry run any installed program, so their scripts need a base.\n" +
		"\n" +
		"Name a script that exists, or remove the command.",
	Example: "-- CLAUDE.md --\n" +
		"Run `npm run typecheck` before committing.\n" +
		"-- package.json --\n" +
		"{\"scripts\": {\"check:types\": \"tsc --noEmit\"}}\n",
	Claims: []claim.Judge{commands.Kind, modules.Kind},
}
