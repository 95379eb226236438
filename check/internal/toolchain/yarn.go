package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
)

var _ = register(&Tool{
	Name: "yarn", Tasks: packageScripts(yarnRunsAnyway), Lockfiles: []string{"yarn.lock"},
	// Those of Yarn 1, then those that later versions add.
	Builtins: " access audit autoclean bin cache check config create generate-lock-entry global help import info init licenses link list login logout node" +
		" outdated owner pack policies publish remove tag team unlink unplug upgrade upgrade-interactive version versions why workspace workspaces" +
		" constraints dedupe explain npm patch patch-commit plugin rebuild search set stage up ",
	Flags: Flags{
		Plain:  " -s --silent --verbose --json --offline --non-interactive --no-progress --ignore-engines --frozen-lockfile --inspect --inspect-brk -T --top-level ",
		Valued: " --cache-folder --mutex --network-timeout --registry --require ", Folder: " --cwd ",
	},
	Read: func(l *Line) {
		args := l.flags(l.Args)
		if len(args) > 2 && args[0].Text == "workspace" {
			l.filters(workspacePackages, args[1:2])
			l.Workspace, args = args[1].Text, args[2:]
		}
		l.packageCommand(args, func(l *Line, name shell.Word, args []shell.Word) {
			if len(l.valuesOf(" -T --top-level ")) > 0 {
				l.RootMark, l.Workspace = "yarn.lock", ""
			}
			l.MayBeProgram = true
			l.scriptOrPath(name, args, false)
		})
	},
})

// yarnRunsAnyway knows that, since Yarn 2, a script with a colon runs from every workspace if just one has it.
func yarnRunsAnyway(m *Manifests, dir, name string) bool {
	isGlobal := strings.Contains(name, ":") && len(m.Tree.Named(".yarnrc.yml")) > 0 && len(m.index(packageJSON).byTask()[name]) == 1
	return isGlobal || needsNoScript(m, dir, name)
}
