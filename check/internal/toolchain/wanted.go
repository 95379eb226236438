package toolchain

import "strings"

// These formats give the version that each package or toolchain is wanted in.
var (
	GoMod, Pyproject, PackageJSON = wantedIn("go.mod"), wantedIn("pyproject.toml"), wantedIn("package.json")
)

func wantedIn(name string) *Format {
	return &Format{Names: []string{name}, Parse: func(p *Parser) {
		entries, _ := Declared(name, p.text(p.Path)) // a damaged file wants nothing
		for _, entry := range entries {
			if entry.Role == Dependency || entry.Role == Toolchain {
				p.Dependencies[entry.Name] = entry.Version
			}
			if entry.Name == "go" {
				p.Dependencies["go"] = strings.TrimPrefix(entry.Version, ">=")
			}
		}
	}}
}
