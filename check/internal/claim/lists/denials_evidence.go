package lists

import (
	"path"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/check/internal/vocab"
)

// testFile returns one of the test files of the page's folder, if there are several or a workflow runs tests.
// A new project's template often leaves one or two that nobody runs.
func testFile(on *claim.Page) (found string, isFew bool) {
	const several = 3
	count := 0
	for file := range on.Tree.Files(on.Doc.Home) {
		name := path.Base(file)
		isTest := strings.HasPrefix(name, "test_") || vocab.HoldsAny(name, ".test.", ".spec.", "_test.", "_spec.")
		isHidden := strings.Contains("/"+file, "/.")
		if isTest && vocab.IsSource(name) && !tree.IsOutput(file) && !isHidden {
			if found, count = file, count+1; count == several {
				return found, false
			}
		}
	}
	if found == "" || !workflowRunsTests(on.Tree) {
		return "", false
	}
	return found, true
}

const testCommandWords vocab.Words = " test --test pytest unittest vitest jest rspec "

func workflowRunsTests(t *tree.Tree) bool {
	for file := range t.Files(".github/workflows") {
		raw, _ := t.Read(file) // a file that cannot be read shows nothing
		for line := range strings.Lines(string(raw)) {
			_, command, runs := strings.Cut(line, "run:")
			// Alone at the start, "test" is the shell's.
			if words := strings.Fields(command); runs && len(words) > 0 && words[0] != "test" && slices.ContainsFunc(words, testCommandWords.Has) {
				return true
			}
		}
	}
	return false
}

var linterFiles = []string{"eslint.config.", ".eslintrc", "biome.json", ".golangci.", "ruff.toml", ".ruff.toml", ".flake8", ".pylintrc", ".rubocop.yml", ".oxlintrc", ".swiftlint."}

func linterFile(on *claim.Page) (found string, isFew bool) {
	for _, name := range on.Tree.List(on.Doc.Home) {
		if vocab.StartsWith(name, linterFiles...) {
			return tree.Join(on.Doc.Home, name), false
		}
	}
	return "", false
}
