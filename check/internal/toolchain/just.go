package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
)

var _ = register(&Tool{
	Name: "just", Noun: "recipe",
	Format: &Format{Names: []string{"justfile", ".justfile"}, Parse: func(p *Parser) { parseJustfile(p, p.Path) }},
	Flags:  Flags{Folder: " -d --working-directory ", Opaque: " -f --justfile -g --list -l --help -h --version "},
	Read:   firstOperandIsTask,
})

func parseJustfile(p *Parser, file string) {
	for line := range strings.Lines(p.text(file)) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.ContainsAny(line[:1], " \t#[") {
			continue
		}
		switch keyword := strings.TrimSuffix(fields[0], "?"); {
		case keyword == "import" && len(fields) > 1:
			parseJustfile(p, tree.Join(tree.Parent(file), strings.Trim(fields[1], `'"`)))
		case (keyword == "mod" || keyword == "alias") && len(fields) > 1 && !strings.HasSuffix(fields[1], ":"):
			p.Tasks[fields[1]], p.Patterns = "", append(p.Patterns, fields[1]+"::%")
		case len(fields) == 1 || fields[1] != ":=":
			name, _, _ := strings.Cut(strings.TrimPrefix(fields[0], "@"), ":")
			p.Tasks[name] = ""
		}
	}
}
