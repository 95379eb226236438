package toolchain

import (
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{Name: "go", Read: readGo})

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

func readGoMod(l *list, text string) {
	// Only the strict parser reads the toolchain and the tools, and only the lax one a directive that is newer than it.
	file, err := modfile.Parse("go.mod", []byte(text), nil)
	if err != nil {
		if file, l.err = modfile.ParseLax("go.mod", []byte(text), nil); l.err != nil {
			return
		}
	}
	if file.Module != nil {
		l.add(Own, file.Module.Mod.Path, "")
	}
	if file.Go != nil {
		l.add(Toolchain, "go", ">="+file.Go.Version)
	}
	if file.Toolchain != nil {
		l.add(Toolchain, "go", strings.TrimPrefix(file.Toolchain.Name, "go"))
	}
	for _, required := range file.Require {
		role := Dependency
		if required.Indirect {
			role = Pinned
		}
		l.add(role, required.Mod.Path, required.Mod.Version)
	}
	for _, tool := range file.Tool {
		l.add(Dependency, tool.Path, "")
	}
}
