package toolchain

import (
	"cmp"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name:  "mvn",
	Flags: Flags{Valued: " -D --define -P --activate-profiles -pl --projects -rf --resume-from "},
	Read: func(l *Line) {
		l.files(l.Args, Given)
		for _, goal := range l.operands(l.Args) {
			if strings.Count(goal.Text, ":") == 1 {
				l.names(mavenPlugins, goal.Before(":"))
			}
		}
		for _, profile := range l.itemsOf(" -P --activate-profiles ") {
			l.names(mavenProfiles, profile.Trim("+"))
		}
		for _, module := range l.itemsOf(" -pl --projects ") {
			l.nameAs(mavenModules, module, path.Base(module.Text[strings.LastIndexByte(module.Text, ':')+1:]))
		}
	},
}, "./mvnw", "mvnw", "../mvnw", "mvnd")

// These lists are partial, since a parent in another repository and the user's settings add to a POM.
var (
	pomWords      = &Format{Names: []string{"pom.xml"}, ListsDependencies: true}
	mavenProfiles = &List{Family: "maven profile", Noun: "profile", Outcome: "is out of date", Partial: true, Shared: true, Format: pomWords}
	mavenModules  = &List{Family: "maven module", Noun: "module", Partial: true, Shared: true, Format: pomWords}
	mavenPlugins  = &List{
		Family: "maven plugin", Noun: "plugin", Partial: true, Shared: true,
		Format: &Format{Names: pomWords.Names, ListsDependencies: true, Parse: func(p *Parser) { p.addMatches(mavenPrefix, p.text(p.Path)) }},
		// Maven finds these without a POM.
		Implies: func(_ *Manifests, _, name string) bool {
			return vocab.Words(" exec versions build-helper flatten license ").Has(name)
		},
	}
	mavenPrefix = newPattern(`>\s*([\w.-]+)-maven-plugin\s*<`)
)

func readPom(l *list, text string) {
	root, values := l.decodeXML(text, "properties")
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
}
