package toolchain

import (
	"encoding/xml"
	"io"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "mvn",
	Flags: Flags{
		Plain: " -am --also-make -amd --also-make-dependents -B --batch-mode -C -c -e --errors -fae --fail-at-end -ff --fail-fast -fn --fail-never -N --non-recursive" +
			" -nsu -ntp --no-transfer-progress -o --offline -q --quiet -U --update-snapshots -V --show-version -X --debug ",
		Valued: " -D --define -P --activate-profiles -pl --projects -rf --resume-from -T --threads -b --builder -l --log-file --color ",
	},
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

type pomPlugin struct {
	Group    string `xml:"groupId"`
	Artifact string `xml:"artifactId"`
}

type pomBuild struct {
	Plugins []pomPlugin `xml:"build>plugins>plugin"`
	Managed []pomPlugin `xml:"build>pluginManagement>plugins>plugin"`
}

type pomFile struct {
	Artifact string `xml:"artifactId"`
	pomBuild
	Profiles []struct {
		ID string `xml:"id"`
		pomBuild
	} `xml:"profiles>profile"`
}

// pomList makes a partial list, since a parent in another repository and the user's settings add to a POM.
func pomList(noun, outcome string, list func(*Parser, *pomFile)) *List {
	format := &Format{Names: []string{"pom.xml"}, ListsDependencies: true, Parse: func(p *Parser) {
		var file pomFile
		decoder := xml.NewDecoder(strings.NewReader(p.text(p.Path)))
		// The text is decoded already, whatever its declaration says.
		decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
		p.note(decoder.Decode(&file))
		list(p, &file)
	}}
	return &List{Family: "maven " + noun, Noun: noun, Outcome: outcome, OfProjects: noun == "module", Partial: true, Shared: true, Format: format}
}

var (
	mavenProfiles = pomList("profile", "is out of date", func(p *Parser, file *pomFile) {
		for _, profile := range file.Profiles {
			p.add(strings.TrimSpace(profile.ID))
		}
	})
	// A module is picked by its id or its folder.
	mavenModules = pomList("module", "", func(p *Parser, file *pomFile) {
		if file.Artifact != "" {
			p.add(strings.TrimSpace(file.Artifact), path.Base(tree.Parent(p.Path)))
		}
	})
	mavenPlugins = pomList("plugin", "", func(p *Parser, file *pomFile) {
		addMavenPrefixes(p, file.pomBuild)
		for _, profile := range file.Profiles {
			addMavenPrefixes(p, profile.pomBuild)
		}
	})
)

// mavenKnownGroups are searched for a prefix even if no POM declares the plugin.
const mavenKnownGroups vocab.Words = " org.apache.maven.plugins org.codehaus.mojo "

func addMavenPrefixes(p *Parser, build pomBuild) {
	for _, plugin := range append(build.Plugins, build.Managed...) {
		prefix, isConventional := strings.CutSuffix(strings.TrimSpace(plugin.Artifact), "-maven-plugin")
		if isConventional && !mavenKnownGroups.Has(strings.TrimSpace(plugin.Group)) {
			p.add(prefix)
		}
	}
}
