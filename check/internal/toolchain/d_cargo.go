package toolchain

import "strings"

// RustEdition is the name of the toolchain entry that holds a crate's edition.
const RustEdition = "edition"

func declareCargo(l *list, text string) error {
	root, err := decodeTOML(text)
	for _, own := range []node{root.get("package"), root.get("workspace", "package")} {
		l.add(Own, own.get("name").text(), own.get("version").text())
		if least := own.get("rust-version").text(); least != "" {
			l.add(Toolchain, "rust", ">="+least)
		}
		if edition := own.get("edition").text(); edition != "" {
			l.add(Toolchain, RustEdition, edition)
		}
	}
	holders := []node{root, root.get("workspace")}
	for _, target := range root.get("target").members() {
		holders = append(holders, target)
	}
	for _, holder := range holders {
		for _, table := range []node{holder.get("dependencies"), holder.get("dev-dependencies"), holder.get("build-dependencies")} {
			for name, wanted := range table.members() {
				l.add(Dependency, name, wanted.version())
				l.add(Dependency, wanted.get("package").text(), wanted.version())
			}
		}
	}
	return err
}

func readRustToolchain(l *list, text string) error {
	if !strings.Contains(text, "[") {
		return pinReader("rust")(l, text)
	}
	root, err := decodeTOML(text)
	l.add(Toolchain, "rust", root.get("toolchain", "channel").text())
	return err
}
