package toolchain

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file holds what npm, pnpm, Yarn and Bun share.

// pnpm also reads the last two.
var packageFileNames = []string{"package.json", "package.yaml", "package.json5"}

type packageFile struct {
	Name            string
	Bin             any
	Scripts         map[string]any
	Dependencies    map[string]string
	DevDependencies map[string]string `yaml:"devDependencies"`
	Engines         map[string]string
}

func decodePackage(p *Parser) (file packageFile) {
	if strings.HasSuffix(p.Path, ".yaml") {
		p.decodeYAML(p.Path, &file)
	} else {
		p.decodeJSON(&file)
	}
	p.Name = file.Name
	return file
}

// PackageJSON is the manifest of a JavaScript package.
var PackageJSON = &Format{Names: packageFileNames, ListsDependencies: true, Parse: func(p *Parser) {
	file := decodePackage(p)
	for name, body := range file.Scripts {
		p.Tasks[name] = fmt.Sprint(body)
	}
	for _, group := range []map[string]string{file.Engines, file.DevDependencies, file.Dependencies} {
		maps.Copy(p.Dependencies, group)
	}
	switch bin := file.Bin.(type) {
	case string:
		p.programs = []string{path.Base(file.Name)}
	case map[string]any:
		p.programs = slices.Collect(maps.Keys(bin))
	}
}}

// workspacePackages are what a filter picks. pnpm finds one without its scope, and npm calls one that has no name by its folder.
var workspacePackages = &List{
	Family: "package", Noun: "package", OfProjects: true, Outcome: "runs nothing", Shared: true,
	Format: &Format{Names: packageFileNames, ListsDependencies: true, Parse: func(p *Parser) {
		name := cmp.Or(decodePackage(p).Name, path.Base(tree.Parent(p.Path)))
		p.add(name, path.Base(name))
	}},
}

// UsualScripts are names that most projects give a script, and that no installed program has.
const UsualScripts vocab.Words = " build dev start test lint typecheck type-check format fmt clean e2e preview coverage "

// packageScripts makes the list of one package manager, which may run some names without a script.
func packageScripts(implies func(m *Manifests, dir, name string) bool) *List {
	return &List{
		Family: "script", Noun: "script", Format: PackageJSON, Proven: true, OwnFolder: true,
		Implies: implies, Installs: comesWithPackage, MeansTask: meansScript,
	}
}

func meansScript(m *Manifests, task *Task) bool {
	if task.Tool.Builtins.Has(task.Key) && !task.AfterRun {
		return false
	}
	return strings.Contains(task.Key, ":") || UsualScripts.Has(task.Key) || task.AfterRun && isNoProgram(m, task.Key)
}

// hasDefaultScript is true of the scripts that npm, pnpm and Yarn supply themselves.
func hasDefaultScript(m *Manifests, dir, name string) bool {
	return name == "env" || name == "restart" || name == "start" && m.hasFile(tree.Join(dir, "server"), ".js")
}

const (
	installCommands vocab.Words = " install i ci add "
	execCommands    vocab.Words = " exec x dlx "
	runCommands     vocab.Words = " run run-script "
	// With these, an install leaves the project's lockfile alone.
	noInstallFlags vocab.Words = " -g --global --location --help -h --no-save --no-package-lock --dry-run "
)

// packageCommand reads a package manager's line from its command on. It hands a script's name and arguments to script.
func (l *Line) packageCommand(args []shell.Word, script func(l *Line, name shell.Word, args []shell.Word)) {
	switch verb, rest := l.command(args); {
	case verb.Text == "":
	case runCommands.Has(verb.Text):
		if name, rest := l.command(rest); name.Text != "" {
			l.AfterRun = true
			script(l, name, rest)
		}
	case installCommands.Has(verb.Text):
		if l.operands(rest); len(l.valuesOf(noInstallFlags)) == 0 {
			l.record(&l.uses.Installs, verb)
		}
		// Most of an install's flags are not listed, and none changes what a filter means.
		l.UnknownFlag = ""
	case execCommands.Has(verb.Text):
		l.run(rest)
	case l.Tool.Builtins.Has(verb.Text) && !UsualScripts.Has(verb.Text):
		l.files(rest, Given)
	default:
		script(l, verb, rest)
	}
}

// scriptOrPath records a script, or the file that stands in its place, and its arguments.
func (l *Line) scriptOrPath(name shell.Word, args []shell.Word, runsFiles bool) {
	switch tool := tools[name.Text]; {
	case l.UnknownFlag == "" && (strings.Contains(name.Text, "/") || runsFiles && vocab.LooksLikeFile(name.Text)):
		l.script(name, args)
	case tool != nil && tool.FromNPM && l.MayBeProgram:
		l.run(append([]shell.Word{name}, args...))
	default:
		l.task(name)
		l.files(args, Given)
	}
}

// filters records the packages that some selectors name. A selector may also ask for dependents, as in "...^web".
func (l *Line) filters(packages *List, selectors []shell.Word) {
	for _, selector := range selectors {
		switch name := selector.Trim(".^"); {
		case strings.HasPrefix(selector.Text, "./") && selector.IsLiteral():
			l.file(selector, Given)
		case name.Text == "" || strings.ContainsAny(name.Text[:1], "!/") || strings.ContainsAny(name.Text[1:], "@#"):
		default:
			l.unfiltered().names(packages, name)
		}
	}
}
