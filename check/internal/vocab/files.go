package vocab

import (
	"path"
	"strings"
)

const (
	sourceExtensions Words = " ts tsx js jsx mjs cjs mts cts py pyi go rs rb java kt kts swift c h cc cpp hpp cxx cs php m mm sh bash zsh fish ps1 bat cmd" +
		" vue svelte astro dart ex exs erl hs lua pl r jl scala clj zig nim sol sql proto graphql gql css scss sass less rake erb gd nu bats fs ml groovy "
	proseExtensions Words = " md mdx mdc markdown rst adoc "
	dataExtensions  Words = " json jsonc json5 jsonl yml yaml toml xml csv tsv txt ini cfg conf env lock log db sqlite html properties ndjson "
	otherExtensions Words = " png jpg jpeg gif svg webp ico pdf mod sum gradle cmake mk nix tf tfvars hcl prisma csproj sln xcodeproj plist gemspec podspec" +
		" example sample template tmpl tpl j2 jinja hbs ejs pkl ron ipynb service dockerfile bzl bazel feature snap patch wgsl glsl tex mmd puml razor xaml "
	plainFileNames Words = " Makefile Dockerfile Justfile justfile Gemfile Rakefile Procfile Jenkinsfile Vagrantfile Containerfile CODEOWNERS Brewfile "

	// outputFolders are made by builds and tools.
	outputFolders Words = " node_modules dist build out target coverage tmp temp .tmp .cache cache logs log .venv venv __pycache__ .next .nuxt .git" +
		" vendor obj generated gen __generated__ output outputs artifacts reports worktrees .worktrees agent-memory agent-memory-local "
	archiveFolders Words = " archive archives archived _archive .archive attic "
	testWords      Words = " test tests spec testdata fixtures "
)

var (
	isSourceExtension = sourceExtensions.Indexed()
	isKnownExtension  = (sourceExtensions + proseExtensions + dataExtensions + otherExtensions).Indexed()
)

// Extension returns a path's extension in lower case, without the dot.
func Extension(p string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(p), ".")) }

// IsExtension reports whether a text is a known extension.
func IsExtension(text string) bool { return isKnownExtension(text) }

// IsSource reports whether a path names source code.
func IsSource(p string) bool { return isSourceExtension(Extension(p)) }

// IsProse reports whether a path names a document.
func IsProse(p string) bool { return proseExtensions.Has(Extension(p)) }

// IsData reports whether a path names a file of a kind that a program may well write.
func IsData(p string) bool { return dataExtensions.Has(Extension(p)) }

// LooksLikeFile reports whether a path's last name is that of a file.
func LooksLikeFile(p string) bool {
	name := path.Base(p)
	isDotfile := name[0] == '.' && (strings.HasSuffix(name, "rc") || strings.HasSuffix(name, "ignore"))
	return IsExtension(Extension(p)) || plainFileNames.Has(name) || isDotfile
}

// IsTest reports whether a path is that of a test or of its data.
func IsTest(p string) bool {
	p = strings.ToLower(p)
	// Every path is asked, and most have none of the words even as a part.
	if !strings.Contains(p, "test") && !strings.Contains(p, "spec") && !strings.Contains(p, "fixtures") {
		return false
	}
	for word := range strings.FieldsFuncSeq(p, func(r rune) bool { return r == '/' || r == '.' || r == '_' }) {
		if testWords.Has(word) {
			return true
		}
	}
	return false
}

// InOutputFolder reports whether a path leads through a folder that builds and tools make.
func InOutputFolder(p string) bool { return outputFolders.NamePartOf(p) }

// InArchive reports whether a path leads through a folder that keeps what is no longer in use.
func InArchive(p string) bool { return archiveFolders.NamePartOf(p) }
