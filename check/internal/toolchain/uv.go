package toolchain

var _ = register(&Tool{
	Name: "uv", Tasks: pythonScripts("uv"),
	Flags: Flags{
		Plain: " --all-extras --dev --no-dev --only-dev --no-default-groups --all-groups --no-editable --exact --inexact --no-env-file --isolated --active" +
			" --no-sync --locked --frozen --no-install-project --no-install-workspace -U --upgrade --reinstall --refresh --compile-bytecode -n --no-cache" +
			" -q --quiet -v --verbose --offline --no-progress --no-sources -s --script ",
		Valued: " --extra --no-extra --group --no-group --only-group --env-file -p --python --index --default-index --resolution --prerelease" +
			" -P --upgrade-package --reinstall-package --link-mode --cache-dir --color -w --with --with-editable --with-requirements ",
		Folder: " --directory ", Workspace: " --package --project ", AnyWorkspace: " --all-packages ",
	},
	Read: func(l *Line) {
		switch verb, rest := l.command(l.Args); verb.Text {
		case "run":
			// What these add may bring the program.
			if rest = l.flags(rest); len(l.valuesOf(" -w --with --with-editable --with-requirements ")) > 0 {
				l.UnknownFlag = "--with"
			}
			l.pythonRun(rest)
		case "sync":
			l.operands(rest)
		case "pip":
			l.pipInstall(rest)
			return
		default:
			return
		}
		l.pythonNames(pythonExtras, l.itemsOf(" --extra "))
		l.pythonNames(pythonGroups, l.valuesOf(" --group --only-group "))
	},
})
