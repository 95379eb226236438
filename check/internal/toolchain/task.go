package toolchain

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

var _ = register(&Tool{
	Name: "task", Noun: "task",
	Format: &Format{Names: []string{"Taskfile.yml", "Taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}, Parse: parseTaskfile},
	Flags:  Flags{Folder: " -d --dir ", Opaque: " -t --taskfile -g --global --list -l --help -h --version "},
	Read:   firstOperandIsTask,
})

func parseTaskfile(p *Parser) {
	var file struct{ Tasks, Includes map[string]yaml.Node }
	if yaml.Unmarshal([]byte(p.text(p.Path)), &file) != nil {
		p.Open = true
	}
	namesOf := func(name string, node *yaml.Node) []string {
		var options struct {
			Aliases []string
			Flatten bool
		}
		_ = node.Decode(&options) // a short form has no options
		p.Open = p.Open || options.Flatten
		return append(options.Aliases, name)
	}
	for name, node := range file.Tasks {
		for _, name := range namesOf(name, &node) {
			if start, _, isPattern := strings.Cut(name, "*"); isPattern {
				p.Patterns = append(p.Patterns, start+"%")
			}
			p.Tasks[name] = ""
		}
	}
	for name, node := range file.Includes {
		for _, name := range namesOf(name, &node) {
			p.Tasks[name], p.Patterns = "", append(p.Patterns, name+":%")
		}
	}
}
