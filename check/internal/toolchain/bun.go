package toolchain

import (
	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
)

var _ = register(&Tool{
	Name: "bun", Tasks: packageScripts(bunRunsFile), Lockfiles: []string{"bun.lock", "bun.lockb"},
	Builtins: " a audit build c compile completions create dedupe discord feedback fmt help info init link lint list outdated patch patch-commit pm prune" +
		" publish remove repl rm test uninstall unlink update upgrade whoami why ",
	Flags: Flags{
		Plain:  " --silent -b --bun --no-orphans --parallel --sequential --no-exit-on-error --watch --hot --no-clear-screen --smol --no-install -i --no-env-file ",
		Valued: " --env-file --elide-lines --shell -r --preload --require --import --port --conditions -d --define --tsconfig-override ",
		Folder: " --cwd ", Workspace: " --filter -F ", AnyWorkspace: " --workspaces ",
	},
	Read: func(l *Line) {
		l.packageCommand(l.Args, func(l *Line, name shell.Word, args []shell.Word) {
			// These two are Bun's own, whatever scripts there are.
			if !l.AfterRun && (name.Text == "test" || name.Text == "build") {
				l.files(args, Given)
				return
			}
			if l.Workspace == "" && len(args) > 1 && l.known.Workspace.Has(args[0].Text) {
				l.Workspace, l.OrNearest = args[1].Text, true
			}
			l.MayBeProgram = true
			l.scriptOrPath(name, args, true)
		})
		l.filters(workspacePackages, l.valuesOf(l.known.Workspace))
	},
})

// bunRunsFile is true of a source file without its extension, and of a folder that has an index.
func bunRunsFile(m *Manifests, dir, name string) bool {
	extensions := []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"}
	return name == "." || m.hasFile(tree.Join(dir, name), extensions...) || m.hasFile(tree.Join(dir, name, "index"), extensions...)
}
