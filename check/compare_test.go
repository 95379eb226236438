package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// A ´ in these archives stands for a backtick.
const (
	shopScripts = "-- base/package.json --\n{\"scripts\": {\"build\": \"tsc\"}}\n"
	deadOrder   = "Run ´npm run lint´ first.\n"
	deadShop    = shopScripts + "-- base/CLAUDE.md --\n# Shop\n\n" + deadOrder + "\nUse tabs.\n\nPrices are whole cents.\n"
	deadLegacy  = shopScripts + "-- base/CLAUDE.md --\nUse tabs.\n-- base/legacy/CLAUDE.md --\n" + deadOrder + "-- legacy (deleted) --\n"
	notifyHook  = `{"hooks": {"%s": [{"hooks": [{"type": "command", "command": "./%s.sh"}]}]}}` + "\n"
	deploySkill = "---\nname: deploy\ndescription: Use when deploying the shop\n---\nRun the checks.\n"
)

// account lists what a result holds against a change, and what it credits it with.
func account(result *check.Result) (lines []string) {
	for _, f := range result.Findings {
		if f.Severity.Points() > 1 {
			lines = append(lines, fmt.Sprintf("%s %s %s", f.Status, f.File, f.Rule))
		}
	}
	for _, f := range result.Fixed {
		lines = append(lines, "fixed "+f.Rule)
	}
	for _, note := range result.Notes {
		if !strings.Contains(note.Message, "edits the configuration") {
			lines = append(lines, "note: "+note.Message)
		}
	}
	return lines
}

