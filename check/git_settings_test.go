package check_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// needsEveryGitCall has findings that rest on history, on a search of the code, and on the dates of commits.
const needsEveryGitCall = `-- base/CLAUDE.md --
Sessions are in ` + "`src/auth.ts`" + `.

Call ` + "`createSession()`" + ` to log in, and ` + "`dropSession()`" + ` to log out.
-- base/.claude/agents/rev.md --
---
name: rev
description: Reviews code when it is ready
memory: project
---
Review.
-- base/.claude/agent-memory/rev/MEMORY.md --
- [Launch](launch.md) - the state of the launch
-- base/.claude/agent-memory/rev/launch.md --
---
name: launch
description: The state of the launch
type: project
---
The launch waits for the new billing service.
-- base/src/auth.ts --
auth
-- base/src/a.ts --
export function createSession() {}
export function dropSession() {}
-- src/auth.ts (deleted) --
`

func TestGitSettingsDoNotSwayTheVerdict(t *testing.T) {
	repo := testrepo.New(t, needsEveryGitCall)
	repo.UseHome()
	repo.Write("src/a.ts", "export const a = 1\n")
	repo.Write("src/b.ts", "export function createSession() { return 1 }\n")
	repo.Commit()
	options := check.Options{Dir: repo.Dir, Base: "HEAD~", Now: time.Now().AddDate(2, 0, 0)}
	findings := func(t *testing.T) []finding.Finding {
		result, err := check.Run(t.Context(), options)
		if err != nil || len(result.Skipped) > 0 {
			t.Fatalf("got %+v, %v", result, err)
		}
		return result.Findings
	}
	want := findings(t)
	if len(want) < 3 {
		t.Fatalf("too few findings to show anything: %+v", want)
	}
	settings := []string{
		"GIT_LITERAL_PATHSPECS=1", "GIT_NOGLOB_PATHSPECS=1", "GIT_GLOB_PATHSPECS=1", "GIT_ICASE_PATHSPECS=1",
		"[i18n] logOutputEncoding = UTF-16", "[i18n] commitEncoding = UTF-16", "[color] ui = always", "[core] abbrev = 5",
		"[diff] orderFile = missing", "[diff] renames = copies", "[diff] noprefix = true", "[format] pretty = oneline",
		"[log] diffMerges = off", "[log] showRoot = false", "[log] decorate = full", "[log] follow = true",
		"[log] showRoot = true", "[log] showSignature = true", "[log] abbrevCommit = true", "[diff] relative = true", "[diff] ignoreSubmodules = all",
		"[grep] patternType = perl", "[grep] lineNumber = true", "[submodule] recurse = true",
	}
	for _, setting := range settings {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut(setting, "=")
			if strings.HasPrefix(setting, "[") {
				name, value = "GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config")
				if err := os.WriteFile(value, []byte(setting+"\n"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			t.Setenv(name, value)
			if got := findings(t); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v\nwant %+v", got, want)
			}
		})
	}
}
