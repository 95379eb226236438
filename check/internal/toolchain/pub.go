package toolchain

func readPubspec(l *list, root node) {
	l.add(Own, root.get("name").text(), root.get("version").text())
	l.addTables(Dependency, root.get("dependencies"), root.get("dev_dependencies"))
	for name, wanted := range root.get("environment").members() {
		if name == "sdk" {
			name = "dart"
		}
		l.add(Toolchain, name, wanted.text())
	}
}
