package toolchain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file holds what npm, pnpm, Yarn and Bun share.

// packageFormat reads the manifest of a JavaScript package. pnpm also reads the last two names.
func packageFormat(list func(*Parser, node)) *Format {
	return &Format{Names: []string{"package.json", "package.yaml", "package.json5"}, ListsDependencies: true, Parse: func(p *Parser) {
		root := p.decode(p.Path)
		p.Name = root.get("name").text()
		list(p, root)
	}}
}

var packageJSON = packageFormat(func(p *Parser, root node) { p.addKeys(root.get("scripts")) })

// packagePrograms lists a package's own programs, and takes each dependency to bring one of its name.
var packagePrograms = packageFormat(func(p *Parser, root node) {
	if p.addKeys(root.get("bin")); root.get("bin").text() != "" {
		p.add(path.Base(p.Name))
	}
	for _, dependency := range p.dependencies() {
		scope, _, _ := strings.Cut(strings.TrimPrefix(dependency, "@"), "/")
		p.add(slices.DeleteFunc([]string{scope, strings.TrimSuffix(path.Base(dependency), "-cli")}, IsScriptName)...)
	}
})

// workspacePackages are what a filter picks. pnpm finds one without its scope, and npm calls one that has no name by its folder.
var workspacePackages = &List{
	Family: "package", Noun: "package", OfProjects: true, Outcome: "runs nothing", Shared: true,
	Format: packageFormat(func(p *Parser, _ node) {
		name := cmp.Or(p.Name, path.Base(tree.Parent(p.Path)))
		p.add(name, path.Base(name))
	}),
}

// UsualScripts are names that most projects give a script, and that no installed program has.
const UsualScripts vocab.Words = " build dev start test lint typecheck type-check format fmt clean e2e preview coverage "

// IsScriptName reports whether a name is unlike that of any program.
func IsScriptName(name string) bool { return UsualScripts.Has(name) || strings.Contains(name, ":") }

var (
	packageSettings = &Format{Names: []string{".npmrc"}}
	packagePlugins  = filesWith("", ".yarn/plugins/", ".pnpmfile.")
	// Bun's lockfile, and Yarn's since version 2, name each package's programs after "bin".
	packageLocks = &Format{Names: []string{"bun.lock", "yarn.lock"}}
)

// packageScripts makes the list of one package manager, which may run some names without a script.
func packageScripts(implies func(m *Manifests, dir, name string) bool) *List {
	return &List{
		Family: "script", Noun: "script", Format: packageJSON, Kin: packagePlugins, Exact: true, Proven: true, OwnFolder: true,
		Implies: implies, Programs: packagePrograms, MeansTask: meansScript,
	}
}

func meansScript(m *Manifests, task *Task) bool {
	if !task.AfterRun {
		return IsScriptName(task.Key) && !task.Tool.Builtins.Has(task.Key)
	}
	return IsScriptName(task.Key) || isNoProgram(m, task.Key)
}

// isNoProgram reports whether a name is neither a dependency's program nor a well-known one of the system.
func isNoProgram(m *Manifests, name string) bool {
	programsAreKnown := len(m.index(packagePrograms).byTask()) == 0 || m.holder(packageLocks, "bin") != ""
	return programsAreKnown && !IsProgram(name) && m.holder(packageLocks, name) == ""
}

// needsNoScript is true of the scripts that npm, pnpm and Yarn supply themselves, and of any once settings allow a missing one.
func needsNoScript(m *Manifests, dir, name string) bool {
	isDefault := name == "env" || name == "restart" || name == "start" && m.hasFile(tree.Join(dir, "server"), ".js")
	return isDefault || m.holder(packageSettings, "if-present") != ""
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

func readPackageJSON(l *list, root node) {
	l.add(Own, root.get("name").text(), root.get("version").text())
	l.addTables(Dependency, root.get("dependencies"), root.get("devDependencies"), root.get("peerDependencies"), root.get("optionalDependencies"))
	l.addTables(Toolchain, root.get("engines"), root.get("volta"))
	for _, engine := range root.get("devEngines").members() {
		l.add(Toolchain, engine.get("name").text(), engine.get("version").text())
	}
	l.addCatalogs(root)
	l.addCatalogs(root.get("workspaces"))
	manager, version, _ := strings.Cut(root.get("packageManager").text(), "@")
	version, _, _ = strings.Cut(version, "+") // a checksum follows
	l.add(Toolchain, manager, version)
}

// addCatalogs adds the versions that a workspace's packages share.
func (l *list) addCatalogs(holder node) {
	l.addTables(Pinned, holder.get("catalog"))
	for _, catalog := range holder.get("catalogs").members() {
		l.addTables(Pinned, catalog)
	}
}
