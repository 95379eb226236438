package check_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
)

var (
	drawnDocuments = []string{"CLAUDE.md", "AGENTS.md", "web/CLAUDE.md", ".claude/rules/style.md", ".claude/skills/ship/SKILL.md", "docs/style.md"}
	drawnFiles     = []string{"src/auth.ts", "src/db.ts", "src/café menu.ts", "web/src/app.ts", "scripts/seed-db.sh", "docs/guide.md", "package.json"}
	drawnLines     = []string{
		"Sessions are checked in `src/auth.ts`.", "Queries are in db.ts.", "The menu is [here](src/caf%C3%A9%20menu.ts).", "Start at `src/app.ts`.",
		"Read [the guide](docs/guide.md#setup).", "@docs/style.md", "@AGENTS.md", "Run `npm run typecheck`.", "```sh\n./scripts/seed-db.sh\n```",
		"```\nsrc/\n├── auth.ts\n└── db.ts\n```", "Always use tabs for indentation.", "Never use tabs for indentation.", "Write clean code.",
	}
)

// overRepositories runs a property on two commits of drawn files. It passes the instruction files of the second.
func overRepositories(t *testing.T, property func(rt *rapid.T, repo *testrepo.Repo, documents map[string]string)) {
	found := 0
	testrepo.Property(t, 15, func(rt *rapid.T) {
		repo, documents := testrepo.New(t, ""), map[string]string{}
		repo.UseHome()
		for _, tag := range []string{"base", "head"} {
			for _, name := range rapid.SliceOfN(rapid.SampledFrom(drawnDocuments), 1, 4).Draw(rt, "documents") {
				documents[name] = strings.Join(rapid.SliceOfN(rapid.SampledFrom(drawnLines), 2, 8).Draw(rt, "lines"), "\n\n") + "\n"
				repo.Write(name, documents[name])
			}
			for _, name := range drawnFiles {
				repo.Write(name+rapid.SampledFrom([]string{"", " (deleted)"}).Draw(rt, "fate"), `{"name": "`+name+`"}`)
			}
			repo.Git("tag", tag, repo.Commit())
		}
		found += len(mustRun(t, check.Options{Dir: repo.Dir}).Findings)
		property(rt, repo, documents)
	})
	if found == 0 {
		t.Error("no drawn repository had a finding")
	}
}

func TestCommitAgainstItselfHasNothingNew(t *testing.T) {
	overRepositories(t, func(rt *rapid.T, repo *testrepo.Repo, _ map[string]string) {
		result := mustRun(t, check.Options{Dir: repo.Dir, Base: "HEAD"})
		if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Status == finding.New }) || len(result.Fixed) > 0 || !result.Passed {
			rt.Fatalf("%+v", result)
		}
	})
}

func TestCheckoutEqualsItsCommit(t *testing.T) {
	overRepositories(t, func(rt *rapid.T, repo *testrepo.Repo, _ map[string]string) {
		for _, base := range []string{"", "base"} {
			onDisk, committed := mustRun(t, check.Options{Dir: repo.Dir, Base: base}), mustRun(t, check.Options{Dir: repo.Dir, Base: base, Head: "HEAD"})
			if !reflect.DeepEqual(onDisk.Findings, committed.Findings) {
				rt.Fatalf("on disk %+v\ncommitted %+v", onDisk.Findings, committed.Findings)
			}
		}
	})
}

func TestOutputIsIdenticalAcrossRuns(t *testing.T) {
	overRepositories(t, func(rt *rapid.T, repo *testrepo.Repo, _ map[string]string) {
		first, _ := json.Marshal(mustRun(t, check.Options{Dir: repo.Dir, Base: "base"}))
		if second, err := json.Marshal(mustRun(t, check.Options{Dir: repo.Dir, Base: "base"})); err != nil || string(first) != string(second) {
			rt.Fatalf("%s\n%s", first, second)
		}
	})
}

func TestSavingAFileDifferentlyChangesNoFingerprint(t *testing.T) {
	fingerprints := func(repo *testrepo.Repo) []string {
		var all []string
		for _, f := range mustRun(t, check.Options{Dir: repo.Dir}).Findings {
			all = append(all, f.Rule+" "+f.Fingerprint)
		}
		return slices.Sorted(slices.Values(all))
	}
	forms := map[string]func(string) string{
		"inserted lines":   func(text string) string { return strings.ReplaceAll(text, "\n\n", "\n\n\n\n") },
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":              func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"NFD":              func(text string) string { return strings.ReplaceAll(text, "%C3%A9", "e%CC%81") },
	}
	overRepositories(t, func(rt *rapid.T, repo *testrepo.Repo, documents map[string]string) {
		want := fingerprints(repo)
		for _, form := range slices.Sorted(maps.Keys(forms)) {
			for name, text := range documents {
				repo.Write(name, forms[form](text))
			}
			if got := fingerprints(repo); !slices.Equal(got, want) {
				rt.Fatalf("%s: got %q, want %q", form, got, want)
			}
		}
	})
}
