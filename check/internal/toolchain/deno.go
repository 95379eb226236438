package toolchain

import "fmt"

var _ = register(&Tool{
	Name: "deno",
	Tasks: &List{
		Family: "deno", Noun: "task",
		// Deno runs the scripts of package.json as tasks too.
		Format: &Format{Names: []string{"deno.json", "deno.jsonc", "package.json"}, ListsDependencies: true, Parse: func(p *Parser) {
			var file struct {
				Name           string
				Tasks, Scripts map[string]any
			}
			p.decodeJSON(&file)
			p.Name = file.Name
			for _, tasks := range []map[string]any{file.Scripts, file.Tasks} {
				for name, body := range tasks {
					p.Tasks[name] = fmt.Sprint(body)
				}
			}
		}},
	},
	// --cwd says where the task runs, not where it is defined.
	Flags: Flags{Plain: " -q --quiet --no-prefix --unstable --frozen --no-lock ", Valued: " --cwd ", Workspace: " -f --filter ", AnyWorkspace: " -r --recursive "},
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
