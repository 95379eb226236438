package toolchain

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file holds what npm, pnpm, Yarn and Bun share.

// PackageJSON is the manifest of a JavaScript package.
var PackageJSON = &Format{Names: []string{"package.json"}, ListsDependencies: true, Parse: func(p *Parser) {
	var file struct {
		Name                                   string
		Scripts                                map[string]any
		Dependencies, DevDependencies, Engines map[string]string
	}
	// Bun allows comments and trailing commas.
	if strict, err := hujson.Standardize([]byte(p.text(p.Path))); err != nil || json.Unmarshal(strict, &file) != nil {
		p.Open = true
	}
	p.Name = file.Name
	for name, body := range file.Scripts {
		p.Tasks[name] = fmt.Sprint(body)
	}
	for _, group := range []map[string]string{file.Engines, file.DevDependencies, file.Dependencies} {
		maps.Copy(p.Dependencies, group)
	}
}}

// UsualScripts are names that most projects give a script, and that no installed program has.
const UsualScripts vocab.Words = " build dev start test lint typecheck type-check format fmt clean e2e preview coverage "

const (
	installCommands vocab.Words = " install i ci add "
	execCommands    vocab.Words = " exec x dlx "
	packageBuiltins vocab.Words = " access add approve-builds audit autoclean bin bugs cache cat-file catalog check ci completion config constraints create dedupe deploy diff dlx" +
		" doctor env exec explain fetch fund generate-lock-entry global help i import info init install install-test it licenses link list ll ln login logout ls" +
		" node npm outdated owner pack patch patch-commit patch-remove plugin pm policies prune publish rb rebuild recursive remove repl rm root run search" +
		" self-update server set setup stage store tag team un uninstall unlink unplug up update upgrade upgrade-interactive version versions view whoami why workspace workspaces x "
	packageOpaqueFlags vocab.Words = " -g --global --if-present --help -h --version "
)

// packageManager completes a tool that runs the scripts of package.json.
func packageManager(tool *Tool) *Tool {
	tool.Family, tool.Noun, tool.Format = "script", "script", PackageJSON
	tool.Installs = comesWithPackage
	tool.MeansTask = func(m *Manifests, task *Task) bool {
		name := task.Name.Text
		return strings.Contains(name, ":") || UsualScripts.Has(name) || task.AfterRun && !comesWithPackage(m, name)
	}
	return tool
}

func comesWithPackage(m *Manifests, program string) bool {
	return !UsualScripts.Has(program) && slices.ContainsFunc(m.All(PackageJSON), func(manifest *Manifest) bool {
		for name := range manifest.Dependencies {
			if strings.Contains(name, program) || name == "typescript" && strings.HasPrefix(program, "ts") {
				return true
			}
		}
		return false
	})
}

// packageCommand reads a package manager's line from its command on. It hands a script's name and arguments to script.
func (l *Line) packageCommand(args []shell.Word, script func(*Line, []shell.Word)) {
	args, ok := l.flags(args)
	if !ok || len(args) == 0 {
		return
	}
	switch verb, rest := args[0], args[1:]; {
	case verb.Text == "run" || verb.Text == "run-script":
		if rest, ok = l.flags(rest); ok && len(rest) > 0 {
			l.AfterRun = true
			script(l, rest)
		}
	case installCommands.Has(verb.Text):
		if _, ok = l.flags(slices.DeleteFunc(slices.Clone(rest), func(w shell.Word) bool { return !w.IsFlag() })); ok {
			l.record(&l.uses.Installs, verb)
		}
	case execCommands.Has(verb.Text):
		l.run(rest)
	case l.Tool.Builtins.Has(verb.Text):
		l.files(rest, Given)
	default:
		script(l, args)
	}
}

// scriptOrPath records a script, or the file that stands in its place, and its arguments.
func (l *Line) scriptOrPath(args []shell.Word, runsFiles bool) {
	if name := args[0]; strings.Contains(name.Text, "/") || runsFiles && vocab.LooksLikeFile(name.Text) {
		l.file(name, Run)
	} else {
		l.task(name)
	}
	l.files(args[1:], Given)
}
