package toolchain

import "github.com/claudevet/claudevet/check/internal/shell"

var _ = register(packageManager(&Tool{
	Name: "npm", Builtins: packageBuiltins,
	// Projects of every package manager ignore package-lock.json.
	Lockfiles: []string{"package-lock.json", "npm-shrinkwrap.json"}, LockfileOptional: true,
	Flags: Flags{Valued: " --loglevel ", Folder: " -C --prefix ", Workspace: " -w --workspace ", AnyWorkspace: " --workspaces -ws ", Opaque: packageOpaqueFlags},
	Read:  func(l *Line) { l.packageCommand(l.Args, npmScript) },
}))

func npmScript(l *Line, args []shell.Word) {
	if !l.AfterRun && args[0].Text != "test" {
		return
	}
	// npm reads its own flags after the script's name too.
	for rest := before(args[1:], "--"); len(rest) > 0; rest = rest[min(1, len(rest)):] {
		var ok bool
		if rest, ok = l.flags(rest); !ok {
			return
		}
	}
	l.scriptOrPath(args, false)
}
