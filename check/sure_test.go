package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestAFixIsSureOnlyIfTheMentionMeansNothingElse(t *testing.T) {
	for name, c := range map[string]struct {
		line, from, to, want string
		isSure               bool
	}{
		"a whole path":            {"See `port/fees.go`.", "port/fees.go", "quay/fees.go", "quay/fees.go", true},
		"the only such name":      {"See `fees.go`.", "port/fees.go", "port/dues.go", "dues.go", true},
		"a file put in a folder":  {"See `requirements.in`.", "requirements.in", "requirements/base.in", "requirements/base.in", true},
		"a module that was split": {"See `port/fees.go`.", "port/fees.go", "port/fees/rates.go", "port/fees/", false},
		"a command":               {"Run `node app/seed.js`.", "app/seed.js", "app/(shop)/seed.js", "'app/(shop)/seed.js'", true},
		"an example":              {"Keep them short, e.g. `port/fees.go`.", "port/fees.go", "quay/fees.go", "quay/fees.go", false},
		"a file that was retired": {"See `port/fees.go`.", "port/fees.go", "archive/fees.go", "archive/fees.go", false},
		"a package that moved":    {"See `src/fees.go`.", "libs/port/src/fees.go", "apps/port/src/dues.go", "src/dues.go", true},
		"a path out of a package": {"See `src/fees.go`.", "libs/port/src/fees.go", "libs/quay/fees.go", "libs/quay/fees.go", false},
	} {
		t.Run(name, func(t *testing.T) {
			const content = " --\npackage fees\n"
			archive := "-- base/CLAUDE.md --\n" + c.line + "\n-- base/" + c.from + content + "-- " + c.from + " (deleted) --\n-- " + c.to + content
			found := mustRun(t, check.Options{Dir: testrepo.New(t, archive).Dir, Base: "base"}).Findings
			if len(found) != 1 || len(found[0].Edits) != 1 || found[0].Edits[0].New != c.want || found[0].SureFix != c.isSure {
				t.Errorf("want `%s`, sure: %v; got %+v", c.want, c.isSure, found)
			}
		})
	}
}

func TestALineThatIsTrueOfSomethingElseIsNeverRewritten(t *testing.T) {
	const moved = "-- base/port/fees.go --\npackage fees\n-- port (deleted) --\n-- quay/fees.go --\npackage fees\n-- base/old/port/fees.go --\npackage other\n"
	for line, blocks := range map[string]bool{"See `port/fees.go`.": true, "- **port/** has the fees": false} {
		r := mustRun(t, check.Options{Dir: testrepo.New(t, "-- base/CLAUDE.md --\n"+line+"\n"+moved).Dir, Base: "base"})
		if len(r.Findings) != 1 || len(r.Findings[0].Edits) > 0 || r.Passed == blocks {
			t.Errorf("%s: passed: %v, %+v", line, r.Passed, r.Findings)
		}
	}
}

func TestHistoryMakesNoPathNew(t *testing.T) {
	repo := testrepo.New(t, "-- base/CLAUDE.md --\nUse tabs.\n-- base/port/fees.go --\n-- port (deleted) --\n")
	repo.Write("CLAUDE.md", "Use tabs.\n\nFees are in `port/fees.go`.\n")
	repo.Commit()
	if r := mustRun(t, check.Options{Dir: repo.Dir, Base: "HEAD~"}); !r.Passed {
		t.Errorf("a clone of one commit could not know: %+v", r.Findings)
	}
	if r := mustRun(t, check.Options{Dir: repo.Dir}); len(r.Findings) != 1 {
		t.Errorf("a scan should know: %+v", r.Findings)
	}
}

func TestDeletingWhatCouldNotBeImportedFixesNothing(t *testing.T) {
	repo := testrepo.New(t, "-- base/CLAUDE.md --\n@docs/style.mdc\n-- base/docs/style.mdc --\nBe brief.\n-- docs (deleted) --\n")
	if r := mustRun(t, check.Options{Dir: repo.Dir, Base: "base"}); r.Passed || len(r.Fixed) > 0 {
		t.Errorf("passed: %v, fixed: %+v", r.Passed, r.Fixed)
	}
}

func TestSkillsThatMovedIntoASubmodule(t *testing.T) {
	repo := testrepo.New(t, "-- CLAUDE.md --\nRun `/audit`.\n-- .claude/skills/audit/SKILL.md --\nCheck each file.\n")
	repo.Git("rm", "-qr", ".claude/skills")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",.claude/skills")
	repo.Git("commit", "-qm", "Share the skills")
	found := mustRun(t, check.Options{Dir: repo.Dir, Base: "HEAD~", Head: "HEAD"}).Findings
	if slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Rule == "stale-name" }) {
		t.Errorf("got %+v", found)
	}
}

func TestASkillsScriptThatAnIgnoreRuleKeptOut(t *testing.T) {
	const skill = "---\ndescription: Fetches tides. Use when asked for high water.\n---\nRun `node .claude/skills/tides/scripts/fetch.js`, then read `.claude/cache/tides.json`.\n"
	repo := testrepo.New(t, "-- base/.claude/skills/tides/SKILL.md --\n"+skill+"-- .gitignore --\n.claude/\n")
	if found := mustRun(t, check.Options{Dir: repo.Dir}).Findings; len(found) != 1 || !strings.HasSuffix(found[0].Ref, "fetch.js") {
		t.Errorf("got %+v", found)
	}
}

func TestAFolderBesideOneInASubmodule(t *testing.T) {
	repo := testrepo.New(t, "-- CLAUDE.md --\nEach fork has a folder (`specs/forks/berlin/`, `cancun/`).\n-- gen/cancun/a.json --\n{}\n")
	repo.Git("rm", "-qr", "gen")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",specs")
	repo.Git("commit", "-qm", "Use the shared specs")
	if found := mustRun(t, check.Options{Dir: repo.Dir, Head: "HEAD"}).Findings; len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}
