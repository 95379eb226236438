package toolchain

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/textfile"
)

// This file reads what a manifest declares: the package itself, its dependencies and its toolchain.
// Each reader is a function of a file's text alone, so it reads an old version as it reads today's.

// Role is what a manifest declares something to be.
type Role uint8

// The roles.
const (
	// Dependency is a library, plugin, tool or container image that the project asks for.
	Dependency Role = iota
	// Configured is a tool that has settings here, but is installed in some other way.
	Configured
	// Pinned is given a version, in a catalog or a lock file, whether or not the project uses it.
	Pinned
	// Toolchain is a language or runtime.
	Toolchain
	// Own is the package that the manifest describes. Its name is "" where the file gives only a version.
	Own
	// Server is an MCP server.
	Server
)

// Entry is one declaration.
type Entry struct {
	Role Role
	Name string
	// Version is a version or a range as the manifest writes it, or "".
	Version string
}

// list collects the entries of a file.
type list struct {
	file    string
	entries []Entry
	// err is why the file could not be decoded.
	err error
}

func (l *list) add(role Role, name, version string) {
	name, version = strings.TrimSpace(name), strings.TrimSpace(version)
	if name != "" || role == Own && version != "" {
		l.entries = append(l.entries, Entry{role, name, version})
	}
}

// pin adds a toolchain, if the file gives its version.
func (l *list) pin(toolchain, version string) {
	if version != "" {
		l.add(Toolchain, toolchain, version)
	}
}

// addMatches adds what a pattern finds in a text. Its groups are the name and the version.
func (l *list) addMatches(role Role, p pattern, text string) {
	for _, match := range p.all(text) {
		l.add(role, match[1], match[2])
	}
}

type reader func(l *list, text string)

// structured makes the reader of a JSON, TOML or YAML file.
func structured(read func(*list, node)) reader {
	return func(l *list, text string) {
		var root node
		root, l.err = decode(l.file, text)
		read(l, root)
	}
}

// readers are by the file's name.
var readers = map[string]reader{
	"package.json":              structured(readPackageJSON),
	"pnpm-workspace.yaml":       structured((*list).addCatalogs),
	"deno.json":                 structured(readDeno),
	"deno.jsonc":                structured(readDeno),
	"pyproject.toml":            structured(readPyproject),
	"Pipfile":                   structured(readPipfile),
	"setup.py":                  readSetuptools,
	"setup.cfg":                 readSetuptools,
	"Cargo.toml":                structured(declareCargo),
	"rust-toolchain":            readRustToolchain,
	"rust-toolchain.toml":       readRustToolchain,
	"go.mod":                    readGoMod,
	"Gemfile":                   readRuby,
	"Podfile":                   readRuby,
	"Gemfile.lock":              readGemfileLock,
	"build.gradle":              readGradle,
	"build.gradle.kts":          readGradle,
	"settings.gradle":           readGradle,
	"settings.gradle.kts":       readGradle,
	"gradle.properties":         readGradleProperties,
	"gradle-wrapper.properties": readGradleProperties,
	"pom.xml":                   readPom,
	"mix.exs":                   readMix,
	"composer.json":             structured(readComposer),
	"pubspec.yaml":              structured(readPubspec),
	"Package.swift":             readSwiftPackage,
	"global.json":               structured(readGlobalJSON),
	"Directory.Packages.props":  readMSBuild,
	"Directory.Build.props":     readMSBuild,
	"mise.toml":                 structured(readMise),
	".mise.toml":                structured(readMise),
	".tool-versions":            readToolVersions,
	".nvmrc":                    pinReader("node"),
	"VERSION":                   readVersionFile,
	"version.txt":               readVersionFile,
	".pre-commit-config.yaml":   structured(readPreCommit),
	"compose.yml":               structured(declareCompose),
	"compose.yaml":              structured(declareCompose),
	"docker-compose.yml":        structured(declareCompose),
	"docker-compose.yaml":       structured(declareCompose),
	".mcp.json":                 structured(readServers),
}

func readerOf(file string) reader {
	name, extension := path.Base(file), path.Ext(file)
	if read := readers[name]; read != nil {
		return read
	}
	switch {
	case strings.HasSuffix(name, "-version") && pinFiles.Has(name):
		return pinReader(strings.TrimSuffix(name[1:], "-version"))
	case (extension == ".txt" || extension == ".in") && (strings.Contains(name, "requirements") || path.Base(path.Dir(file)) == "requirements"):
		return readRequirements
	case extension == ".gemspec":
		return readRuby
	case extension == ".csproj", extension == ".fsproj", extension == ".vbproj":
		return readMSBuild
	case strings.HasSuffix(name, ".versions.toml"):
		return structured(readVersionCatalog)
	case strings.HasSuffix(file, ".claude-plugin/plugin.json"):
		return structured(readPlugin)
	}
	return nil
}

// IsManifest reports whether Declared reads the file at a path.
func IsManifest(file string) bool { return readerOf(file) != nil }

// Declared returns what a manifest declares, in a stable order. It fails on a file that its own tool could not read either.
func Declared(file, text string) ([]Entry, error) {
	l := &list{file: file}
	if read := readerOf(file); read != nil {
		read(l, textfile.AsSeen(text))
	}
	if l.err != nil {
		return nil, l.err
	}
	slices.SortFunc(l.entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), strings.Compare(a.Name, b.Name), strings.Compare(a.Version, b.Version))
	})
	return slices.Compact(l.entries), nil
}

// pattern is a regular expression that costs nothing until a file needs it.
type pattern func() *regexp.Regexp

func newPattern(expression string) pattern { return lazy.Regexp(expression) }

func (p pattern) all(text string) [][]string { return p().FindAllStringSubmatch(text, -1) }

// first returns the first group of the first match, or "".
func (p pattern) first(text string) string {
	if match := p().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// linesWith keeps the lines that have one of some marks, since a pattern is slow to pass over the others.
func linesWith(text string, marks ...string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if vocab.HoldsAny(line, marks...) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// withoutComments drops what follows a mark at the start of a line or after a space.
func withoutComments(text, mark string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(" "+strings.TrimRight(strings.ReplaceAll(line, "\t", " "), "\r\n"), " "+mark)
		kept.WriteString(strings.TrimPrefix(line, " "))
		kept.WriteByte('\n')
	}
	return kept.String()
}
