package toolchain

import (
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file holds the files that pin a version and belong to no one language.

const toolchains vocab.Words = " node nodejs bun deno npm pnpm yarn python go golang rust ruby java kotlin gradle maven php elixir erlang dart flutter dotnet swift zig terraform "

const pinFiles vocab.Words = " .node-version .python-version .ruby-version .java-version .go-version .bun-version .swift-version .terraform-version "

func roleOfTool(name string) Role {
	if toolchains.Has(name) {
		return Toolchain
	}
	return Dependency
}

// pinnedVersion drops the vendor of "temurin-21" and "ruby-3.3".
var pinnedVersion = newPattern(`^(?:[A-Za-z]+-)*(\S+)`)

// pinReader reads a file that holds nothing but a toolchain's version.
func pinReader(toolchain string) reader {
	return func(l *list, text string) {
		for version := range strings.FieldsSeq(withoutComments(text, "#")) {
			l.add(Toolchain, toolchain, pinnedVersion.first(version))
		}
	}
}

func readToolVersions(l *list, text string) {
	for line := range strings.Lines(withoutComments(text, "#")) {
		fields := strings.Fields(line)
		for i := 1; i < len(fields); i++ {
			l.add(roleOfTool(fields[0]), fields[0], pinnedVersion.first(fields[i]))
		}
	}
}

func readMise(l *list, root node) {
	for name, wanted := range root.get("tools").members() {
		name = name[strings.IndexByte(name, ':')+1:] // a backend, as in "npm:prettier"
		versions := wanted.items()
		if len(versions) == 0 {
			versions = []node{wanted}
		}
		for _, version := range versions {
			l.add(roleOfTool(name), name, pinnedVersion.first(version.version()))
		}
	}
}

func readVersionFile(l *list, text string) {
	if fields := strings.Fields(text); len(fields) == 1 {
		l.add(Own, "", fields[0])
	}
}
