package toolchain

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// This file holds what uv and Poetry share.

// Pyproject is the manifest of a Python project. Its tasks are its scripts.
var Pyproject = &Format{Names: []string{"pyproject.toml"}, Parse: func(p *Parser) {
	var file struct {
		Project struct {
			Scripts        map[string]any
			RequiresPython string `toml:"requires-python"`
		}
		Tool struct {
			Poetry struct{ Scripts map[string]any }
		}
	}
	if toml.Unmarshal([]byte(p.text(p.Path)), &file) != nil {
		p.Open = true
	}
	p.Dependencies["python"] = file.Project.RequiresPython
	for _, scripts := range []map[string]any{file.Project.Scripts, file.Tool.Poetry.Scripts} {
		for name := range scripts {
			p.Tasks[name] = ""
		}
	}
}}

// readPythonRun reads `TOOL run`, which takes a script of the project, a file, or any installed program.
func readPythonRun(l *Line) {
	args, ok := l.flags(l.Args)
	if !ok || len(args) == 0 || args[0].Text != "run" {
		return
	}
	if args, ok = l.flags(args[1:]); !ok || len(args) == 0 {
		return
	}
	if IsProgram(args[0].Text) {
		l.run(args)
		return
	}
	l.AfterRun, l.MayBeProgram = true, true
	l.scriptOrPath(args, true)
}

// lockedIn makes the test of whether a lockfile of some name has a package.
func lockedIn(lockfile string) func(*Manifests, string) bool {
	return func(m *Manifests, program string) bool {
		return !UsualScripts.Has(program) && slices.ContainsFunc(m.Tree.Named(lockfile), func(p string) bool {
			lock, err := m.Tree.Read(p)
			return err != nil || strings.Contains(string(lock), `name = "`+program+`"`)
		})
	}
}
