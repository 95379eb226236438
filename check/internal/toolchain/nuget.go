package toolchain

import (
	"cmp"
	"path"
	"strings"
)

var targetFramework = newPattern(`\bnet(?:coreapp)?(\d+\.\d+)`)

// readMSBuild reads a project, which has its file's name, or the settings that projects share.
func readMSBuild(l *list, text string) {
	root, values := l.decodeXML(text, "PropertyGroup")
	project := ""
	if extension := path.Ext(l.file); extension != ".props" {
		project = strings.TrimSuffix(path.Base(l.file), extension)
	}
	l.add(Own, project, values.expand(cmp.Or(values["Version"], values["VersionPrefix"])))
	for _, target := range targetFramework.all(values["TargetFramework"] + ";" + values["TargetFrameworks"]) {
		l.add(Toolchain, "dotnet", target[1])
	}
	root.walk(func(_, e *element) {
		if name := e.XMLName.Local; strings.HasSuffix(name, "PackageReference") || name == "PackageVersion" {
			l.add(Dependency, e.field("Include"), values.expand(e.field("Version")))
		}
	})
}

func readGlobalJSON(l *list, root node) {
	l.pin("dotnet", root.get("sdk", "version").text())
}
