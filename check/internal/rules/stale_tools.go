package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/commands"
	"github.com/claudevet/claudevet/check/internal/claim/lists"
	"github.com/claudevet/claudevet/check/internal/claim/names"
	"github.com/claudevet/claudevet/check/internal/claim/packages"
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

var stalePackageManager = &Rule{
	ID: "stale-package-manager", Kind: finding.Stale, Severity: finding.Med,
	Summary: "Instructions use a package manager that the lockfile contradicts.",
	Explanation: "Installing with another manager ignores the locked versions and leaves a second lockfile. Global installs stay quiet, and so does a\n" +
		"file that also names the right manager.\n" +
		"\n" +
		"Write the commands for the manager that owns the lockfile.",
	Example: "-- CLAUDE.md --\n" +
		"Run `npm install` after pulling.\n" +
		"-- pnpm-lock.yaml --\n" +
		"lockfileVersion: '9.0'\n",
	Claims: []claim.Judge{commands.Manager},
}

var staleDependency = &Rule{
	ID: "stale-dependency", Kind: finding.Stale, Severity: finding.Med,
	Summary: "Instructions name a library, tool, workspace package or MCP server that the project has dropped.",
	Explanation: "Claude imports the library or runs the tool that it is told about. A name is reported when a manifest declared it while the text\n" +
		"stood, none declares it now, and no code, script or workflow uses it. A renamed workspace package, crate or Go module gets its new name.\n" +
		"\n" +
		"The manifests are those of npm, Deno, Python, Cargo, Go, Ruby, Gradle, Maven, Composer, Mix, pub, NuGet and Swift, as well as\n" +
		"`.tool-versions`, `mise.toml`, `.pre-commit-config.yaml`, Compose files and `.mcp.json`.\n" +
		"\n" +
		"A package that is named like an ordinary word needs more than the word: \"the `glob` package\" counts, and \"match files with a glob\" does not.\n" +
		"\"We moved from Jest\" and \"never use Jest\" stay quiet. A finding is low in a skill or subagent, for an MCP server, for a part of a\n" +
		"name (\"Sentry\" for `sentry-rails`), and on a line that was edited since the removal.\n" +
		"\n" +
		"Name what took its place, or remove the reference.",
	Example: "-- base/CLAUDE.md --\n" +
		"Validate every request with Zod.\n" +
		"-- base/package.json --\n" +
		"{\"dependencies\": {\"zod\": \"^4.0.0\"}}\n" +
		"-- package.json --\n" +
		"{\"dependencies\": {\"valibot\": \"^1.0.0\"}}\n",
	Claims: []claim.Judge{names.Dependency},
}

var staleVersion = &Rule{
	ID: "stale-version", Kind: finding.Stale, Severity: finding.Med,
	Summary: "A stated version contradicts the manifest.",
	Explanation: "Claude writes code for the version that it is told. A well-known toolchain or framework, such as Go, Node or React, is reported when\n" +
		"every manifest disagrees. Frameworks are compared by major version. That is med in an entry of a list or table, and low in a\n" +
		"sentence, which may say anything about a version.\n" +
		"\n" +
		"Any other version is reported when a manifest had it while the text stood and has another now: that of a dependency, of a toolchain\n" +
		"(\"MSRV 1.78\", `.tool-versions`), or the project's own (\"Current version: 2.6.0\", also in frontmatter and comments). These findings\n" +
		"are low, so an update or a release blocks no merge.\n" +
		"\n" +
		"Talk of other versions stays quiet: \"since Go 1.22\", \"added in 2.2\", \"UUID v5\".\n" +
		"\n" +
		"Drop the number, since the manifest has it, or bring it up to date.",
	Example: "-- CLAUDE.md --\n" +
		"The web client uses React 18.\n" +
		"-- package.json --\n" +
		"{\"dependencies\": {\"react\": \"^19.1.0\"}}\n",
	Claims: []claim.Judge{packages.Version},
}

var staleAbsence = &Rule{
	ID: "stale-absence", Kind: finding.Stale, Severity: finding.Med,
	Summary: "Instructions say that there are no tests or no linter, and there are.",
	Explanation: "Claude believes it, and skips them. Only a bare denial about the whole project is reported, against three or more test files or a\n" +
		"linter's configuration. Fewer test files that a workflow runs, and a denial in a list (\"no bundler, linter or test suite\"), are low.\n" +
		"\n" +
		"Give the command that runs them instead.",
	Example: "-- CLAUDE.md --\n" +
		"There is no linter configured.\n" +
		"-- eslint.config.js --\n" +
		"export default [];\n",
	Claims: []claim.Judge{lists.Denials},
}
