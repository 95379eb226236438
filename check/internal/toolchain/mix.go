package toolchain

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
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

// mixPlugins holds the tasks of dependencies that instructions often run.
var mixPlugins = map[string]string{
	"{:credo,": "credo", "{:dialyxir,": "dialyzer", "{:sobelow,": "sobelow", "{:ex_doc,": "docs", "{:ex_check,": "check", "{:doctor,": "doctor",
	"{:excoveralls,": "coveralls coveralls.html coveralls.json coveralls.detail", "{:gettext,": "gettext.extract gettext.merge",
}

var (
	mixAliases = lazy.Regexp(`(?s)\bdefp? aliases\b.*?\n  end|\baliases: \[.*?\n      \]`)
	mixAlias   = lazy.Regexp(`(?m)(?:^\s*|\[)(?:"([\w.:-]+)"|(\w+)):\s`)
	mixModule  = lazy.Regexp(`\bdefmodule\s+Mix\.Tasks\.([\w.]+)`)
)

func parseMix(p *Parser) {
	text := p.text(p.Path)
	p.addMatches(mixAlias, mixAliases().FindString(text))
	p.addPluginTasks(mixPlugins, text)
	for _, match := range mixModule().FindAllStringSubmatch(text, -1) {
		parts := strings.Split(match[1], ".")
		for i, part := range parts {
			parts[i] = strings.ToLower(strings.Join(vocab.SplitName(part), "_"))
		}
		p.add(strings.Join(parts, "."))
	}
}
