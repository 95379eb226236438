package code

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

const (
	// recordExtensions are of files that tell of code, or hold data, rather than being code.
	recordExtensions vocab.Words = " txt log lock sum csv tsv jsonl ndjson snap patch diff sarif map po pot golden out lcov har" +
		" png jpg jpeg gif svg webp ico icns pdf woff woff2 ttf otf eot mp3 mp4 mov wav ogg webm zip gz tgz jar wasm bin so dll exe a o db sqlite pyc mat parquet "
	recordNames vocab.Words = " changelog changes history news license notice authors readme "
	// borrowedFolders hold other people's code, or what a build made of ours.
	borrowedFolders vocab.Words = " node_modules vendor third_party third-party thirdparty dist .venv venv site-packages Pods "
	testFolders     vocab.Words = " e2e __mocks__ mocks __snapshots__ androidTest commonTest "
	sampleFolders   vocab.Words = " example examples sample samples demo demos playground reference references templates docs "
	// manifests define packages and tasks, which other kinds of claim judge.
	manifests vocab.Words = " package.json composer.json deno.json Cargo.toml pyproject.toml go.mod Gemfile pubspec.yaml pom.xml libs.versions.toml pnpm-workspace.yaml "
)

var isRecordExtension = recordExtensions.Indexed()

// IsCode reports whether a file may be source or configuration. A language that we do not know counts too.
func IsCode(file string) bool {
	name := path.Base(file)
	isLock := strings.Contains(name, "-lock.") || strings.Contains(name, ".lock.")
	isRecord := vocab.IsProse(name) || isRecordExtension(vocab.Extension(name)) || recordNames.Has(strings.ToLower(name))
	return name == "CMakeLists.txt" || !isLock && !isRecord && !strings.HasSuffix(name, ".claudevet.yml") && !strings.Contains(file, "node_modules/")
}

// IsOwn reports whether what a file of code defines is the project's own.
func IsOwn(file string) bool {
	isMinified := strings.Contains(path.Base(file), ".min.")
	return IsCode(file) && !isMinified && !manifests.Has(path.Base(file)) && !borrowedFolders.NamePartOf(file)
}

// IsTest reports whether a file is a test, or serves one.
func IsTest(file string) bool {
	if vocab.IsTest(file) || testFolders.NamePartOf(file) || path.Base(file) == "conftest.py" {
		return true
	}
	return strings.Contains(file, "Test") && slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		stem := strings.TrimSuffix(name, path.Ext(name))
		return strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests") || strings.HasSuffix(name, ".Tests")
	})
}

// IsSample reports whether a file shows how to use the project, with names that it makes up.
func IsSample(file string) bool {
	// In the JVM's layout, com/example is a package.
	folders, _, _ := strings.Cut(strings.ToLower(path.Dir(file)), "/com/")
	return strings.Contains(file, ".stories.") || sampleFolders.NamePartOf(folders)
}

// reportMarks stand in every report of ours that repeats a name: as a finding, or in the text of an instruction file.
var reportMarks = [][]byte{[]byte("stale-symbol"), []byte(`"launch_tokens"`), []byte(`"launchTokens"`)}

// IsOwnReport reports whether a file is one of our reports, which repeats names without keeping them.
func IsOwnReport(file string, content []byte) bool {
	return !vocab.IsSource(file) && slices.ContainsFunc(reportMarks, func(mark []byte) bool { return bytes.Contains(content, mark) })
}

// IsText reports whether a file's content is worth searching: not binary, and no dump of data.
func IsText(file string, content []byte) bool {
	const probe = 1024
	if bytes.IndexByte(content[:min(len(content), probe)], 0) >= 0 {
		return false
	}
	// Configuration that people write is far smaller than this.
	const largestConfiguration = 256 << 10
	return len(content) <= largestConfiguration || vocab.IsSource(file)
}
