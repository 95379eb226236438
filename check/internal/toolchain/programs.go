package toolchain

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file reads the programs that have no manifest, for the paths that they are given.

const (
	// interpreters run their first argument.
	interpreters vocab.Words = " bash sh zsh source . python python3 node tsx ts-node ruby php perl pwsh lua Rscript "
	// writers make, change or remove what they are given.
	writers vocab.Words = " mkdir touch rm rmdir tee mv ln curl wget tar unzip zip scp rsync "
	// foreignPrograms are given text, or paths of other machines and repositories.
	foreignPrograms vocab.Words = " echo printf gh ssh kubectl aws gcloud az adb export "
	otherPrograms   vocab.Words = " cd git cat ls grep rg find head tail sed cp chmod pytest vitest jest playwright rspec dotnet wc diff open "
)

// IsProgram reports whether a word is a well-known program, so that a text which starts with it is a command line.
func IsProgram(name string) bool {
	return tools[name] != nil || name != "." && isKnownProgram(name)
}

var isKnownProgram = (interpreters + shell.Wrappers + writers + otherPrograms).Indexed()

func (l *Line) readProgram(program shell.Word) {
	switch name := program.Text; {
	case foreignPrograms.Has(name):
	case interpreters.Has(name):
		l.readInterpreter(name)
	case name == "git":
		l.readGit()
	case name == "cp" && len(l.Args) > 1:
		l.files(l.Args[:len(l.Args)-1], Given)
		l.file(l.Args[len(l.Args)-1], Written)
	case writers.Has(name):
		l.files(l.Args, Written)
	case strings.Contains(name, "/"):
		l.script(program, l.Args)
	default:
		l.files(l.Args, Given)
	}
}

// readGit takes only some commands' plain paths, since git is also given branches, and paths of the past.
func (l *Line) readGit() {
	if len(l.Args) == 0 || !vocab.Words(" add diff rm mv ").Has(l.Args[0].Text) {
		return
	}
	role := Given
	if writers.Has(l.Args[0].Text) {
		role = Written
	}
	l.files(slices.DeleteFunc(slices.Clone(l.Args[1:]), func(w shell.Word) bool { return !vocab.LooksLikeFile(w.Text) && !strings.HasSuffix(w.Text, "/") }), role)
}

func (l *Line) readInterpreter(name string) {
	// After any other flag, a word may be that flag's value.
	valueless := vocab.Words(" run -u ")
	if strings.HasSuffix(name, "sh") {
		valueless = " -e -u -x -eu "
	}
	scriptIsNext := true
	for i, arg := range l.Args {
		switch {
		case valueless.Has(arg.Text):
		case arg.Text == "-m" && i+1 < len(l.Args) && tools[l.Args[i+1].Text] != nil:
			l.run(l.Args[i+1:])
			return
		case arg.Text == "-m" && i+1 < len(l.Args):
			l.record(&l.uses.Modules, l.Args[i+1])
			l.files(l.Args[i+2:], Given)
			return
		case arg.Text == "-c" || arg.Text == "-e":
			return
		case arg.IsFlag():
			scriptIsNext = false
		case scriptIsNext:
			l.script(arg, l.Args[i+1:])
			return
		default:
			l.files(l.Args[i:], Given)
			return
		}
	}
}
