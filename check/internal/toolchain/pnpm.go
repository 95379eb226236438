package toolchain

import "github.com/claudevet/claudevet/check/internal/shell"

var _ = register(packageManager(&Tool{
	Name: "pnpm", Builtins: packageBuiltins, Lockfiles: []string{"pnpm-lock.yaml"},
	Flags: Flags{
		Valued: " --loglevel --reporter ", Folder: " -C --dir --prefix ", Workspace: " --filter -F --package ",
		AnyWorkspace: " -r --recursive -w --workspace-root ", Opaque: packageOpaqueFlags,
	},
	Read: func(l *Line) {
		l.packageCommand(l.Args, func(l *Line, args []shell.Word) {
			l.MayBeProgram = !l.AfterRun
			l.scriptOrPath(args, false)
		})
	},
}))
