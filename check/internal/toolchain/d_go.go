package toolchain

import (
	"strings"

	"golang.org/x/mod/modfile"
)

func readGoMod(l *list, text string) error {
	// Only the strict parser reads the toolchain and the tools, and only the lax one a directive that is newer than it.
	file, err := modfile.Parse("go.mod", []byte(text), nil)
	if err != nil {
		if file, err = modfile.ParseLax("go.mod", []byte(text), nil); err != nil {
			return err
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
	return nil
}
