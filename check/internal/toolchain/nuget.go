package toolchain

import (
	"cmp"
	"strings"
)

var targetFramework = newPattern(`\bnet(?:coreapp)?(\d+\.\d+)`)

// msbuildReader reads the project of some name, or with "" the settings that projects share.
func msbuildReader(project string) reader {
	return func(l *list, text string) error {
		root, err := decodeXML(text)
		values := propertiesIn(&root, "PropertyGroup")
		l.add(Own, project, values.expand(cmp.Or(values["Version"], values["VersionPrefix"])))
		for _, target := range targetFramework.all(values["TargetFramework"] + ";" + values["TargetFrameworks"]) {
			l.add(Toolchain, "dotnet", target[1])
		}
		root.walk(func(_, e *element) {
			if name := e.XMLName.Local; strings.HasSuffix(name, "PackageReference") || name == "PackageVersion" {
				l.add(Dependency, e.field("Include"), values.expand(e.field("Version")))
			}
		})
		return err
	}
}

func readGlobalJSON(l *list, root node) {
	l.pin("dotnet", root.get("sdk", "version").text())
}
