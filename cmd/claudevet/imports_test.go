package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

const module = "github.com/claudevet/claudevet/"

// layers place every package, lowest first. A package may import from its own layer and from those before it.
var layers = []string{
	"check/finding",
	"internal/{atomicfile,claudecli,display,edit,lazy,process,secret,setting,textfile,version}",
	"check/internal/{config,markdown,parallel,shell,tree,vocab}",
	"check/internal/{load,toolchain}/**",
	"check/internal/{memory,prose}/**",
	"check/internal/{claim,risk}/**",
	"check/internal/{review,rules}",
	"check/internal/dismissal",
	"check",
	"report/**",
	"annotate/**",
	"cmd/**",
	// Support for tests comes last, so that the program holds none of it.
	"{e2e/**,internal/{githubmock,loadcase,testrepo,testresult}}",
}

// judges get their files from a tree, so that a commit and a work tree look the same to them.
const judges = "check/internal/{claim,markdown,memory,prose,risk,rules,shell,toolchain,vocab}/**"

var waysAroundTheTree = []string{"os", "os/exec", "io/ioutil", "net", "net/http", "syscall"}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(glob string) bool { return doublestar.MatchUnvalidated(glob, pkg) })
}

func TestImportsRunOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-tags=e2e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("no packages: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		pkg := strings.TrimPrefix(paths[0], module)
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer; give it one here and in docs/architecture.md", pkg)
			continue
		}
		for _, path := range paths[1:] {
			if own, isOwn := strings.CutPrefix(path, module); isOwn && layerOf(own) > layerOf(pkg) {
				t.Errorf("%s imports %s, which lies above it", pkg, own)
			}
			if slices.Contains(waysAroundTheTree, path) && doublestar.MatchUnvalidated(judges, pkg) {
				t.Errorf("%s imports %s; it should ask the tree", pkg, path)
			}
		}
	}
}
