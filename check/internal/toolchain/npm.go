package toolchain

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
)

var _ = register(&Tool{
	Name: "npm", Tasks: packageScripts(needsNoScript),
	// Projects of every package manager ignore package-lock.json.
	Lockfiles: []string{"package-lock.json", "npm-shrinkwrap.json"}, LockfileOptional: true,
	Flags: Flags{
		Plain:  " -s --silent -q --quiet -d --verbose -f --force --ignore-scripts --foreground-scripts --color --no-color --no-progress --offline --json ",
		Valued: " --loglevel --script-shell --node-options --registry --cache ", Folder: " -C --prefix ",
		Workspace: " -w --workspace ", AnyWorkspace: " --workspaces -ws --ws --include-workspace-root ",
	},
	Read: func(l *Line) {
		l.packageCommand(l.Args, npmScript)
		l.filters(npmWorkspaces, l.valuesOf(l.known.Workspace))
	},
})

// npmWorkspaces may also be given by their folder, or one above it.
var npmWorkspaces = &List{
	Family: workspacePackages.Family, Noun: "package", OfProjects: true, Format: workspacePackages.Format, Shared: true,
	Implies: func(m *Manifests, _, name string) bool {
		name = tree.Join(name)
		return slices.ContainsFunc(m.Tree.Ending(name), func(folder string) bool { return m.hasFile(strings.TrimSuffix(folder, name), "package.json") })
	},
}

// npmShortcuts are the commands that run a script without `run`.
var npmShortcuts = map[string]string{"test": "test", "t": "test", "tst": "test", "start": "start", "stop": "stop"}

func npmScript(l *Line, name shell.Word, args []shell.Word) {
	// npm reads its own flags after the script's name too.
	l.operands(args)
	switch script := npmShortcuts[name.Text]; {
	case l.AfterRun:
		l.scriptOrPath(name, args, false)
	case script != "":
		l.nameAs(l.Tool.Tasks, name, script)
		l.files(args, Given)
	case name.Text == "init" || name.Text == "create":
		// It makes the workspace that it is given.
		l.settings = nil
	}
}
