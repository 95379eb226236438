package toolchain

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/claudevet/claudevet/check/internal/tree"
)

var taskfileNames = []string{"Taskfile.yml", "Taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}

var _ = register(&Tool{
	Name: "task",
	Tasks: &List{
		Family: "task", Noun: "task", Proven: true, OwnFolder: true,
		Format: &Format{Names: taskfileNames, Parse: func(p *Parser) { parseTaskfile(p, p.Path, "") }},
	},
	Flags: Flags{
		Plain: " -c --color --disable-fuzzy -n --dry -x --exit-code -F --failfast -f --force --interactive --output-group-error-only" +
			" -p --parallel -s --silent --status --summary -v --verbose -w --watch -y --yes ",
		Valued: " -C --concurrency -I --interval -o --output --output-group-begin --output-group-end ", Folder: " -d --dir ",
	},
	Read: func(l *Line) {
		// Later words are tasks too, unless the line is a sentence.
		for _, name := range l.operands(l.Args) {
			l.task(name)
			l.MayBeArgument = true
		}
	},
}, "go-task")

// taskEntry holds the options of a task or an include.
type taskEntry struct {
	Aliases  []string
	Taskfile string
	Flatten  bool
}

func parseTaskfile(p *Parser, file, prefix string) {
	var content struct{ Tasks, Includes map[string]yaml.Node }
	p.decodeYAML(file, &content)
	for name, node := range content.Tasks {
		var task taskEntry
		_ = node.Decode(&task) // a short form has no options
		for _, name := range append(task.Aliases, name) {
			if start, _, isPattern := strings.Cut(name, "*"); isPattern {
				p.Patterns = append(p.Patterns, prefix+start+"%")
			}
			p.add(prefix + name)
		}
	}
	for name, node := range content.Includes {
		include := taskEntry{Taskfile: node.Value}
		_ = node.Decode(&include) // a short form is just the path
		source := tree.Join(tree.Parent(file), include.Taskfile)
		included := p.firstFile(source, append([]string{""}, taskfileNames...)...)
		if include.Flatten {
			parseTaskfile(p, included, prefix)
			continue
		}
		for _, name := range append(include.Aliases, name) {
			namespace := prefix + name + ":"
			if p.add(prefix + name); included == "" { // remote, optional, or named by a template
				p.Patterns = append(p.Patterns, namespace+"%")
				continue
			}
			p.Modules = append(p.Modules, namespace)
			parseTaskfile(p, included, namespace)
		}
	}
}
