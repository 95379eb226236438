package toolchain

import (
	"path"
	"strings"
)

var (
	swiftTools      = newPattern(`swift-tools-version:\s*([\d.]+)`)
	swiftName       = newPattern(`\bPackage\(\s*name:\s*"([^"]+)"`)
	swiftDependency = newPattern(`\.package\([^)]*?url:\s*"([^"]+)"(?:[^)"]*"(\d[^"]*)")?`)
	swiftPlatform   = newPattern(`\.(iOS|macOS|tvOS|watchOS|visionOS)\((?:\.v|")([\d_.]+)`)
)

func readSwiftPackage(l *list, text string) {
	if least := swiftTools.first(text); least != "" {
		l.add(Toolchain, "swift", ">="+least)
	}
	text = withoutComments(text, "//")
	l.add(Own, swiftName.first(text), "")
	for _, dependency := range swiftDependency.all(text) {
		l.add(Dependency, strings.TrimSuffix(path.Base(dependency[1]), ".git"), dependency[2])
	}
	for _, platform := range swiftPlatform.all(text) {
		l.add(Toolchain, platform[1], ">="+strings.ReplaceAll(platform[2], "_", "."))
	}
}
