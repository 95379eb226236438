package toolchain

import (
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check/internal/shell"
	"github.com/claudevet/claudevet/check/internal/tree"
)

var commandSeeds = []string{
	"make -sCa -j 4 b", "just a/b c", "task a", "npm t -w a", "pnpm --filter=a... b -r", "yarn workspace a run -T b", "bun run a --filter b",
	`cargo test -pa@1 -F "b c" --bin d --example e --test f --bench g`, "uv run --extra a --group b c", "poetry run a", "pip install '.[a,b]'",
	"./gradlew :a:b c", "mvn -Pa -pl :b c:d", "composer run a", "rake a:b[c]", "mix a", "turbo a#b -F c", "nx run a:b", "mise run a", "deno task a",
	"docker compose -f compose.yml up a", "python a.py --b",
}

func usesOf(line string) (uses Uses) {
	calls, _ := new(shell.Reader).Read(line, 0)
	for _, call := range calls {
		uses.Read(call, false)
	}
	return uses
}

func FuzzCommands(f *testing.F) {
	for _, seed := range commandSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, task := range usesOf(line).Tasks {
			if task.List == nil || task.Start > task.Name.Start || task.End() > len(line) || line[task.Name.Start:task.Name.End()] != task.Name.Text {
				t.Errorf("%+v is not at its offset", task)
			}
		}
	})
}

func emptyTree(t testing.TB) *tree.Tree {
	repo, err := tree.Open(t.Context(), t.TempDir(), tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files, err := repo.WorkTree()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAManifestIsReadAsAnEditorShowsIt(t *testing.T) {
	manifests := &Manifests{Tree: emptyTree(t)}
	for command, text := range map[string]string{
		"make seed": "all:\nseed: all\n", "just seed": "all:\nseed: all\n", "rake seed": "task :all\ntask :seed\n",
		"mix seed": "  defp aliases do\n    [\n      seed: []\n    ]\n  end\n", "task seed": "tasks:\n  seed: echo\n", "mise run seed": "[tasks]\nseed = 'echo'\n",
	} {
		format := usesOf(command).Tasks[0].List.Format
		for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r"), strings.ReplaceAll(text, " ", "\u00a0")} {
			if m := manifests.ReadAs(format, format.Names[0], saved); !m.Lists("seed") || m.Flaw != nil {
				t.Errorf("%s: %q gave %v and %v", command, saved, m.Tasks, m.Flaw)
			}
		}
	}
}

func FuzzManifests(f *testing.F) {
	for _, seed := range []string{
		"include Makefile *.mk\nA = $(A)$(A)\na b: c\n$(X)-y %.o $(A):\n", "import 'justfile'\nmod a 'justfile'\nalias b := c\n@d e='f':\n",
		"tasks: {a: {aliases: [b]}}\nincludes: {c: .}\ninclude: [compose.yaml]", `{"scripts": {"a": 1}}`, "[package]\nname = 'a'\n[tasks.b]\nalias = [1]",
		"namespace :a do\n  task :b\n", "<project><artifactId>a</artifactId></project>", "include ':a'\ntask b", "defmodule Mix.Tasks.A do", "ArgumentParser().parse_args('--a')",
	} {
		f.Add(seed, "a")
	}
	formats := map[*Format]string{ScriptFlags: "a.py", cargoLock: "Cargo.lock", cargoDependents: "Cargo.toml"}
	for _, task := range usesOf(strings.Join(commandSeeds, "; ")).Tasks {
		formats[task.List.Format] = task.List.Format.Names[0]
	}
	files := emptyTree(f)
	f.Fuzz(func(t *testing.T, text, task string) {
		for format, file := range formats {
			m := (&Manifests{Tree: files}).ReadAs(format, file, text)
			if m.Defines(task) && len(m.Patterns) == 0 && !m.Lists(task) || slices.ContainsFunc(m.Patterns, func(p string) bool { return !strings.Contains(p, "%") }) {
				t.Fatalf("%s defines %q from nothing: %+v", m.Path, task, m)
			}
		}
	})
}
