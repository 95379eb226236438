package toolchain

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{Name: "docker-compose", Tasks: composeServices, Flags: composeFlags, Read: func(l *Line) {
	l.files(l.Args, Given)
	readCompose(l, l.Args)
}}, "podman-compose")

var _ = register(&Tool{Name: "docker", Tasks: composeServices, Flags: composeFlags, Read: func(l *Line) {
	if l.files(l.Args, Given); len(l.Args) > 0 && l.Args[0].Text == "compose" {
		readCompose(l, l.Args[1:])
	}
}})

// A service counts in whichever file it is, since variables and flags combine the files in many ways.
var composeServices = &List{
	Family: "compose", Noun: "service", Kin: filesWith("#", ".yml", ".yaml"), Shared: true,
	Format: &Format{Names: []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}, Match: isComposeFile, Parse: func(p *Parser) { parseCompose(p, p.Path) }},
}

func isComposeFile(file string) bool {
	return (strings.HasSuffix(file, ".yml") || strings.HasSuffix(file, ".yaml")) && HasWord(strings.NewReplacer("-", " ", "_", " ").Replace(file), "compose") &&
		!strings.HasPrefix(file, ".github/")
}

func parseCompose(p *Parser, file string) {
	root := p.decode(file)
	for name := range root.get("services").members() {
		p.add(name)
	}
	for _, include := range root.get("include").items() {
		for _, name := range append(include.texts(), include.get("path").texts()...) {
			parseCompose(p, path.Join(path.Dir(file), name))
		}
	}
}

var composeFlags = Flags{
	Plain: " --compatibility --dry-run ", Valued: " -f --file -p --project-name --profile --env-file --ansi --progress --parallel --project-directory ",
}

// composeCommands holds the flags of the commands that take services. The same letter means different things to them.
var composeCommands = map[string]*Flags{
	"up": {
		Plain: " -d --detach --build --no-build --force-recreate --no-recreate --no-deps --no-start --no-color --remove-orphans --quiet-pull --wait -w --watch" +
			" -V --renew-anon-volumes --abort-on-container-exit -y --yes ",
		Valued: " --exit-code-from --pull --scale -t --timeout --wait-timeout --attach --no-attach ",
	},
	"run": {
		Plain:  " --rm --build -d --detach -i --interactive -t -T --no-tty --no-deps -P --service-ports --use-aliases --remove-orphans -q --quiet ",
		Valued: " -e --env --entrypoint --name -l --label -p --publish -u --user -v --volume -w --workdir --pull ",
	},
	"exec":    {Plain: " -d --detach -i -t -T --no-tty --privileged ", Valued: " -e --env --index -u --user -w --workdir "},
	"logs":    {Plain: " -f --follow --no-color --no-log-prefix -t --timestamps ", Valued: " -n --tail --since --until --index "},
	"build":   {Plain: " --no-cache --pull --push -q --quiet --with-dependencies ", Valued: " --build-arg --builder --progress "},
	"restart": {Plain: " --no-deps ", Valued: " -t --timeout "},
	"stop":    {Valued: " -t --timeout "},
	"start":   {},
	"pull":    {Plain: " -q --quiet "},
	"ps":      {Plain: " -a --all -q --quiet "},
}

func readCompose(l *Line, args []shell.Word) {
	verb, rest := l.command(args)
	for _, file := range l.valuesOf(" -f --file ") {
		if !file.IsLiteral() || !isComposeFile(file.Text) || len(file.Text) > 0 && strings.ContainsAny(file.Text[:1], "/~") {
			l.UnknownFlag = "--file"
		}
	}
	if l.known = composeCommands[verb.Text]; l.known == nil {
		return
	}
	if vocab.Words(" run exec ").Has(verb.Text) {
		service, _ := l.command(rest)
		l.task(service)
	} else {
		l.names(l.Tool.Tasks, l.operands(rest)...)
	}
}
