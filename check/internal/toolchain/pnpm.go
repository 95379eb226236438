package toolchain

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
)

var _ = register(&Tool{
	Name: "pnpm", Tasks: packageScripts(needsNoScript), Lockfiles: []string{"pnpm-lock.yaml"},
	Builtins: " access add adduser approve approve-builds audit bin bugs c cache cat-file cat-index catalog change ci clean clean-install completion config" +
		" create dedupe deploy deprecate dislink dist-tag dist-tags docs doctor edit env fetch find find-hash fund get help home ic ignored-builds import" +
		" info init install-clean install-test issues it la lane licences licenses link list ll ln login logout ls m multi outdated owner owners pack" +
		" pack-app patch patch-commit patch-remove peers permissions ping pipeline pkg prefix profile prune publish purge rb rebuild recursive remove" +
		" repo restart rm root rt runtime s sbom se search self-update server set set-script setup shim show ss stage star stars store t tasks team" +
		" token tst un undeprecate uni uninstall unlink unpublish unstar up update upgrade v version view whoami why with ",
	Flags: Flags{
		Plain: " -s --silent --sequential --parallel --stream --aggregate-output --use-stderr --color --no-color --no-progress --no-bail --bail" +
			" --sort --no-sort --reverse --fail-if-no-match --report-summary --reporter-hide-prefix --shell-mode -c -w --workspace-root --ignore-workspace ",
		Valued: " --loglevel --reporter --workspace-concurrency --resume-from --env-file --test-pattern --changed-files-ignore-pattern --package ",
		Folder: " -C --dir --prefix ", Workspace: " --filter -F --filter-prod ", AnyWorkspace: " -r --recursive --parallel --include-workspace-root ",
	},
	Read: func(l *Line) {
		l.packageCommand(l.Args, pnpmScript)
		l.filters(workspacePackages, l.valuesOf(l.known.Workspace))
	},
})

func pnpmScript(l *Line, name shell.Word, args []shell.Word) {
	// Between slashes stands a pattern for several scripts.
	if strings.HasPrefix(name.Text, "/") {
		return
	}
	if len(l.valuesOf(" -w --workspace-root ")) > 0 {
		l.RootMark, l.AnyWorkspace = "pnpm-workspace.yaml", l.AnyWorkspace || l.Workspace != ""
	}
	// A flag after the name goes to the script, but whoever wrote it meant the packages that it picks.
	late := slices.IndexFunc(args, func(arg shell.Word) bool {
		flag, _, _ := strings.Cut(arg.Text, "=")
		return l.known.Workspace.Has(flag) || flag == "-r" || flag == "--recursive"
	})
	tool := tools[name.Text]
	if late >= 0 && l.Workspace == "" && (tool == nil || !tool.FromNPM) {
		unknown := l.UnknownFlag
		l.flags(args[late:])
		l.OrNearest, l.UnknownFlag = true, unknown
	}
	l.MayBeProgram = !l.AfterRun
	l.scriptOrPath(name, args, false)
}
