package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/internal/tree"
)

func FuzzManifests(f *testing.F) {
	for _, seed := range []string{"include Makefile *.mk\na b: c\n$(X)-y %.o:\n", "import 'justfile'\nmod a\nalias b := c\n@d e='f':\n", "tasks: {a: {aliases: [b]}}", `{"scripts": {"a": 1}}`} {
		f.Add(seed, "a")
	}
	dir := f.TempDir()
	write := func(t testing.TB, text string) {
		for _, tool := range tools {
			if err := os.WriteFile(filepath.Join(dir, tool.Format.Names[0]), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	write(f, "")
	repo, err := tree.Open(f.Context(), dir, tree.Options{})
	if err != nil {
		f.Fatal(err)
	}
	files, err := repo.WorkTree()
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text, task string) {
		write(t, text)
		for _, tool := range tools {
			m := (&Manifests{Tree: files}).Read(tool.Format, tool.Format.Names[0])
			if m.Defines(task) && len(m.Patterns) == 0 && !m.Lists(task) || slices.ContainsFunc(m.Patterns, func(p string) bool { return !strings.Contains(p, "%") }) {
				t.Fatalf("%s defines %q from nothing: %+v", m.Path, task, m)
			}
		}
	})
}
