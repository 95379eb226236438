package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/names"
)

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
