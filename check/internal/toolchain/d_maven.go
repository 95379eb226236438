package toolchain

import (
	"cmp"
	"strings"
)

func readPom(l *list, text string) error {
	root, err := decodeXML(text)
	values := propertiesIn(&root, "properties")
	l.add(Own, root.field("artifactId"), values.expand(root.field("version")))
	root.walk(func(_, e *element) {
		switch e.XMLName.Local {
		case "dependency", "plugin", "parent":
			if artifact := e.field("artifactId"); artifact != "" {
				l.add(Dependency, cmp.Or(e.field("groupId"), "org.apache.maven.plugins")+":"+artifact, values.expand(e.field("version")))
			}
		}
	})
	for name, value := range values {
		product, isVersion := strings.CutSuffix(name, ".version")
		switch {
		case name == "java.version" || name == "maven.compiler.release" || name == "maven.compiler.source":
			l.add(Toolchain, "java", strings.TrimPrefix(values.expand(value), "1."))
		case isVersion:
			l.add(Pinned, product, values.expand(value))
		}
	}
	return err
}
