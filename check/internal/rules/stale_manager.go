package rules

import (
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/claim/commands"
)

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
