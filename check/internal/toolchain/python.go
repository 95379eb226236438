package toolchain

import "strings"

func readPyproject(l *list, text string) error {
	root, err := decodeTOML(text)
	project, tool := root.get("project"), root.get("tool")
	poetry := tool.get("poetry")
	for _, own := range []node{project, poetry} {
		l.add(Own, own.get("name").text(), own.get("version").text())
	}
	if least := project.get("requires-python").text(); least != "" {
		l.add(Toolchain, "python", least)
	}
	lists := []node{project.get("dependencies"), root.get("build-system", "requires"), tool.get("uv", "dev-dependencies")}
	for _, groups := range []node{project.get("optional-dependencies"), root.get("dependency-groups"), tool.get("pdm", "dev-dependencies")} {
		for _, group := range groups.members() {
			lists = append(lists, group)
		}
	}
	for _, environment := range tool.get("hatch", "envs").members() {
		lists = append(lists, environment.get("dependencies"))
	}
	for _, requirements := range lists {
		for _, requirement := range requirements.items() {
			l.addRequirement(requirement.text())
		}
	}
	tables := []node{poetry.get("dependencies"), poetry.get("dev-dependencies")}
	for _, group := range poetry.get("group").members() {
		tables = append(tables, group.get("dependencies"))
	}
	for _, table := range tables {
		for name, wanted := range table.members() {
			l.add(roleOfTool(name), name, wanted.version())
		}
	}
	for configured := range tool.members() {
		l.add(Configured, configured, "")
	}
	return err
}

func readPipfile(l *list, text string) error {
	root, err := decodeTOML(text)
	l.addTables(Dependency, root.get("packages"), root.get("dev-packages"))
	if version := root.get("requires", "python_version").text(); version != "" {
		l.add(Toolchain, "python", version)
	}
	return err
}

// requirement is a name, its extras and its range, before a marker, an address or an option.
var requirement = newPattern(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?\s*([<>=!~][^;)\\]*?)?\s*\)?\s*(?:[;@\\]|--|$)`)

func (l *list) addRequirement(text string) {
	for _, match := range requirement.all(text) {
		l.add(Dependency, match[1], match[2])
	}
}

func readRequirements(l *list, text string) error {
	for line := range strings.SplitSeq(withoutComments(text, "#"), "\n") {
		l.addRequirement(line)
	}
	return nil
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

func readSetuptools(l *list, text string) error {
	text = withoutComments(text, "#")
	if names := setupName.all(text); len(names) > 0 {
		l.add(Own, names[0][1]+names[0][2], setupVersion.first(text))
	}
	if least := setupPython.first(text); least != "" {
		l.add(Toolchain, "python", least)
	}
	for _, requirements := range setupLists.all(text) {
		for _, item := range quoted.all(requirements[1]) {
			l.addRequirement(item[1] + item[2])
		}
	}
	for _, lines := range setupLines.all(text) {
		for line := range strings.SplitSeq(lines[1], "\n") {
			l.addRequirement(line)
		}
	}
	return nil
}
