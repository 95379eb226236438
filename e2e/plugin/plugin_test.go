//go:build e2e

// Package plugin installs the repository's plugin into the pinned Claude Code.
package plugin

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/e2e/internal/claudemock"
	"github.com/claudevet/claudevet/internal/testrepo"
)

const shop = "-- CLAUDE.md --\nSessions are checked in `src/auth.ts`.\n-- src/auth.ts --\nexport const check = () => true;\n"

// user has a home, a repository, and the plugin installed from this checkout.
type user struct {
	t            *testing.T
	server       *claudemock.Server
	repo         *testrepo.Repo
	home, binDir string
}

func newUser(t *testing.T, replies ...claudemock.Reply) *user {
	u := &user{t: t, server: claudemock.NewServer(t, claudemock.Script(replies...)), repo: testrepo.New(t, shop), home: t.TempDir(), binDir: t.TempDir()}
	// With only these on PATH, no claudevet that the machine has can stand in for ours.
	for _, name := range []string{"git", "sh", "bash", "mkdir", "touch", "rm"} {
		program, err := exec.LookPath(name)
		if err == nil {
			err = os.Symlink(program, filepath.Join(u.binDir, name))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	marketplace, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	u.claude("plugin", "validate", "--strict", marketplace)
	u.claude("plugin", "validate", "--strict", filepath.Join(marketplace, "plugin"))
	u.claude("plugin", "marketplace", "add", marketplace)
	u.claude("plugin", "install", "claudevet@claudevet")
	return u
}

func (u *user) installProgram() {
	u.t.Helper()
	if out, err := exec.Command("go", "build", "-o", u.binDir, "../../cmd/claudevet").CombinedOutput(); err != nil {
		u.t.Fatalf("%v\n%s", err, out)
	}
}

func (u *user) claude(args ...string) string {
	u.t.Helper()
	cmd := exec.CommandContext(u.t.Context(), claudemock.Program(u.t), args...)
	cmd.Dir, cmd.Env = u.repo.Dir, append(u.server.Environment(u.home), "PATH="+u.binDir, "SHELL="+filepath.Join(u.binDir, "bash"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("claude %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// session returns all that Claude Code printed, the hooks' output included.
func (u *user) session() string {
	u.t.Helper()
	return u.claude("-p", "rename the module", "--output-format", "stream-json", "--verbose", "--include-hook-events", "--allowedTools", "Bash(git:*)")
}

func TestClaudeHearsOfAFileThatItMoved(t *testing.T) {
	u := newUser(t, claudemock.Use("Bash", map[string]string{"command": "git mv src/auth.ts src/login.ts"}), claudemock.Say("Done."))
	u.installProgram()
	printed := u.session()
	requests := u.server.Requests()
	if len(requests) != 3 {
		t.Fatalf("want the prompt, the tool's result and one more turn, got %d requests:\n%s", len(requests), printed)
	}
	for _, skill := range []string{"claudevet:repair", "claudevet:memory-audit", "メモリ整理"} {
		if !strings.Contains(requests[0].Text, skill) {
			t.Errorf("the listing of skills lacks %s", skill)
		}
	}
	if told := requests[2].Latest; !strings.Contains(told, "`src/auth.ts` was moved to `src/login.ts`") || !strings.Contains(told, "write `src/login.ts`") {
		t.Errorf("Claude was told:\n%s", told)
	}
}

func TestAMissingOrBrokenProgramIsSaidOnceAndHoldsNothingUp(t *testing.T) {
	u := newUser(t, claudemock.Say("Done."))
	wantOnce := func(text string) {
		t.Helper()
		if first, second := u.session(), u.session(); !strings.Contains(first, text) || strings.Contains(second, text) {
			t.Errorf("want %q in the first session only:\n%s\n%s", text, first, second)
		}
	}
	wantOnce("needs the claudevet program on PATH")
	if err := os.WriteFile(filepath.Join(u.binDir, "claudevet"), []byte("#!/bin/sh\necho no such command >&2\nexit 2\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	wantOnce("may be too old")
	if requests := len(u.server.Requests()); requests != 4 {
		t.Errorf("four sessions made %d requests", requests)
	}
}
