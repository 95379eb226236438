package toolchain

var _ = register(&Tool{
	Name: "uv", Noun: "script", Format: Pyproject,
	Flags: Flags{Valued: " --python --group --extra --env-file ", Folder: " --directory --project ", Workspace: " --package ", Opaque: " --with --help -h --version "},
	Read:  readPythonRun, Installs: lockedIn("uv.lock"),
})
