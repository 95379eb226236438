package toolchain

import (
	"maps"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// This file holds what uv, Poetry and pip share.

type pyprojectFile struct {
	Project struct {
		Name           string
		Dynamic        []string
		Scripts        map[string]any
		GUIScripts     map[string]any `toml:"gui-scripts"`
		Extras         map[string]any `toml:"optional-dependencies"`
		RequiresPython string         `toml:"requires-python"`
	}
	Groups map[string]any `toml:"dependency-groups"`
	Tool   struct {
		Poetry struct {
			Name                   string
			Scripts, Extras, Group map[string]any
		}
	}
}

func pyprojectFormat(list func(*Parser, *pyprojectFile)) *Format {
	return &Format{Names: []string{"pyproject.toml"}, Parse: func(p *Parser) {
		var file pyprojectFile
		p.decodeTOML(&file)
		p.Name = file.Project.Name
		list(p, &file)
	}}
}

// Pyproject is the manifest of a Python project. Its tasks are its scripts.
var Pyproject = pyprojectFormat(func(p *Parser, file *pyprojectFile) {
	p.Dependencies["python"] = file.Project.RequiresPython
	for _, scripts := range []map[string]any{file.Project.Scripts, file.Project.GUIScripts, file.Tool.Poetry.Scripts} {
		p.add(slices.Collect(maps.Keys(scripts))...)
	}
})

var (
	pythonExtras = &List{Family: "python extra", Noun: "extra", Outcome: "is out of date", Shared: true, Format: pyprojectFormat(func(p *Parser, file *pyprojectFile) {
		addPythonNames(p, file.Project.Extras, file.Tool.Poetry.Extras)
		// Without a name here, the project is described in setup.py or setup.cfg.
		isElsewhere := file.Project.Name == "" && file.Tool.Poetry.Name == "" && p.firstFile(tree.Parent(p.Path), "setup.py", "setup.cfg") != ""
		p.Open = p.Open || isElsewhere || slices.Contains(file.Project.Dynamic, "optional-dependencies")
	}), Implies: func(m *Manifests, _, name string) bool {
		return m.Mentions(setupScripts, name)
	}}
	setupScripts = &Format{Names: []string{"setup.py", "setup.cfg"}, Parse: func(p *Parser) { p.text(p.Path) }}

	pythonGroups = &List{Family: "python group", Noun: "dependency group", Shared: true, Format: pyprojectFormat(func(p *Parser, file *pyprojectFile) {
		addPythonNames(p, file.Groups, file.Tool.Poetry.Group)
	}), Implies: func(_ *Manifests, _, name string) bool { return name == "main" || name == "dev" }}
)

// pythonKey spells a name as packaging tools compare it.
func pythonKey(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", "-"), ".", "-")
}

func addPythonNames(p *Parser, tables ...map[string]any) {
	for _, table := range tables {
		for name := range table {
			p.add(pythonKey(name))
		}
	}
}

func (l *Line) pythonNames(list *List, names []shell.Word) {
	for _, name := range names {
		l.unfiltered().nameAs(list, name, pythonKey(name.Text))
	}
}

// pythonScripts makes the list of a tool that also runs the programs of the packages in its lockfile.
func pythonScripts(family, lockfile string) *List {
	locked := &Format{Names: []string{lockfile}, Parse: func(p *Parser) {
		for _, entry := range strings.Split(p.text(p.Path), "[[package]]")[1:] {
			// The project's own packages are in the lockfile too, often under the name of their script.
			head, _, _ := strings.Cut(entry, "[")
			if quoted := strings.SplitN(head, `"`, 3); len(quoted) == 3 && !strings.Contains(head, "editable =") && !strings.Contains(head, "virtual =") {
				p.add(quoted[1])
			}
		}
		p.texts = nil
	}}
	return &List{Family: family, Noun: "script", Format: Pyproject, Proven: true, Installs: func(m *Manifests, program string) bool {
		found := m.findAnywhere(locked, program)
		return !UsualScripts.Has(program) && (found.Reach == Here || found.Open != nil)
	}}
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
