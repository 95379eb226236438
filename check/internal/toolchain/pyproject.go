package toolchain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// This file holds what uv, Poetry and pip share.

func pyprojectFormat(list func(p *Parser, root node)) *Format {
	return &Format{Names: []string{"pyproject.toml"}, Inactive: "#", Parse: func(p *Parser) {
		root := p.decode(p.Path)
		p.Name = cmp.Or(root.get("project", "name").text(), root.get("tool", "poetry", "name").text())
		list(p, root)
	}}
}

var (
	pyprojectScripts = pyprojectFormat(func(p *Parser, root node) {
		p.addKeys(root.get("project", "scripts"), root.get("project", "gui-scripts"), root.get("tool", "poetry", "scripts"))
		p.Open = p.Open || isDescribedElsewhere(p, root, "scripts")
	})
	pythonDependents = dependenciesIn("pyproject.toml")
	setupScripts     = &Format{Names: []string{"setup.py", "setup.cfg"}}

	pythonExtras = &List{Family: "python extra", Noun: "extra", Outcome: "is out of date", Shared: true, Format: pyprojectFormat(func(p *Parser, root node) {
		addPythonNames(p, root.get("project", "optional-dependencies"), root.get("tool", "poetry", "extras"))
		p.Open = p.Open || isDescribedElsewhere(p, root, "optional-dependencies")
	}), Implies: func(m *Manifests, _, name string) bool { return m.holder(setupScripts, name) != "" }}

	pythonGroups = &List{Family: "python group", Noun: "dependency group", Shared: true, Format: pyprojectFormat(func(p *Parser, root node) {
		addPythonNames(p, root.get("dependency-groups"), root.get("tool", "poetry", "group"))
	}), Implies: func(_ *Manifests, _, name string) bool { return name == "main" || name == "dev" }}
)

// isDescribedElsewhere reports whether a field of the project comes from its build backend, or from setup.py or setup.cfg.
func isDescribedElsewhere(p *Parser, root node, field string) bool {
	return slices.Contains(root.get("project", "dynamic").texts(), field) || p.Name == "" && p.firstFile(tree.Parent(p.Path), setupScripts.Names...) != ""
}

// pythonKey spells a name as packaging tools compare it.
func pythonKey(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", "-"), ".", "-")
}

func addPythonNames(p *Parser, tables ...node) {
	for name := range membersOf(tables...) {
		p.add(pythonKey(name))
	}
}

func (l *Line) pythonNames(list *List, names []shell.Word) {
	for _, name := range names {
		l.unfiltered().nameAs(list, name, pythonKey(name.Text))
	}
}

// pythonScripts makes the list of a tool that also runs the programs of dependencies.
func pythonScripts(family string) *List {
	return &List{Family: family, Noun: "script", Format: pyprojectScripts, Kin: filesWith("", "setup.py", "setup.cfg", family+".lock"), Programs: pythonDependents}
}

// pythonRun reads what follows `run`: a script of the project, a file, or any installed program.
func (l *Line) pythonRun(args []shell.Word) {
	switch name, rest := l.command(args); {
	case name.Text == "":
	case IsProgram(name.Text):
		l.run(append([]shell.Word{name}, rest...))
	default:
		l.AfterRun, l.MayBeProgram = true, true
		l.scriptOrPath(name, rest, true)
	}
}

func readPyproject(l *list, root node) {
	project, tool := root.get("project"), root.get("tool")
	poetry := tool.get("poetry")
	for _, own := range []node{project, poetry} {
		l.add(Own, own.get("name").text(), own.get("version").text())
	}
	l.pin("python", project.get("requires-python").text())
	lists := []node{project.get("dependencies"), root.get("build-system", "requires"), tool.get("uv", "dev-dependencies")}
	for _, group := range membersOf(project.get("optional-dependencies"), root.get("dependency-groups"), tool.get("pdm", "dev-dependencies")) {
		lists = append(lists, group)
	}
	for _, environment := range tool.get("hatch", "envs").members() {
		lists = append(lists, environment.get("dependencies"))
	}
	for _, requirements := range lists {
		for _, item := range requirements.items() {
			l.addMatches(Dependency, requirement, item.text())
		}
	}
	tables := []node{poetry.get("dependencies"), poetry.get("dev-dependencies")}
	for _, group := range poetry.get("group").members() {
		tables = append(tables, group.get("dependencies"))
	}
	for name, wanted := range membersOf(tables...) {
		l.add(roleOfTool(name), name, wanted.version())
	}
	for configured := range tool.members() {
		l.add(Configured, configured, "")
	}
}
