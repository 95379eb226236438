package toolchain

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

var rakeTasks = &List{
	Family: "rake", Noun: "task", Partial: true, Shared: true,
	Format: &Format{Names: []string{"Rakefile"}, Match: func(file string) bool {
		return strings.HasSuffix(file, ".rake") || strings.EqualFold(path.Base(file), "Rakefile")
	}},
	Implies: func(_ *Manifests, _, name string) bool { return rakeGemTasks.Has(name) },
}

// rakeGemTasks come with Bundler or Rails. A Rakefile often just adds to them.
const rakeGemTasks vocab.Words = " default build install release clean clobber test spec environment db:migrate db:seed db:setup db:create db:drop db:reset" +
	" db:prepare db:rollback db:schema:load db:schema:dump db:test:prepare assets:precompile test:system test:all server console generate routes runner "

var _ = register(&Tool{
	Name: "rake", Tasks: rakeTasks,
	Flags: Flags{Valued: " -f --rakefile -r --require ", Folder: " -C --directory "},
	Read: func(l *Line) {
		l.files(l.Args, Given)
		for _, name := range l.operands(l.Args) {
			l.task(name.Before("["))
		}
	},
}, "bin/rake", "./bin/rake")

// Rails hands to Rake whatever is no command of its own.
var _ = register(&Tool{Name: "rails", Tasks: rakeTasks, Read: func(l *Line) {
	if name, _ := l.command(l.Args); strings.Contains(name.Text, ":") {
		l.task(name.Before("["))
	}
	l.files(l.Args, Given)
}}, "bin/rails", "./bin/rails")

var _ = register(&Tool{Name: "bundle", Read: func(l *Line) {
	if len(l.Args) > 1 && l.Args[0].Text == "exec" && tools[l.Args[1].Text] != nil {
		l.run(l.Args[1:])
	} else {
		l.files(l.Args, Given)
	}
}})

var (
	gemLine     = newPattern(`(?m)(?:^\s*(?:gem|pod)|\.add_\w*dependency)[ (]+(?:["']|%q<)([\w./-]+)["'>](?:\.freeze)?(?:\s*,\s*\[?["']([^"']*)["'])?`)
	rubyVersion = newPattern(`(?m)(?:^\s*ruby[ (]+|\.required_ruby_version\s*=[^"'\n]*)["']([^"']+)["']`)
	gemName     = newPattern(`\.name\s*=\s*["']([^"']+)["']`)
	gemVersion  = newPattern(`\.version\s*=\s*["']([^"']+)["']`)
	lockedGem   = newPattern(`(?m)^ {4}([\w.-]+) \((\d[\w.]*)`)
)

// readRuby reads a Gemfile, a gemspec or a Podfile.
func readRuby(l *list, text string) {
	text = withoutComments(text, "#")
	l.add(Own, gemName.first(text), gemVersion.first(text))
	l.pin("ruby", rubyVersion.first(text))
	l.addMatches(Dependency, gemLine, text)
}

// readGemfileLock gives the versions that a Gemfile mostly leaves out.
func readGemfileLock(l *list, text string) {
	l.addMatches(Pinned, lockedGem, text)
}
