package load

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/claudevet/claudevet/check/internal/load/setup"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func FuzzFrontmatter(f *testing.F) {
	for _, seed := range []string{
		"---\nname: a\ndescription: b: c #d\n---\nbody", "\n---\npaths: a\n---\n", "<!-- a -->\n---\npaths: a\n---", "---\npaths:\n  - **/*.ts\n---\n",
		"---\npaths: \"a\", \"./b\"\n---\n", "---\na: &a {b: c}\n<<: *a\ntools: Bash(a b), C\n---\n", "---\ndescription: a\nb\n---\n", "---\na:b\n", "---\npaths: ./{a,b}/**\n---\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		doc := &Document{Type: Skill, Content: parseContent([]byte(source), true)}
		source = doc.Text.Source
		if doc.Front.End > len(source) {
			t.Fatalf("the body starts at %d", doc.Front.End)
		}
		if text, _ := doc.Description(); strings.Contains(text, "\n") || doc.tools() == "" {
			t.Errorf("it is listed as %q with the tools %q", text, doc.tools())
		}
		if r, ok := doc.RepairFrontmatter(); ok && !strings.HasPrefix(source[:r.Start]+r.Text+source[r.End:], fence) {
			t.Errorf("the repair %+v leaves no frontmatter", r)
		}
		if scope := scopeOf(doc.Front); scope != nil {
			for _, glob := range scope.Globs {
				if start, end, found := doc.FindGlob(glob); found && source[start:end] != glob.Text {
					t.Errorf("%q was found at %q", glob.Text, source[start:end])
				}
			}
		}
	})
}

func FuzzImports(f *testing.F) {
	for _, seed := range []string{"@a.md.", "- `x @a.md y` (@docs/b.json)", "<a>\n@a.md\n</a>", "<!-- a --> @a.md <!-- b -->", `@"docs\b.json" @a\ b.md#c`, "@docs/* @/a.md @ a.md"} {
		f.Add(seed)
	}
	p, err := discover(f, testrepo.New(f, "-- a.md --\n-- docs/b.json --\n").Dir, "", Options{})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, source string) {
		doc := &Document{Path: claudeName, Type: ClaudeMD, Content: parseContent([]byte(source), true)}
		source = doc.Text.Source
		for _, m := range doc.mentions {
			if imp, _ := p.resolveImport(doc, m); imp.Target != "" && (imp.End > len(source) || !strings.HasPrefix(source[imp.Start:imp.End], "@")) {
				t.Errorf("an import runs from %d to %d", imp.Start, imp.End)
			}
		}
		if sent := doc.Sent(); utf8.ValidString(source) && len(sent) > len(source) {
			t.Errorf("stripping made %q", sent)
		}
	})
}

// FuzzGlobIndex holds the index's short cut against trying a pattern on every file.
func FuzzGlobIndex(f *testing.F) {
	for _, seed := range []string{"src/**/*.{ts,go}", "*", "app/\\[id\\]/**", "[a-z]pp/", "/SRC/a.ts", "{a,{b,c}}", "src/?.ts ", "**/deep"} {
		f.Add(seed)
	}
	files := []string{"app/[id]/page.ts", "src/a.ts", "src/deep/B.go"}
	p, err := discover(f, testrepo.New(f, "-- "+strings.Join(files, " --\n-- ")+" --\n").Dir, "", Options{})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		glob := NewGlob(text, MaxExpansions)
		if fixed, rest := glob.Fixed(); len(glob.Patterns) > MaxExpansions || !strings.HasSuffix(text, fixed+rest) {
			t.Fatalf("%d patterns, split into %q and %q", len(glob.Patterns), fixed, rest)
		}
		want := slices.ContainsFunc(glob.Patterns, func(pattern string) bool {
			return slices.ContainsFunc(files, func(file string) bool { return tree.ParsePatterns([]string{pattern}).Match(tree.Fold(file)) })
		})
		if got := NewGlobIndex(p.Tree).Matches("", glob); got != want {
			t.Errorf("the index says %v", got)
		}
	})
}

func FuzzSkillCommands(f *testing.F) {
	for _, seed := range []string{"!`git status`", "a!`b` !`c", "```!\nls\n```", "```! ```", "---\nhooks:\n  Stop:\n    - hooks:\n        - {type: command, command: \"a\\tb\"}\n---\n", "---\nhooks: &a [*a]\n---"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		doc := &Document{Type: Skill, Content: parseContent([]byte(source), true)}
		doc.FrontHooks, source = doc.frontHooks(), doc.Text.Source
		for _, c := range doc.Commands() {
			if c.Start > c.End || c.End > len(source) || c.Role == setup.SkillCommand && source[c.Start:c.End] != c.Value {
				t.Errorf("%q is placed from %d to %d", c.Value, c.Start, c.End)
			}
		}
	})
}
