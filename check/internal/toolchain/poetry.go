package toolchain

var _ = register(&Tool{
	Name: "poetry", Noun: "script", Format: Pyproject,
	Flags: Flags{Folder: " -C --directory --project ", Opaque: " --help -h --version "},
	Read:  readPythonRun, Installs: lockedIn("poetry.lock"),
})
