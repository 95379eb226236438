package toolchain

import (
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{Name: "go", Read: readGo})

// GoMod is the manifest of a Go module. It defines no tasks.
var GoMod = &Format{Names: []string{"go.mod"}, ListsDependencies: true, Parse: func(p *Parser) {
	file, err := modfile.ParseLax(p.Path, []byte(p.text(p.Path)), nil)
	if err != nil {
		p.Open = true
		return
	}
	if file.Module != nil {
		p.Name = file.Module.Mod.Path
	}
	if file.Go != nil {
		p.Dependencies["go"] = file.Go.Version
	}
}}

const goTakesPackages vocab.Words = " run test build vet install generate "

func readGo(l *Line) {
	if len(l.Args) < 2 || !goTakesPackages.Has(l.Args[0].Text) {
		l.files(l.Args, Given)
		return
	}
	for i, arg := range l.Args[1:] {
		switch {
		case outputFlags.Has(l.Args[i].Text):
			l.file(arg, Written)
		case strings.HasPrefix(arg.Text, "./") || strings.HasSuffix(arg.Text, ".go"):
			l.file(arg, Run)
		}
	}
}
