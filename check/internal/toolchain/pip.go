package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/shell"
)

var _ = register(&Tool{Name: "pip", Read: func(l *Line) {
	l.files(l.Args, Given)
	l.pipInstall(l.Args)
}}, "pip3")

// pipInstall reads the extras of the project itself, as in `pip install -e ".[dev]"`. No flag changes what that means.
func (l *Line) pipInstall(args []shell.Word) {
	if len(args) == 0 || args[0].Text != "install" {
		return
	}
	for _, arg := range args[1:] {
		if word := arg.From(strings.IndexByte(arg.Text, '[') + 1); strings.HasPrefix(arg.Value, ".[") {
			l.pythonNames(pythonExtras, word.Before("]").Split(", "))
		}
	}
}

func readPipfile(l *list, root node) {
	l.addTables(Dependency, root.get("packages"), root.get("dev-packages"))
	l.pin("python", root.get("requires", "python_version").text())
}

// requirement is a name, its extras and its range, before a marker, an address or an option.
var requirement = newPattern(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?\s*([<>=!~][^;)\\]*?)?\s*\)?\s*(?:[;@\\]|--|$)`)

func readRequirements(l *list, text string) {
	for line := range strings.SplitSeq(withoutComments(text, "#"), "\n") {
		l.addMatches(Dependency, requirement, line)
	}
}

var (
	setupName    = newPattern(`(?im)(?:^|setup\()\s*name\s*=\s*(?:["']([\w.-]+)["']|([\w.-]+)\s*$)`)
	setupVersion = newPattern(`(?i)\bversion\s*=\s*["']?(\d[\w.]*)`)
	setupPython  = newPattern(`(?i)\bpython_requires\s*=\s*["']?([<>=~][^"'\n]*)`)
	// setupLists are those of setup.py, and setupLines those of setup.cfg.
	setupLists = newPattern(`(?:_requires?\s*=|["'][\w-]+["']\s*:)\s*\[((?:"[^"]*"|'[^']*'|[\s,])*)\]`)
	setupLines = newPattern(`(?im)^\w+_requires?\s*=\s*\n((?: +\S.*\n)+)`)
	quoted     = newPattern(`"([^"]*)"|'([^']*)'`)
)

func readSetuptools(l *list, text string) {
	text = withoutComments(text, "#")
	if names := setupName.all(text); len(names) > 0 {
		l.add(Own, names[0][1]+names[0][2], setupVersion.first(text))
	}
	l.pin("python", setupPython.first(text))
	for _, requirements := range setupLists.all(text) {
		for _, item := range quoted.all(requirements[1]) {
			l.addMatches(Dependency, requirement, item[1]+item[2])
		}
	}
	for _, lines := range setupLines.all(text) {
		readRequirements(l, lines[1])
	}
}
