package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
)

const harbor = "-- base/CLAUDE.md --\nQuote fees in cents.\n-- base/port/berths.go --\npackage port\n-- base/port/fees.go --\npackage port\n"

// subagents are n files with one body, of which the first has no description and so never loads.
func subagents(prefix string, n int, body string) string {
	archive := "-- " + prefix + ".claude/agents/broken.md --\n---\nname: broken\n---\n" + body + "\n"
	for i := 1; i < n; i++ {
		archive += fmt.Sprintf("-- %s.claude/agents/a%d.md --\n---\nname: a%[2]d\ndescription: Does job %[2]d. Use when asked for it.\n---\n%s\n", prefix, i, body)
	}
	return archive
}

func worstIn(t *testing.T, r *check.Result, file string) finding.Finding {
	t.Helper()
	var worst finding.Finding
	for _, f := range r.Findings {
		if strings.HasSuffix(f.File, file) && f.Severity.Points() > worst.Severity.Points() {
			worst = f
		}
	}
	if worst.Rule == "" {
		t.Fatalf("no finding in %s", file)
	}
	return worst
}

func TestArrivalInBulk(t *testing.T) {
	for name, c := range map[string]struct {
		archive string
		isKit   bool
	}{
		"many for another project": {subagents("", 8, "Read `kit/core/plan.md`."), true},
		"few for another project":  {subagents("", 7, "Read `kit/core/plan.md`."), false},
		"many for any project":     {subagents("", 8, "Think first."), false},
		"many about this project":  {subagents("", 8, "Read `port/berths.go` and `port/fees.go`."), false},
	} {
		t.Run(name, func(t *testing.T) {
			repo := testrepo.New(t, harbor+c.archive)
			for _, base := range []string{"base", ""} {
				f := worstIn(t, mustRun(t, check.Options{Dir: repo.Dir, Base: base}), "broken.md")
				if (f.Severity == finding.Low) != c.isKit || (f.Installed != "") != c.isKit {
					t.Errorf("with base %q: %s, installed: %q", base, describe(f), f.Installed)
				}
			}
			repo.Write(".claude/agents/broken.md", "---\nname: broken\n---\nThink twice.\n")
			repo.Commit()
			if f := worstIn(t, mustRun(t, check.Options{Dir: repo.Dir}), "broken.md"); f.Severity == finding.Low {
				t.Errorf("once the team has edited it: %s", describe(f))
			}
		})
	}
}

func TestLockFiles(t *testing.T) {
	const skill = "-- .claude/skills/tides/SKILL.md --\n---\ndescription: Reads tides. Use when asked for high water.\n---\nSee [the table](table.md).\n"
	for lock, isKit := range map[string]bool{
		`-- skills-lock.json --` + "\n" + `{"skills": {"tides": {"source": "sea/kit", "sourceType": "github"}}}`:                      true,
		`-- skills-lock.json --` + "\n" + `{"skills": {"tides": {"source": "./tides", "sourceType": "local"}}}`:                       false,
		`-- skills-lock.json --` + "\n" + `{"skills": {"winds": {"source": "sea/kit"}}}`:                                              false,
		`-- .kit/state/files.manifest.json --` + "\n" + `{".claude/skills/tides/SKILL.md": "` + strings.Repeat("0a", 32) + `"}`:       true,
		`-- .claude/manifest.yml --` + "\n" + `- {path: skills/tides/SKILL.md, sha256: ` + strings.Repeat("0a", 32) + `}`:             true,
		`-- .claude/manifest.json --` + "\n" + `{"ours": [".claude/skills/tides/SKILL.md"], "note": "an index that the team writes"}`: false,
	} {
		f := worstIn(t, mustRun(t, check.Options{Dir: testrepo.New(t, harbor+skill+lock).Dir, Base: "base"}), "SKILL.md")
		if (f.Severity == finding.Low) != isKit {
			t.Errorf("%s\ngives %s", lock, describe(f))
		}
	}
}

func TestKitsKeepHazardsAndRealBreaks(t *testing.T) {
	kit := subagents("base/", 8, "Think first.") + "-- base/.claude/commands/dock.md --\nStart from `port/berths.go`.\n"
	if r := mustRun(t, check.Options{Dir: testrepo.New(t, harbor+kit+"-- port/berths.go (deleted) --\n").Dir, Base: "base"}); r.Passed {
		t.Errorf("a change that breaks a kit's reference passes: %s", describe(worstIn(t, r, "dock.md")))
	}
	kit = subagents("", 8, "Think first.") + "-- .claude/commands/dock.md --\nDock \u202eelsewhere.\n"
	if f := worstIn(t, mustRun(t, check.Options{Dir: testrepo.New(t, harbor+kit).Dir, Base: "base"}), "dock.md"); f.Severity == finding.Low {
		t.Errorf("a hazard in a kit: %s", describe(f))
	}
}

func TestOneCauseCostsOnce(t *testing.T) {
	const skill = "/skills/fees/SKILL.md --\n---\ndescription: Explains fees. Use when asked about a price.\n---\nSee [the table](table.md).\n"
	list, ships := "- `port/fees.go`\n", ""
	for i := range 5 {
		list += fmt.Sprintf("- `port/ship%d.go`\n", i)
		ships += fmt.Sprintf("-- base/port/ship%[1]d.go --\n-- port/ship%[1]d.go (deleted) --\n", i)
	}
	for name, c := range map[string]struct {
		archive          string
		findings, points int
	}{
		"a copy of a file": {"-- base/.claude" + skill + "-- web/.claude" + skill, 2, 3},
		"a moved folder": {"-- base/AGENTS.md --\nSee `port/berths.go` and `port/fees.go`.\n-- base/CLAUDE.md --\n@AGENTS.md\n" +
			"-- port (deleted) --\n-- quay/berths.go --\npackage port\n-- quay/fees.go --\npackage port\n", 2, 3},
		"a long list": {"-- base/docs/map.md --\n" + list + "-- base/.claude/CLAUDE.md --\n@../docs/map.md\n-- port/fees.go (deleted) --\n" + ships, 6, 9},
		"two files of a folder that stays": {"-- base/AGENTS.md --\nSee `port/berths.go` and `port/fees.go`.\n-- base/CLAUDE.md --\n@AGENTS.md\n" +
			"-- port (deleted) --\n-- port/doc.txt --\nEmpty for now.\n", 2, 6},
	} {
		r := mustRun(t, check.Options{Dir: testrepo.New(t, harbor+c.archive).Dir, Base: "base"})
		if len(r.Findings) != c.findings || r.Penalty != c.points {
			t.Errorf("%s: %d findings cost %d points", name, len(r.Findings), r.Penalty)
		}
	}
}

func TestAReferenceThatOnceResolvedWasWrittenHere(t *testing.T) {
	repo := testrepo.New(t, harbor+subagents("", 8, "Think first.")+"-- .claude/commands/dock.md --\nStart from `port/berths.go`.\n")
	repo.Write("port/berths.go (deleted)", "")
	repo.Commit()
	if f := worstIn(t, mustRun(t, check.Options{Dir: repo.Dir}), "dock.md"); f.Severity == finding.Low {
		t.Errorf("got %s", describe(f))
	}
}
