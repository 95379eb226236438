package toolchain

import (
	"github.com/pelletier/go-toml/v2"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "cargo", Noun: "package",
	Format: &Format{Names: []string{"Cargo.toml"}, ListsDependencies: true, Parse: parseCargo},
	Read:   readCargo,
})

// parseCargo takes the package's name for the manifest's one task.
func parseCargo(p *Parser) {
	var file struct{ Package struct{ Name string } }
	if toml.Unmarshal([]byte(p.text(p.Path)), &file) != nil {
		p.Open = true
	}
	if p.Name = file.Package.Name; p.Name != "" {
		p.Tasks[p.Name] = ""
	}
}

// cargoTakesDependency are the commands whose package may be a dependency.
const cargoTakesDependency vocab.Words = " update tree clean install doc "

func readCargo(l *Line) {
	args := before(l.Args, "--")
	if len(args) == 0 || len(before(args, "--manifest-path")) < len(args) || cargoTakesDependency.Has(args[0].Text) {
		return
	}
	l.AnyWorkspace = true
	for i, arg := range args[:len(args)-1] {
		if arg.Text == "-p" || arg.Text == "--package" {
			l.task(args[i+1])
		}
	}
}
