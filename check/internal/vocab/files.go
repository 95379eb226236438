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
	if !strings.Contains(name, ".") {
		return plainFileNames.Has(name)
	}
	return IsExtension(Extension(p)) || name[0] == '.' && EndsWith(name, "rc", "ignore")
}
