package toolchain

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "mix",
	Tasks: &List{
		Family: "mix", Noun: "task", Partial: true, Shared: true,
		Format: &Format{Names: []string{"mix.exs"}, ListsDependencies: true, Parse: parseMix, Match: func(file string) bool {
			return path.Base(file) == "mix.exs" || strings.HasSuffix(file, ".ex") && strings.Contains(file, "tasks/")
		}},
		Implies: func(_ *Manifests, _, name string) bool {
			group, _, _ := strings.Cut(name, ".")
			return mixOwnTasks.Has(group) || mixEctoTasks.Has(name)
		},
	},
	Read: func(l *Line) {
		l.files(l.Args, Given)
		name, _ := l.command(l.Args)
		l.task(name)
	},
})

// An alias often wraps one of these, which works without it.
const (
	mixOwnTasks  vocab.Words = " test compile format clean deps run do cmd eval release new help hex archive escript xref local phx "
	mixEctoTasks vocab.Words = " ecto.create ecto.drop ecto.migrate ecto.rollback ecto.dump ecto.load "
)

var mixModule = newPattern(`\bdefmodule\s+Mix\.Tasks\.([\w.]+)`)

// parseMix adds the tasks that modules define, which are spelt otherwise there.
func parseMix(p *Parser) {
	for _, match := range mixModule.all(p.words()) {
		parts := strings.Split(match[1], ".")
		for i, part := range parts {
			parts[i] = strings.ToLower(strings.Join(vocab.SplitName(part), "_"))
		}
		p.add(strings.Join(parts, "."))
	}
}

var (
	mixApp        = newPattern(`\bapp:\s*:(\w+)`)
	mixVersion    = newPattern(`(?:\bversion:|@version)\s*"(\d[^"]*)"`)
	mixElixir     = newPattern(`\belixir:\s*"([^"]+)"`)
	mixDependency = newPattern(`\{\s*:(\w+)\s*,\s*(?:"([~<>=\d][^"]*)"|(?:git|github|path|in_umbrella|only):)`)
)

func readMix(l *list, text string) {
	text = withoutComments(text, "#")
	l.add(Own, mixApp.first(text), mixVersion.first(text))
	l.pin("elixir", mixElixir.first(text))
	l.addMatches(Dependency, mixDependency, text)
}
