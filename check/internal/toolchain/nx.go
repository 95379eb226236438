package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "nx", FromNPM: true,
	Tasks: &List{
		Family: "nx", Noun: "target", Partial: true, Shared: true, Format: nxWords,
		Implies: func(_ *Manifests, _, name string) bool { return UsualScripts.Has(name) || nxInferred.Has(name) },
	},
	Builtins: " add connect daemon exec format format:check format:write g generate graph dep-graph import init list login logout mcp migrate release repair" +
		" report reset show sync sync:check view-logs watch ",
	Flags: Flags{Valued: " -t --target --targets -p --projects -c --configuration --base --head --exclude "},
	Read:  readNx,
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
		project, target, _ := strings.Cut(words[1].Text, ":")
		if l.names(nxProjects, words[1].Before(":")); target != "" {
			l.task(words[1].From(len(project) + 1))
		}
	default:
		if len(words) > 1 {
			l.names(nxProjects, words[1])
		}
		l.task(words[0])
	}
}

var (
	nxWords    = &Format{Names: []string{"project.json", "package.json", "nx.json"}, ListsDependencies: true}
	nxProjects = &List{Family: "nx project", Noun: "project", Partial: true, Shared: true, Format: nxWords}
)
