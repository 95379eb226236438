package toolchain

import "github.com/claudevet/claudevet/check/internal/shell"

var _ = register(packageManager(&Tool{
	Name: "yarn", Builtins: packageBuiltins, Lockfiles: []string{"yarn.lock"},
	Flags: Flags{Folder: " --cwd ", Opaque: packageOpaqueFlags},
	Read: func(l *Line) {
		args, ok := l.flags(l.Args)
		if ok && len(args) > 2 && args[0].Text == "workspace" {
			l.Workspace, args = args[1].Text, args[2:]
		}
		l.packageCommand(args, func(l *Line, args []shell.Word) {
			l.MayBeProgram = true
			l.scriptOrPath(args, false)
		})
	},
}))
