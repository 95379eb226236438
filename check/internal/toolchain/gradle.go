package toolchain

import (
	"cmp"
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

var _ = register(&Tool{
	Name: "gradle",
	Tasks: &List{
		Family: "gradle", Noun: "task", Partial: true, Shared: true,
		Implies: func(_ *Manifests, _, name string) bool {
			return gradleOwnTasks.Has(name) || gradleVariantTask().MatchString(name)
		},
		Format: &Format{Names: []string{"build.gradle"}, Match: isGradleLogic, ListsDependencies: true},
	},
	Flags: Flags{Valued: " -P -D -x --exclude-task --tests --args --console --warning-mode --configuration ", Folder: " -p --project-dir "},
	Read: func(l *Line) {
		l.files(l.Args, Given)
		for _, operand := range l.operands(l.Args) {
			last := strings.LastIndexByte(operand.Text, ':')
			if project := operand.Trim(":"); last > 0 && project.Start < operand.Start+last {
				project.Text = project.Text[:min(len(project.Text), operand.Start+last-project.Start)]
				l.names(gradleProjects, project)
			}
			l.task(operand.From(last + 1))
		}
	},
}, "./gradlew", "gradlew", "../gradlew", "gradlew.bat", "./gradlew.bat")

// gradleOwnTasks come with Gradle or its core plugins, so a build that stops defining one has most likely been given it.
const gradleOwnTasks vocab.Words = " build test check clean assemble run jar javadoc publish tasks dependencies projects properties help wrapper init lint "

// gradleVariantTask matches what the Android and Kotlin plugins make for each variant or platform.
var gradleVariantTask = newPattern(`^(?:assemble|install|bundle|connected|lint|test)\w*(?:Debug|Release)|^compile[A-Z]|^(?:jvm|js|ios\w+|desktop|all)Tests?$`)

// isGradleLogic is true of build scripts, the catalog that names their plugins, and a build's own plugins.
func isGradleLogic(file string) bool {
	switch path.Ext(file) {
	case ".gradle":
		return true
	case ".kts", ".toml":
		return strings.HasSuffix(file, ".gradle.kts") || strings.HasSuffix(file, ".versions.toml")
	case ".kt", ".groovy", ".java":
		return strings.Contains(file, "buildSrc/") || strings.Contains(file, "build-logic/") || strings.Contains(file, "gradle-plugin")
	}
	return false
}

var gradleProjects = &List{
	Family: "gradle project", Noun: "project", Partial: true, Shared: true,
	Format: &Format{Names: []string{"settings.gradle", "settings.gradle.kts"}, ListsDependencies: true},
	// Settings may include folders by code.
	Implies: func(m *Manifests, dir, name string) bool {
		return m.hasFile(tree.Join(dir, strings.ReplaceAll(name, ":", "/"), "build.gradle"), "", ".kts")
	},
}

var (
	coordinates   = newPattern(`["']([\w.-]+:[A-Za-z][\w.-]*)(?::([^"':@\s]+))?[^"'\s]*["']`)
	gradlePlugin  = newPattern(`\b(id|kotlin)[ (]+["']([\w.-]+)["']\)?(?:\s*\.?version[ (]+["']([^"']+)["'])?`)
	gradleBlock   = newPattern(`(?m)^([a-z]\w+) \{`)
	gradleJava    = newPattern(`(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_|sourceCompatibility\s*=\s*["']?)(?:1[._])?(\d+)`)
	androidLevel  = newPattern(`\b((?:min|target|compile)Sdk)(?:Version)?[ =(]+(\d+)`)
	gradleVersion = newPattern(`(?m)^(?:version|\s*versionName)\s*=?\s*["'](\d[^"']*)["']`)
	wrapperURL    = newPattern(`(?m)^distributionUrl\s*=.*gradle-(\d[\d.]*)-`)
	ownProperty   = newPattern(`(?m)^(?:version|VERSION_NAME)\s*=\s*(\d\S*)`)
)

func readGradle(l *list, text string) {
	text = withoutComments(text, "//")
	l.add(Own, "", gradleVersion.first(linesWith(text, "version")))
	l.addMatches(Dependency, coordinates, linesWith(text, ":"))
	for _, plugin := range gradlePlugin.all(text) {
		if plugin[1] == "kotlin" {
			plugin[2] = kotlinPlugins + plugin[2]
		}
		l.addPlugin(plugin[2], plugin[3])
	}
	// A plugin's block of settings has the name that people know it by.
	for _, block := range gradleBlock.all(linesWith(text, " {")) {
		if !builtInBlocks.Has(block[1]) {
			l.add(Dependency, block[1], "")
		}
	}
	for _, java := range gradleJava.all(linesWith(text, "Java", "jvmToolchain", "sourceCompatibility")) {
		l.add(Toolchain, "java", java[1])
	}
	l.addMatches(Toolchain, androidLevel, linesWith(text, "Sdk"))
}

const (
	kotlinPlugins             = "org.jetbrains.kotlin."
	builtInBlocks vocab.Words = " plugins dependencies repositories buildscript allprojects subprojects tasks configurations ext java kotlin android application publishing signing" +
		" sourceSets test jar javadoc wrapper afterEvaluate androidComponents pluginManagement dependencyManagement dependencyResolutionManagement buildCache gradlePlugin "
)

func (l *list) addPlugin(id, version string) {
	l.add(Dependency, id, version)
	switch {
	case version == "":
	case strings.HasPrefix(id, kotlinPlugins):
		l.add(Toolchain, "kotlin", version)
	case id == "com.android.application" || id == "com.android.library":
		l.add(Toolchain, "agp", version)
	}
}

func readGradleProperties(l *list, text string) {
	l.add(Own, "", ownProperty.first(text))
	l.pin("gradle", wrapperURL.first(text))
}

func readVersionCatalog(l *list, root node) {
	versions := root.get("versions")
	versionOf := func(n node) string {
		return cmp.Or(n.get("version").text(), versions.get(n.get("version", "ref").text()).text())
	}
	// A version's key is what the team calls the library, as "room" for androidx.room:room-runtime.
	for name, version := range versions.members() {
		l.add(Dependency, strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, "Version"), "version"), "-_"), version.text())
	}
	for _, library := range root.get("libraries").members() {
		switch parts := strings.Split(cmp.Or(library.text(), library.get("module").text()), ":"); {
		case len(parts) > 2:
			l.add(Dependency, parts[0]+":"+parts[1], parts[2])
		case len(parts) == 2:
			l.add(Dependency, parts[0]+":"+parts[1], versionOf(library))
		case library.get("name").text() != "":
			l.add(Dependency, library.get("group").text()+":"+library.get("name").text(), versionOf(library))
		}
	}
	for _, plugin := range root.get("plugins").members() {
		id, version, _ := strings.Cut(cmp.Or(plugin.text(), plugin.get("id").text()), ":")
		l.addPlugin(id, cmp.Or(version, versionOf(plugin)))
	}
}
