package toolchain

import (
	"path"
	"strings"
)

var _ = register(&Tool{
	Name: "mise",
	Tasks: &List{
		Family: "mise", Noun: "task", Shared: true,
		Format: &Format{Names: []string{"mise.toml"}, Parse: parseMise, Match: func(file string) bool {
			return strings.Contains(file, "mise") && (miseConfig().MatchString(file) || miseScript().MatchString(file))
		}},
	},
	Flags: Flags{
		Plain:  " -c --continue-on-error -f --force -n --dry-run -q --quiet -r --raw -S --silent -v --verbose -y --yes --fresh-env --no-cache --no-timings --skip-deps ",
		Valued: " -j --jobs -o --output -s --shell -t --tool --timeout -E --env ", Folder: " -C --cd ",
	},
	Read: func(l *Line) {
		name, rest := l.command(l.Args)
		switch name.Text {
		case "exec", "x":
			l.run(rest[min(len(rest), len(before(rest, "--"))+1):])
			return
		case "run", "r":
			name, _ = l.command(rest)
			l.AfterRun = true
		default:
			// `mise NAME` runs a task unless mise has a command of that name, and it adds commands often.
			l.MayBeArgument = true
		}
		// These pick a task by its folder in a monorepo.
		if !strings.HasPrefix(name.Text, "//") && !strings.HasPrefix(name.Text, ":") {
			l.task(name)
		}
	},
})

var (
	miseConfig = newPattern(`(?:^|/)\.?mise(?:/config|/conf\.d/[^/]+)?(?:\.[\w-]+)*\.toml$`)
	miseScript = newPattern(`(?:^|/)\.?mise[-/]tasks/(.+)`)
	miseAlias  = newPattern(`(?m)^(?:#|//) ?\[?MISE\]? alias(?:es)? ?= ?\[?"([^"]+)"(?:, ?"([^"]+)")?`)
)

func parseMise(p *Parser) {
	if match := miseScript().FindStringSubmatch(p.Path); match != nil {
		name := strings.ReplaceAll(match[1], "/", ":")
		p.add(name, strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ":_default"))
		p.addMatches(miseAlias, p.text(p.Path))
		p.Open = p.Open || path.Ext(name) == ".toml"
		return
	}
	root := p.decode(p.Path)
	p.Open = p.Open || root.get("task_config").value != nil
	for name, task := range root.get("tasks").members() {
		p.add(append(task.get("alias").texts(), name)...)
	}
}
