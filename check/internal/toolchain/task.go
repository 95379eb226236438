package toolchain

import (
	"cmp"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
)

var taskfileNames = []string{"Taskfile.yml", "Taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}

var _ = register(&Tool{
	Name: "task",
	Tasks: &List{
		Family: "task", Noun: "task", Kin: filesWith("#", "taskfile"), Proven: true, OwnFolder: true,
		Format: &Format{Names: taskfileNames, Inactive: "#", Parse: func(p *Parser) { parseTaskfile(p, p.Path, "") }},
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

func parseTaskfile(p *Parser, file, prefix string) {
	root := p.decode(file)
	for name, task := range root.get("tasks").members() {
		for _, name := range append(task.get("aliases").texts(), name) {
			if start, _, isPattern := strings.Cut(name, "*"); isPattern {
				p.Patterns = append(p.Patterns, prefix+start+"%")
			}
			p.add(prefix + name)
		}
	}
	for name, include := range root.get("includes").members() {
		source := tree.Join(tree.Parent(file), cmp.Or(include.text(), include.get("taskfile").text()))
		included := p.firstFile(source, append([]string{""}, taskfileNames...)...)
		if flatten := include.get("flatten").text(); flatten != "" && flatten != "false" {
			parseTaskfile(p, included, prefix)
			continue
		}
		for _, name := range append(include.get("aliases").texts(), name) {
			if p.add(prefix + name); included == "" { // remote, optional, or named by a template
				p.Patterns = append(p.Patterns, prefix+name+":%")
			} else {
				parseTaskfile(p, included, prefix+name+":")
			}
		}
	}
}
