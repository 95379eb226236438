package toolchain

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "nx", FromNPM: true,
	Tasks: &List{
		Family: "nx", Noun: "target", Partial: true, Shared: true,
		Format: nxFormat(func(p *Parser, file *nxFile) {
			for _, targets := range []map[string]any{file.Targets, file.Scripts, file.Nx.Targets} {
				p.add(slices.Collect(maps.Keys(targets))...)
			}
		}),
		Implies: func(_ *Manifests, _, name string) bool { return UsualScripts.Has(name) || nxInferred.Has(name) },
	},
	Builtins: " add connect daemon exec format format:check format:write g generate graph dep-graph import init list login logout mcp migrate release repair" +
		" report reset show sync sync:check view-logs watch ",
	Flags: Flags{
		Plain:  " --all --parallel --verbose --skip-nx-cache --skipNxCache --nx-bail --watch --prod --fix --coverage --uncommitted --untracked ",
		Valued: " -t --target --targets -p --projects -c --configuration --base --head --exclude --output-style ",
	},
	Read: readNx,
})

// nxInferred are the targets that plugins add, beside the usual scripts.
const nxInferred vocab.Words = " serve serve-static storybook build-storybook component-test e2e-ci "

func readNx(l *Line) {
	switch words := l.operands(l.Args); {
	case len(words) == 0 || l.Tool.Builtins.Has(words[0].Text):
	case words[0].Text == "run-many" || words[0].Text == "affected":
		l.names(l.Tool.Tasks, l.itemsOf(" -t --target --targets ")...)
		l.names(nxProjects, l.itemsOf(" -p --projects ")...)
	case words[0].Text == "run" && len(words) > 1:
		project := words[1].Before(":")
		if l.names(nxProjects, project); strings.Contains(words[1].Text, ":") {
			l.Workspace = project.Text
			l.task(words[1].From(len(project.Text) + 1))
		}
	default:
		if len(words) > 1 {
			l.names(nxProjects, words[1])
			l.Workspace = words[1].Text
		}
		l.task(words[0])
	}
}

type nxFile struct {
	Name             string
	Targets, Scripts map[string]any
	Nx               struct {
		Name    string
		Targets map[string]any
	}
}

func nxFormat(list func(*Parser, *nxFile)) *Format {
	return &Format{Names: []string{"project.json", "package.json", "nx.json"}, ListsDependencies: true, Parse: func(p *Parser) {
		var file nxFile
		p.decodeJSON(&file)
		p.Name = cmp.Or(file.Nx.Name, file.Name, path.Base(tree.Parent(p.Path)))
		list(p, &file)
	}}
}

var nxProjects = &List{
	Family: "nx project", Noun: "project", OfProjects: true, Partial: true, Shared: true,
	Format: nxFormat(func(p *Parser, _ *nxFile) { p.add(p.Name, path.Base(p.Name)) }),
}
