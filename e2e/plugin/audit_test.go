//go:build e2e

package plugin

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/claudemock"
)

func TestTheAuditSkillsCommandsCorrectALine(t *testing.T) {
	const before, after = "A session lasts three days.\n", "A session lasts five days.\n"
	u := newUser(t)
	u.installProgram()
	u.repo.Write("CLAUDE.md", before)
	u.repo.Write("src/auth.ts", "export const SESSION_DAYS = 5;\n")
	u.repo.Commit()

	answer := filepath.Join(t.TempDir(), "answer.json")
	run := func(command string) claudemock.Reply {
		return claudemock.Use("Bash", map[string]string{"command": command})
	}
	// handIn answers the plan that the last command printed.
	handIn := func(plan, content string) claudemock.Reply {
		for mark, pattern := range map[string]string{"REQUEST": `==== Request (\w+)`, "CASE": `# Case (\w+)`} {
			if match := regexp.MustCompile(pattern).FindStringSubmatch(plan); match != nil {
				content = strings.Replace(content, mark, match[1], 1)
			}
		}
		if err := os.WriteFile(answer, []byte(content), 0o644); err != nil {
			t.Error(err)
		}
		return run("claudevet review answer " + answer)
	}
	u.server = claudemock.NewServer(t, func(r *claudemock.Request) claudemock.Reply {
		switch r.Turn {
		case 0, 2:
			return run("claudevet review plan")
		case 1:
			return handIn(r.Latest, `{"request": "REQUEST", "summary": "One fault.", "findings": [{"kind": "stale", "severity": "med", "title": "Five days",
				"detail": "The code says five.", "files": ["CLAUDE.md"], "quote": "three days", "line": 1, "replacement": "A session lasts five days.",
				"evidence": [{"file": "src/auth.ts", "quote": "SESSION_DAYS = 5"}]}]}`)
		case 3:
			return handIn(r.Latest, `{"request": "REQUEST", "verdicts": [{"id": "CASE", "reason": "Five.", "verdict": "misleading", "older": false, "safe_edit": true}]}`)
		case 4:
			return run("claudevet runs show && claudevet fix --dry-run")
		case 5:
			return run("claudevet fix --yes")
		}
		return claudemock.Say("Done.")
	})
	printed := u.claude("-p", "/claudevet:audit", "--output-format", "stream-json", "--verbose", "--allowedTools", "Bash(claudevet:*)")
	requests := u.server.Requests()
	if text, _ := os.ReadFile(filepath.Join(u.repo.Dir, "CLAUDE.md")); string(text) != after || len(requests) != 7 {
		t.Fatalf("after %d requests CLAUDE.md reads %q:\n%s", len(requests), text, printed)
	}
	if !strings.Contains(requests[0].Text, "You are the reader") || !strings.Contains(requests[5].Latest, "evidence: `src/auth.ts:1`") {
		t.Errorf("the skill did not load, or showed no evidence:\n%s", requests[5].Latest)
	}
}
