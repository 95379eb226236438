package toolchain

func readComposer(l *list, text string) error {
	root, err := decodeJSON(text)
	l.add(Own, root.get("name").text(), root.get("version").text())
	for _, table := range []node{root.get("require"), root.get("require-dev")} {
		for name, wanted := range table.members() {
			l.add(roleOfTool(name), name, wanted.text())
		}
	}
	return err
}
