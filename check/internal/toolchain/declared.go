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

// list collects a file's entries.
type list []Entry

func (l *list) add(role Role, name, version string) {
	name, version = strings.TrimSpace(name), strings.TrimSpace(version)
	if name != "" || role == Own && version != "" {
		*l = append(*l, Entry{role, name, version})
	}
}

// pin adds a toolchain, if the file gives its version.
func (l *list) pin(toolchain, version string) {
	if version != "" {
		l.add(Toolchain, toolchain, version)
	}
}

type reader func(l *list, text string) error

// structured makes the reader of a JSON, TOML or YAML file.
func structured(file string, read func(*list, node)) reader {
	return func(l *list, text string) error {
		root, err := decode(file, text)
		read(l, root)
		return err
	}
}

// structuredReaders are by the file's name.
var structuredReaders = map[string]func(*list, node){
	"package.json":            readPackageJSON,
	"pnpm-workspace.yaml":     (*list).addCatalogs,
	"deno.json":               readDeno,
	"deno.jsonc":              readDeno,
	"pyproject.toml":          readPyproject,
	"Pipfile":                 readPipfile,
	"Cargo.toml":              declareCargo,
	"composer.json":           readComposer,
	"pubspec.yaml":            readPubspec,
	"global.json":             readGlobalJSON,
	"mise.toml":               readMise,
	".mise.toml":              readMise,
	".pre-commit-config.yaml": readPreCommit,
	"compose.yml":             declareCompose,
	"compose.yaml":            declareCompose,
	"docker-compose.yml":      declareCompose,
	"docker-compose.yaml":     declareCompose,
	".mcp.json":               readServers,
}

func readerOf(file string) reader {
	name := path.Base(file)
	if read := structuredReaders[name]; read != nil {
		return structured(name, read)
	}
	switch name {
	case "setup.py", "setup.cfg":
		return readSetuptools
	case "rust-toolchain", "rust-toolchain.toml":
		return readRustToolchain
	case "go.mod":
		return readGoMod
	case "Gemfile", "Podfile":
		return readRuby
	case "Gemfile.lock":
		return readGemfileLock
	case "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts":
		return readGradle
	case "gradle-wrapper.properties", "gradle.properties":
		return readGradleProperties
	case "pom.xml":
		return readPom
	case "mix.exs":
		return readMix
	case "Directory.Packages.props", "Directory.Build.props":
		return msbuildReader("")
	case "Package.swift":
		return readSwiftPackage
	case ".tool-versions":
		return readToolVersions
	case ".nvmrc":
		return pinReader("node")
	case ".node-version", ".python-version", ".ruby-version", ".java-version", ".go-version", ".bun-version", ".swift-version", ".terraform-version":
		return pinReader(strings.TrimSuffix(name[1:], "-version"))
	case "VERSION", "version.txt":
		return readVersionFile
	}
	return readerByPattern(file, name)
}

func readerByPattern(file, name string) reader {
	switch extension := path.Ext(name); extension {
	case ".txt", ".in":
		if strings.Contains(name, "requirements") || path.Base(path.Dir(file)) == "requirements" {
			return readRequirements
		}
	case ".gemspec":
		return readRuby
	case ".csproj", ".fsproj", ".vbproj":
		return msbuildReader(strings.TrimSuffix(name, extension))
	case ".toml":
		if strings.HasSuffix(name, ".versions.toml") {
			return structured(name, readVersionCatalog)
		}
	case ".json":
		if strings.HasSuffix(file, ".claude-plugin/plugin.json") {
			return structured(name, readPlugin)
		}
	}
	return nil
}

// IsManifest reports whether Declared reads the file at a path.
func IsManifest(file string) bool { return readerOf(file) != nil }

// Declared returns what a manifest declares, in a stable order. It fails on a file that its own tool could not read either.
func Declared(file, text string) ([]Entry, error) {
	var entries list
	if read := readerOf(file); read != nil {
		if err := read(&entries, textfile.AsSeen(text)); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), strings.Compare(a.Name, b.Name), strings.Compare(a.Version, b.Version))
	})
	return slices.Compact(entries), nil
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
