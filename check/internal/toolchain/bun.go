package toolchain

import "github.com/claudevet/claudevet/check/internal/shell"

var _ = register(packageManager(&Tool{
	Name: "bun", Builtins: packageBuiltins + "test build ", Lockfiles: []string{"bun.lock", "bun.lockb"},
	Flags: Flags{Valued: " --env-file ", Folder: " --cwd ", Workspace: " --filter -F ", AnyWorkspace: " --workspaces ", Opaque: packageOpaqueFlags},
	Read: func(l *Line) {
		l.packageCommand(l.Args, func(l *Line, args []shell.Word) {
			l.MayBeProgram = true
			l.scriptOrPath(args, true)
		})
	},
}))
