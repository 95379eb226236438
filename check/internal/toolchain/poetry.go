package toolchain

var _ = register(&Tool{
	Name: "poetry", Tasks: pythonScripts("poetry"),
	Flags: Flags{
		Plain:  " -q --quiet -v --verbose -n --no-interaction --ansi --no-ansi --no-cache --no-root --sync --all-extras --all-groups --only-root --compile ",
		Valued: " -E --extras --with --without --only ", Folder: " -C --directory ", Workspace: " -P --project ",
	},
	Read: func(l *Line) {
		switch verb, rest := l.command(l.Args); verb.Text {
		case "run":
			l.pythonRun(rest)
		case "install", "sync":
			l.operands(rest)
			l.pythonNames(pythonExtras, l.itemsOf(" -E --extras "))
			l.pythonNames(pythonGroups, l.itemsOf(" --with --without --only "))
		}
	},
})
