package rules

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// FuzzClaims runs every kind on one text: each claim lies in its source, and each verdict has a reason.
func FuzzClaims(f *testing.F) {
	for _, seed := range []string{
		"See `src/{a,b}.ts:3`, [x](../a.md#b) and /ship. Go 1.21+", "```\nsrc/\n├── a.go # x\n└── b/\n```", "| a | `b/c.md` |\n|-|-|\n| `x.y()` | 位于a/b.go中 |",
		"```sh\n$ cd a && npm run -w b <x> \\\n -- y\nmake -C c d e\ncargo t -p f\npython -m g.h\n```", "<x>\n`a/b.md` c.md\n</x>",
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	write := func(t testing.TB, name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(f, "CLAUDE.md", "")
	write(f, "package.json", `{"version": "1.2.3", "scripts": {"b": "x"}, "dependencies": {"react": "^19"}}`)
	repo, err := tree.Open(f.Context(), dir, tree.Options{})
	if err != nil {
		f.Fatal(err)
	}
	files, err := repo.WorkTree()
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, source string) {
		write(t, "CLAUDE.md", source[:min(len(source), 4000)])
		project, err := load.Discover(files, load.Options{})
		if err != nil {
			t.Skip(err)
		}
		world := claim.NewWorld(project.Tree, nil, nil).With(project, nil)
		for _, rule := range All {
			for _, kind := range rule.Claims {
				for _, o := range kind.Judge(world) {
					if o.Start < 0 || o.End < o.Start || o.End > len(o.Page.Doc.Text.Source) || o.Reason() == "" || o.Sought() == "" {
						t.Fatalf("%s: %+v lies outside its source, or has no reason", rule.ID, o)
					}
				}
			}
		}
	})
}
