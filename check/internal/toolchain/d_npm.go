package toolchain

import "strings"

func readPackageJSON(l *list, text string) error {
	root, err := decodeJSON(text)
	l.add(Own, root.get("name").text(), root.get("version").text())
	l.addTables(Dependency, root.get("dependencies"), root.get("devDependencies"), root.get("peerDependencies"), root.get("optionalDependencies"))
	l.addTables(Toolchain, root.get("engines"), root.get("volta"))
	for _, engine := range root.get("devEngines").members() {
		l.add(Toolchain, engine.get("name").text(), engine.get("version").text())
	}
	l.addCatalogs(root)
	l.addCatalogs(root.get("workspaces"))
	manager, version, _ := strings.Cut(root.get("packageManager").text(), "@")
	version, _, _ = strings.Cut(version, "+") // a checksum follows
	l.add(Toolchain, manager, version)
	return err
}

func readPnpmWorkspace(l *list, text string) error {
	root, err := decodeYAML(text)
	l.addCatalogs(root)
	return err
}

// addCatalogs adds the versions that a workspace's packages share.
func (l *list) addCatalogs(holder node) {
	l.addTables(Pinned, holder.get("catalog"))
	for _, catalog := range holder.get("catalogs").members() {
		l.addTables(Pinned, catalog)
	}
}

var denoSpecifier = newPattern(`^(?:npm|jsr):/?(@?[^@]+)(?:@([^/]+))?`)

func readDeno(l *list, text string) error {
	root, err := decodeJSON(text)
	l.add(Own, root.get("name").text(), root.get("version").text())
	for _, specifier := range root.get("imports").members() {
		for _, match := range denoSpecifier.all(specifier.text()) {
			l.add(Dependency, match[1], match[2])
		}
	}
	return err
}
