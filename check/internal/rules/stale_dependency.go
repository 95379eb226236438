package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/names"
)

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
