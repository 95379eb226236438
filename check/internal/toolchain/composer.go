package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "composer",
	Tasks: &List{
		Family: "composer", Noun: "script", OwnFolder: true,
		Format: &Format{Names: []string{"composer.json"}, ListsDependencies: true, Parse: parseComposer},
		// Any other word may be a plugin's command, or short for one of Composer's own.
		MeansTask: func(_ *Manifests, task *Task) bool {
			return UsualScripts.Has(task.Key) || strings.HasPrefix(task.Key, "test:")
		},
	},
	Builtins: " about archive audit browse bump cc check-platform-reqs clear-cache clearcache completion config create-project depends diagnose dump dump-autoload" +
		" dumpautoload exec fund global help home i info init install licenses list outdated prohibits r reinstall remove repo repository require rm search" +
		" self-update selfupdate show status suggests u uninstall update upgrade validate why why-not ",
	Flags: Flags{
		Plain:  " -q --quiet -v --verbose -n --no-interaction --ansi --no-ansi --profile --no-plugins --no-cache --dev --no-dev ",
		Valued: " --timeout ", Folder: " -d --working-dir ",
	},
	Read: func(l *Line) {
		l.files(l.Args, Given)
		const run vocab.Words = " run run-script "
		name, rest := l.command(l.Args)
		if l.AfterRun = run.Has(name.Text); l.AfterRun {
			name, rest = l.command(rest)
		} else if l.Tool.Builtins.Has(name.Text) {
			return
		}
		// Composer reads its own flags after the name too, and hands the others to the script.
		unknown := l.UnknownFlag
		l.operands(rest)
		l.UnknownFlag, l.MayBeProgram = unknown, !l.AfterRun
		l.task(name)
	},
})

func parseComposer(p *Parser) {
	root := p.decode(p.Path)
	p.addKeys(root.get("scripts"))
	for _, aliases := range root.get("scripts-aliases").members() {
		p.add(aliases.texts()...)
	}
}

func readComposer(l *list, root node) {
	l.add(Own, root.get("name").text(), root.get("version").text())
	for name, wanted := range membersOf(root.get("require"), root.get("require-dev")) {
		l.add(roleOfTool(name), name, wanted.text())
	}
}
