package toolchain

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
)

var _ = register(&Tool{
	Name: "gradle",
	Tasks: &List{
		Family: "gradle", Noun: "task", Partial: true, Shared: true,
		Implies: func(_ *Manifests, _, name string) bool {
			return gradleOwnTasks.Has(name) || gradleVariantTask().MatchString(name)
		},
		Format: &Format{Names: []string{"build.gradle"}, Match: isGradleLogic, ListsDependencies: true, Parse: func(p *Parser) {
			text := p.text(p.Path)
			for line := range strings.Lines(text) {
				if strings.Contains(line, "task") {
					p.addMatches(gradleTask, line)
				}
			}
			p.addPluginTasks(gradlePlugins, text)
		}},
	},
	Flags: Flags{
		Plain: " -q --quiet -w --warn -i --info -d --debug -s --stacktrace -S --full-stacktrace --scan --no-scan --daemon --no-daemon --parallel --no-parallel" +
			" --offline --continue -t --continuous -m --dry-run --rerun --rerun-tasks --refresh-dependencies -U --build-cache --no-build-cache" +
			" --configuration-cache --no-configuration-cache --profile --fail-fast ",
		Valued: " -P --project-prop -D --system-prop -x --exclude-task --tests --args --console --warning-mode --max-workers --configuration ",
		Folder: " -p --project-dir ",
	},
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
var gradleVariantTask = lazy.Regexp(`^(?:assemble|install|bundle|connected|lint|test)\w*(?:Debug|Release)|^compile[A-Z]|^(?:jvm|js|ios\w+|desktop|all)Tests?$`)

// gradleTask finds `tasks.register<T>("a")`, `task a`, `task("a")` and `val a by tasks.registering`.
var gradleTask = lazy.Regexp(`(?m)(?:\btasks\.(?:register|create)(?:<[^>\n]*>)?|\btask)\s*\(?\s*["']([\w-]+)["']|^\s*task\s+(\w+)|\bval\s+(\w+)\s+by\s+tasks\.(?:registering|creating)`)

// gradlePlugins holds the tasks of plugins that instructions often run, by a part of the plugin's id.
var gradlePlugins = map[string]string{
	"detekt": "detekt detektMain detektTest detektBaseline", "spotless": "spotlessCheck spotlessApply", "gradle.ktlint": "ktlintCheck ktlintFormat",
	"kotlinter": "lintKotlin formatKotlin", "ktfmt.gradle": "ktfmtCheck ktfmtFormat", "checkstyle": "checkstyleMain checkstyleTest", "spotbugs": "spotbugsMain spotbugsTest",
	"jacoco": "jacocoTestReport jacocoTestCoverageVerification", "kover": "koverHtmlReport koverXmlReport koverVerify", "dokka": "dokkaHtml dokkaGenerate",
	"springframework.boot": "bootRun bootJar bootBuildImage", "io.quarkus": "quarkusDev quarkusBuild", "shadow": "shadowJar", "tools.jib": "jib jibDockerBuild",
	"flyway": "flywayMigrate flywayClean flywayInfo", "ben-manes": "dependencyUpdates", "binary-compatibility-validator": "apiCheck apiDump",
	"roborazzi": "recordRoborazziDebug verifyRoborazziDebug", "paparazzi": "recordPaparazziDebug verifyPaparazziDebug",
}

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

var (
	gradleInclude = lazy.Regexp(`\binclude\s*\(?(?:\s*["'][^"'\n]+["']\s*,?)+`)
	gradlePath    = lazy.Regexp(`["']:?([\w:.-]+)["']`)

	gradleProjects = &List{
		Family: "gradle project", Noun: "project", OfProjects: true, Partial: true, Shared: true,
		// Settings may include folders by code.
		Implies: func(m *Manifests, dir, name string) bool {
			return m.hasFile(tree.Join(dir, strings.ReplaceAll(name, ":", "/"), "build.gradle"), "", ".kts") && !m.Mentions(gradleSettings, "include")
		},
		Format: gradleSettings,
	}
	gradleSettings = &Format{Names: []string{"settings.gradle", "settings.gradle.kts"}, ListsDependencies: true, Parse: func(p *Parser) {
		for _, include := range gradleInclude().FindAllString(p.text(p.Path), -1) {
			p.addMatches(gradlePath, include)
		}
	}}
)
