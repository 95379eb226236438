package toolchain

import "strings"

var _ = register(&Tool{
	Name: "turbo", FromNPM: true,
	Tasks: &List{
		Family: "turbo", Noun: "task", Kin: packageJSON, Shared: true,
		Format: &Format{Names: []string{"turbo.json", "turbo.jsonc"}, Parse: func(p *Parser) {
			// Version 1 calls the tasks a pipeline.
			root := p.decode(p.Path)
			for name := range membersOf(root.get("tasks"), root.get("pipeline")) {
				p.add(name[strings.LastIndexByte(name, '#')+1:])
			}
		}},
	},
	Builtins: " bin boundaries completion daemon devtools docs exec g gen generate get-mfe-port help hook info link login logout ls prune query scan setup telemetry unlink ",
	Flags: Flags{
		Plain:  " --force --remote-only --no-cache --dry --dry-run --daemon --no-daemon --summarize --parallel --continue --affected --only --color --no-color --no-update-notifier ",
		Valued: " -F --filter --cache --cache-dir --concurrency --env-mode --output-logs --log-order --log-prefix --ui --global-deps ", Folder: " --cwd ",
	},
	Read: func(l *Line) {
		names := l.operands(l.Args)
		if len(names) == 0 || l.Tool.Builtins.Has(names[0].Text) {
			return
		}
		if names[0].Text == "run" || names[0].Text == "watch" {
			names = names[1:]
		}
		for _, name := range names {
			l.task(name.From(strings.LastIndexByte(name.Text, '#') + 1))
		}
		l.filters(turboPackages, l.valuesOf(" -F --filter "))
	},
})

var turboPackages = &List{Family: workspacePackages.Family, Noun: "package", OfProjects: true, Format: workspacePackages.Format, Shared: true}
