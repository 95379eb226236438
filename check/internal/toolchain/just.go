package toolchain

import (
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
)

var _ = register(&Tool{
	Name: "just",
	Tasks: &List{
		Family: "just", Noun: "recipe", Kin: filesWith(justInactive, "justfile", ".just"), Proven: true,
		Format: &Format{Names: []string{"justfile", ".justfile"}, Inactive: justInactive, Parse: func(p *Parser) { parseJustfile(p, p.Path, "") }},
	},
	Flags: Flags{
		Plain:  " --clear-shell-args -n --dry-run --explain --highlight --no-deps --no-dotenv --no-highlight --one -q --quiet --timestamp --unstable -v --verbose --yes ",
		Valued: " --color --command-color --cygpath --dotenv-filename -E --dotenv-path --shell --shell-arg --tempdir --timestamp-format ",
	},
	Read: readJust,
})

const justInactive = " \t#"

func readJust(l *Line) {
	recipe, rest := l.command(l.Args)
	for strings.Contains(recipe.Text, "=") {
		recipe, rest = l.command(rest)
	}
	if slash := strings.LastIndexByte(recipe.Text, '/'); slash >= 0 {
		l.Dir, recipe = shell.Within(l.Dir, recipe.Text[:slash+1]), recipe.From(slash+1)
	}
	l.task(recipe)
	// `just db up` runs `db::up` if `db` is a module.
	if len(rest) > 0 && !rest[0].IsFlag() {
		l.MayBeArgument = true
		l.nameAs(l.Tool.Tasks, rest[0], recipe.Text+"::"+rest[0].Text)
	}
}

var (
	justImport = newPattern(`^import\??\s*(x?['"].*)`)
	justModule = newPattern(`^mod\??\s+([\w-]+)\s*(x?['"].*)?(?:#.*)?$`)
	justAlias  = newPattern(`^alias\s+([\w-]+)\s*:=`)
	justRecipe = newPattern(`^(?:\[.*\]\s*)?@?([A-Za-z_][\w-]*)(?:[^:]*:(?:[^=]|$)|.*\\$)`)
)

// parseJustfile lists a file's recipes under the prefix of their module.
func parseJustfile(p *Parser, file, prefix string) {
	for line := range strings.Lines(p.textAgain(file)) {
		if line = strings.TrimRight(line, " \t\r\n"); line == "" || strings.ContainsAny(line[:1], justInactive) {
			continue
		}
		if match := justModule().FindStringSubmatch(line); match != nil {
			parseJustModule(p, tree.Parent(file), prefix, match[1], justPath(match[2]))
		} else if match := justImport().FindStringSubmatch(line); match != nil {
			parseJustfile(p, tree.Join(tree.Parent(file), justPath(match[1])), prefix)
		} else if match := slices.Concat(justAlias().FindStringSubmatch(line), justRecipe().FindStringSubmatch(line)); match != nil {
			p.add(prefix + match[1])
		}
	}
}

// justPath unquotes a path. One that just expands keeps its mark, and so leads to no file.
func justPath(quoted string) string {
	quoted, _, _ = strings.Cut(quoted, " #")
	return strings.Trim(quoted, `'" `)
}

func parseJustModule(p *Parser, dir, outer, name, source string) {
	places := []string{name + ".just", name + "/mod.just", name + "/justfile", name + "/.justfile"}
	if source != "" {
		places = []string{source, source + "/mod.just", source + "/justfile", source + "/.justfile"}
	}
	p.add(outer + name)
	prefix := outer + name + "::"
	if file := p.firstFile(dir, places...); file != "" {
		parseJustfile(p, file, prefix)
	} else {
		p.Patterns = append(p.Patterns, prefix+"%")
	}
}
