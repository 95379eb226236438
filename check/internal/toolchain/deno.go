package toolchain

var _ = register(&Tool{
	Name: "deno",
	Tasks: &List{
		Family: "deno", Noun: "task",
		// Deno runs the scripts of package.json as tasks too.
		Format: &Format{Names: []string{"deno.json", "deno.jsonc", "package.json"}, ListsDependencies: true, Parse: func(p *Parser) {
			root := p.decode(p.Path)
			p.Name = root.get("name").text()
			p.addKeys(root.get("scripts"), root.get("tasks"))
		}},
	},
	Flags: Flags{Plain: " -q --quiet --no-prefix --unstable --frozen --no-lock ", Folder: " --cwd ", Workspace: " -f --filter ", AnyWorkspace: " -r --recursive "},
	Read: func(l *Line) {
		if len(l.Args) == 0 || l.Args[0].Text != "task" {
			l.readInterpreter(l.Tool.Name)
			return
		}
		name, rest := l.command(l.Args[1:])
		l.AfterRun = true
		l.task(name)
		l.files(rest, Given)
	},
})

var denoSpecifier = newPattern(`^(?:npm|jsr):/?(@?[^@]+)(?:@([^/]+))?`)

func readDeno(l *list, root node) {
	l.add(Own, root.get("name").text(), root.get("version").text())
	for _, specifier := range root.get("imports").members() {
		l.addMatches(Dependency, denoSpecifier, specifier.text())
	}
}
