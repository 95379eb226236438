//go:build e2e

package plugin

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/claudemock"
)

func bash(command string) claudemock.Reply {
	return claudemock.Use("Bash", map[string]string{"command": command})
}

// work runs a session that may use the shell, write files and enter a worktree. It must take so many requests, and the last is returned.
func (u *user) work(requests int, flags ...string) string {
	u.t.Helper()
	printed := u.claude(append([]string{"-p", "go on", "--max-turns", "9", "--allowedTools", "Bash", "Write", "EnterWorktree"}, flags...)...)
	got := u.server.Requests()
	if len(got) != requests {
		u.t.Fatalf("got %d requests, want %d; the last:\n%s\n%s", len(got), requests, got[len(got)-1].Latest, printed)
	}
	return got[requests-1].Latest
}

func wantTold(t *testing.T, told, part string) {
	t.Helper()
	if !strings.Contains(told, part) {
		t.Errorf("Claude was not told %q, but:\n%s", part, told)
	}
}

func TestABreakCommittedInAWorktreeIsTold(t *testing.T) {
	u := newUser(t, claudemock.Use("EnterWorktree", map[string]string{"name": "login"}),
		bash("git mv src/auth.ts src/login.ts && git -c user.name=a -c user.email=a@example.com commit -qm move"), claudemock.Say("Done."))
	u.installProgram()
	told := u.work(4)
	wantTold(t, told, "write `src/login.ts`")
	wantTold(t, told, filepath.Join(".claude", "worktrees", "login"))
}

func TestACheckoutGivesClaudeNoFurtherTurn(t *testing.T) {
	u := newUser(t, bash("git checkout -q theirs"), claudemock.Say("Done."))
	u.installProgram()
	u.repo.Git("checkout", "-qb", "theirs")
	u.repo.Git("mv", "src/auth.ts", "src/login.ts")
	u.repo.Commit()
	u.repo.Git("checkout", "-q", "main")
	if u.work(2); u.repo.Git("branch", "--show-current") != "theirs" {
		t.Error("the checkout did not happen")
	}
}

func TestABreakAfterAnotherHooksTurnIsToldOnce(t *testing.T) {
	u := newUser(t, claudemock.Say("Done."), bash("git mv src/auth.ts src/login.ts"), claudemock.Say("Done."))
	u.installProgram()
	// The settings register claudevet a second time, so that two calls run at once.
	told := u.work(4, "--settings", `{"hooks": {"Stop": [{"hooks": [
		{"type": "command", "command": "[ -e ~/asked ] || { touch ~/asked; echo tidy up >&2; exit 2; }"},
		{"type": "command", "command": "claudevet hook || exit 1"}]}]}}`)
	if strings.Count(told, "write `src/login.ts`") != 1 {
		t.Errorf("Claude was told:\n%s", told)
	}
}

func TestMemoryThatClaudeWroteIsChecked(t *testing.T) {
	u := newUser(t)
	// Claude Code names its memory folder in the request, so the hook must find the same one.
	folder := regexp.MustCompile(`/\S+/projects/\S+/memory/`)
	u.server = claudemock.NewServer(t, func(r *claudemock.Request) claudemock.Reply {
		if r.Turn > 0 {
			return claudemock.Say("Done.")
		}
		return claudemock.Use("Write", map[string]string{"file_path": folder.FindString(r.Text) + "MEMORY.md", "content": "- [Fees](fees.md) - how fees work\n"})
	})
	u.installProgram()
	told := u.work(3)
	wantTold(t, told, "your memory")
	wantTold(t, told, "fees.md")
}

// withScript returns a copy of the plugin whose run.sh has been changed, and takes the installed one away.
func (u *user) withScript(change func([]byte) []byte) string {
	u.claude("plugin", "uninstall", "claudevet@claudevet")
	dir := filepath.Join(u.t.TempDir(), "plugin")
	script, err := os.ReadFile("../../plugin/hooks/run.sh")
	if err != nil || os.CopyFS(dir, os.DirFS("../../plugin")) != nil || os.WriteFile(filepath.Join(dir, "hooks", "run.sh"), change(script), 0o644) != nil {
		u.t.Fatal("cannot copy the plugin", err)
	}
	return dir
}

func TestTheScriptWorksWithCRLF(t *testing.T) {
	u := newUser(t, bash("git mv src/auth.ts src/login.ts"), claudemock.Say("Done."))
	u.installProgram()
	dir := u.withScript(func(script []byte) []byte { return bytes.ReplaceAll(script, []byte("\n"), []byte("\r\n")) })
	wantTold(t, u.work(3, "--plugin-dir", dir), "write `src/login.ts`")
}

func TestAScriptThatCannotBeParsedHoldsNothingUp(t *testing.T) {
	u := newUser(t, claudemock.Say("Done."))
	u.work(1, "--plugin-dir", u.withScript(func([]byte) []byte { return []byte("touch ~/ran\nif then\n") }))
	if _, err := os.Stat(filepath.Join(u.home, "ran")); err != nil {
		t.Error(err)
	}
}