func TestAChangeAnswersForWhatItDid(t *testing.T) {
	misspeltHook := "-- base/notify.sh --\necho\n-- base/.claude/settings.json --\n" + fmt.Sprintf(notifyHook, "Notifications", "notify")
	for name, c := range map[string]struct {
		archive string
		want    []string
	}{
		"a ban becomes an order": {
			shopScripts + "-- base/CLAUDE.md --\nNever run ´npm run lint´.\n-- CLAUDE.md --\n" + deadOrder,
			[]string{"new CLAUDE.md stale-command"},
		},
		"an order joins a ban": {
			shopScripts + "-- base/CLAUDE.md --\nNever run ´npm run lint´.\n-- CLAUDE.md --\nNever run ´npm run lint´.\n\n" + deadOrder,
			[]string{"new CLAUDE.md stale-command"},
		},
		"an order becomes a ban": {
			shopScripts + "-- base/CLAUDE.md --\n" + deadOrder + "-- CLAUDE.md --\nNever run ´npm run lint´.\n",
			[]string{"fixed stale-command"},
		},
		"a manifest is mended and the line reworded": {
			"-- base/package.json --\n{\"scripts\": {\n-- base/CLAUDE.md --\n" + deadOrder + "-- package.json --\n{\"scripts\": {\"build\": \"tsc\"}}\n-- CLAUDE.md --\nAlways run ´npm run lint´.\n",
			[]string{"existing CLAUDE.md stale-command"},
		},
		"a manifest is broken": {
			deadShop + "-- package.json --\n{\"scripts\": {\n<<<<<<< HEAD\n",
			[]string{"note: after this change `npm run lint` is unchecked, which takes its finding out of the score unfixed: `package.json`"},
		},
		"a line moves as a bullet": {
			deadShop + "-- CLAUDE.md --\n# Shop\n\nUse tabs.\n-- .claude/rules/build.md --\n- " + deadOrder,
			[]string{"existing .claude/rules/build.md stale-command"},
		},
		"a line moves in other words": {
			deadShop + "-- CLAUDE.md --\n# Shop\n\nUse tabs.\n-- .claude/rules/build.md --\nBefore a commit,\nrun ´npm run lint´.\n",
			[]string{"existing .claude/rules/build.md stale-command"},
		},
		"a file is copied and retitled": {
			deadShop + "-- AGENTS.md --\n# The shop\n\n" + deadOrder + "\nUse tabs.\n\nPrices are whole cents.\n",
			[]string{"existing AGENTS.md stale-command", "existing CLAUDE.md stale-command"},
		},
		"a line is repeated elsewhere": {
			deadShop + "-- .claude/rules/build.md --\n" + deadOrder,
			[]string{"new .claude/rules/build.md stale-command", "existing CLAUDE.md stale-command"},
		},
		"a twin of a faulty file breaks": {
			"-- base/api/CLAUDE.md --\n@style.md\n-- base/web/CLAUDE.md --\n@style.md\n-- base/web/style.md --\n-- api/CLAUDE.md --\nUse tabs.\n-- web/style.md (deleted) --\n",
			[]string{"new web/CLAUDE.md stale-import", "fixed stale-import", "note: this change removes"},
		},
		"a repaired event uncovers its script": {
			misspeltHook + "-- .claude/settings.json --\n" + fmt.Sprintf(notifyHook, "Notification", "notify"),
			[]string{"existing .claude/settings.json script-not-executable", "fixed dead-hook"},
		},
		"a repaired event gets another script": {
			misspeltHook + "-- .claude/settings.json --\n" + fmt.Sprintf(notifyHook, "Notification", "absent"),
			[]string{"new .claude/settings.json stale-hook", "fixed dead-hook"},
		},
		"a repaired import uncovers a file": {
			shopScripts + "-- base/docs/style.md --\n" + deadOrder + "-- base/CLAUDE.md --\n@docs/styles.md\n-- CLAUDE.md --\n@docs/style.md\n",
			[]string{"existing docs/style.md stale-command", "fixed stale-import"},
		},
		"a new import brings a file": {
			shopScripts + "-- base/docs/style.md --\n" + deadOrder + "-- base/CLAUDE.md --\nUse tabs.\n-- CLAUDE.md --\n@docs/style.md\n",
			[]string{"new docs/style.md stale-command"},
		},
		"a comment is closed": {
			shopScripts + "-- base/CLAUDE.md --\n<!-- TODO\n\n" + deadOrder + "-- CLAUDE.md --\n<!-- TODO -->\n\n" + deadOrder,
			[]string{"existing CLAUDE.md stale-command"},
		},
		"an excluded folder is renamed with its entry": {
			deadLegacy + "-- base/.claudevet.yml --\nexclude: [legacy/**]\n-- old/CLAUDE.md --\n" + deadOrder + "-- .claudevet.yml --\nexclude: [old/**]\n",
			nil,
		},
		"a lowered folder is renamed with its entry": {
			deadLegacy + "-- base/.claudevet.yml --\noverrides: [{files: [legacy], rules: {stale-command: low}}]\n" +
				"-- old/CLAUDE.md --\n" + deadOrder + "-- .claudevet.yml --\noverrides: [{files: [old], rules: {stale-command: low}}]\n",
			nil,
		},
		"an excluded folder is renamed alone": {
			deadLegacy + "-- base/.claudevet.yml --\nexclude: [legacy]\n-- old/CLAUDE.md --\n" + deadOrder,
			[]string{"existing old/CLAUDE.md stale-command"},
		},
		"an excluded file joins a checked folder": {
			deadLegacy + "-- base/.claudevet.yml --\nexclude: [legacy]\n-- base/web/ui/CLAUDE.md --\nUse spaces.\n" +
				"-- web/CLAUDE.md --\n" + deadOrder + "-- web/ui/CLAUDE.md --\nRun ´npm run nope´.\n-- .claudevet.yml --\nexclude: [web]\n",
			[]string{"existing web/CLAUDE.md stale-command", "new web/ui/CLAUDE.md stale-command"},
		},
		"a skill moves to where it does not load": {
			"-- base/CLAUDE.md --\nUse tabs.\n-- base/.claude/skills/deploy/SKILL.md --\n" + deploySkill + "-- .claude (deleted) --\n-- .agents/skills/deploy/SKILL.md --\n" + deploySkill,
			[]string{"note: after this change Claude Code no longer loads `.agents/skills/deploy/SKILL.md`"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := account(compareWithBase(t, strings.ReplaceAll(c.archive, "´", "`"))); !slices.EqualFunc(got, c.want, strings.HasPrefix) {
				t.Errorf("got %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestWhatAMergeInProgressBringsIsNotNew(t *testing.T) {
	repo := testrepo.New(t, "-- CLAUDE.md --\nSee `src/auth.ts` and `src/db.ts`.\n-- src/auth.ts --\n-- src/db.ts --\n-- src/main.ts --\n")
	repo.UseHome()
	repo.Git("branch", "feature")
	repo.Git("checkout", "-q", "-b", "trunk")
	repo.Write("src/auth.ts (deleted)", "")
	repo.Commit()
	repo.Git("checkout", "-q", "feature")
	repo.Write("src/db.ts (deleted)", "")
	repo.Commit()
	repo.Git("merge", "-q", "--no-commit", "trunk")
	wantFindings(t, mustRun(t, check.Options{Dir: repo.Dir, Base: "trunk"}), "existing med: `src/auth.ts`", "new med: `src/db.ts`")
}

func TestEditingTheLineOfAnOldFaultNeitherAddsNorRepairsIt(t *testing.T) {
	repo := testrepo.New(t, "-- base/CLAUDE.md --\nMoney is added up in `ledger.go`.\n-- base/pkg/ledger.go --\n-- base/pkg/main.go --\n-- pkg/ledger.go (deleted) --\n")
	repo.UseHome()
	repo.Write("CLAUDE.md", "All money is added up in `ledger.go`.\n")
	result := mustRun(t, check.Options{Dir: repo.Dir, Base: "HEAD", FailOn: "low"})
	if result.Base.Penalty == 0 || !result.Passed || len(result.Fixed) > 0 {
		t.Errorf("the base loses %d points; got %+v, and fixed %+v", result.Base.Penalty, result.Findings, result.Fixed)
	}
}
