package tree

import (
	"path"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// This file is the one answer to "what is this file for?". It goes by the path alone, which may be a folder's.

var (
	vendoredFolders = vocab.Words("vendor vendored node_modules third_party third-party thirdparty 3rdparty bower_components site-packages .venv venv Pods").Indexed()
	fixtureFolders  = vocab.Words("testdata test-data test_data fixture fixtures __fixtures__ test-fixtures test_fixtures __snapshots__").Indexed()
	templateFolders = vocab.Words("template templates scaffold scaffolds boilerplate starters").Indexed()
	sampleFolders   = vocab.Words("example examples sample samples demo demos playground benchmarks reference references docs skills").Indexed()
	archiveFolders  = vocab.Words("archive archives archived _archive .archive attic").Indexed()
	// builtFolders hold what a build made of the code, and scratchFolders whatever else tools leave behind.
	builtFolders   = vocab.Words("dist generated gen __generated__ __pycache__ .next .nuxt").Indexed()
	scratchFolders = vocab.Words("build out target obj coverage tmp temp .tmp .cache cache logs log .git output outputs artifacts reports" +
		" worktrees .worktrees agent-memory agent-memory-local").Indexed()
)

const (
	testWords vocab.Words = " test tests spec e2e mocks conftest androidtest commontest "
	lockFiles vocab.Words = " go.sum npm-shrinkwrap.json Package.resolved "

	// recordExtensions are of files that tell of code, or hold data, rather than being code.
	recordExtensions vocab.Words = " txt log sum csv tsv jsonl ndjson snap patch diff sarif map po pot golden out lcov har" +
		" png jpg jpeg gif svg webp ico icns pdf woff woff2 ttf otf eot mp3 mp4 mov wav ogg webm zip gz tgz jar wasm bin so dll exe a o db sqlite pyc mat parquet "
	// recordNames include the instructions for agents that have no extension.
	recordNames vocab.Words = " changelog changes history news license notice authors readme .cursorrules .windsurfrules .clinerules .roorules .goosehints .rules "
)

var isRecordExtension, isTestWord = recordExtensions.Indexed(), testWords.Indexed()

// IsVendored reports whether a path lies in a copy of another project.
func IsVendored(p string) bool { return vendoredFolders.NamePartOf(p) }

// IsFixture reports whether a path lies among the data of tests.
func IsFixture(p string) bool { return fixtureFolders.NamePartOf(p) }

// IsTemplate reports whether a path lies among files that are copied into other repositories.
func IsTemplate(p string) bool { return templateFolders.NamePartOf(p) }

// IsArchived reports whether a path lies among what is no longer in use.
func IsArchived(p string) bool { return archiveFolders.NamePartOf(p) }

// IsGenerated reports whether a build made the file of other code.
func IsGenerated(p string) bool {
	return builtFolders.NamePartOf(p) || vocab.HoldsAny(path.Base(p), ".min.", ".pb.", ".gen.", ".g.", "generated.")
}

// IsOutput reports whether a path lies in a folder that builds, installs and tools fill.
func IsOutput(p string) bool {
	return builtFolders.NamePartOf(p) || scratchFolders.NamePartOf(p) || IsVendored(p)
}

// IsLockFile reports whether a package manager records its choices in the file.
func IsLockFile(p string) bool {
	name := path.Base(p)
	return strings.HasSuffix(name, ".lock") || strings.Contains(name, "-lock.") || strings.Contains(name, ".lock.") || lockFiles.Has(name)
}

// IsTest reports whether a path is that of a test, or serves one.
func IsTest(p string) bool {
	isSeparator := func(r rune) bool { return r == '/' || r == '.' || r == '_' }
	for word := range strings.FieldsFuncSeq(p, isSeparator) {
		if isTestWord(strings.ToLower(word)) || strings.HasSuffix(word, "Test") || strings.HasSuffix(word, "Tests") {
			return true
		}
	}
	return IsFixture(p)
}

// IsSample reports whether a file shows how to use the project, with names that it makes up.
func IsSample(file string) bool {
	// In the JVM's layout, com/example is a package.
	folders, _, _ := strings.Cut(strings.ToLower(path.Dir(file)), "/com/")
	return strings.Contains(file, ".stories.") || sampleFolders.NamePartOf(folders) || IsTemplate(folders)
}

// IsCode reports whether a file may be source or configuration, in any language. Documents, instructions and records are not.
func IsCode(file string) bool {
	name := path.Base(file)
	isRecord := vocab.IsProse(name) || isRecordExtension(vocab.Extension(name)) || recordNames.Has(strings.ToLower(name))
	return name == "CMakeLists.txt" || !isRecord && !IsLockFile(name) && !strings.HasSuffix(name, ".claudevet.yml")
}

// IsOwnCode reports whether a file is code that the project wrote itself.
func IsOwnCode(file string) bool { return IsCode(file) && !IsVendored(file) && !IsGenerated(file) }
