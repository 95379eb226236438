package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// withBranches adds "theirs", on which a colleague moved src/auth.ts, and leaves main checked out at its parent.
func withBranches(t *testing.T) *rig {
	r := newRig(t, shop)
	r.Git("checkout", "-q", "-b", "theirs")
	r.move("src/auth.ts", "src/login.ts")
	r.Git("add", "-A")
	r.Git("commit", "-qm", "Rename auth")
	r.Git("checkout", "-q", "main")
	return r
}

func (r *rig) wantToldOnly(wanted, unwanted string) {
	r.t.Helper()
	if text := r.wantTold(wanted); strings.Contains(text, unwanted) {
		r.t.Errorf("blamed for %s:\n%s", unwanted, text)
	}
}

func TestMovingThroughHistoryIsNoBreak(t *testing.T) {
	for name, steps := range map[string]string{
		"checkout":     "checkout theirs",
		"detached":     "checkout --detach theirs",
		"fast-forward": "pull --ff-only . theirs",
		"merge":        "commit --allow-empty -m mine; pull --no-rebase --no-edit . theirs",
		"rebase":       "commit --allow-empty -m mine; pull --rebase . theirs",
		"cherry-pick":  "commit --allow-empty -m mine; cherry-pick theirs",
		"reset":        "reset --hard theirs",
	} {
		t.Run(name, func(t *testing.T) {
			r := withBranches(t)
			r.wantSilence("SessionStart")
			for step := range strings.SplitSeq(steps, ";") {
				r.Git(strings.Fields(step)...)
			}
			r.wantSilence("Stop")
			r.move("src/db.ts", "src/store.ts")
			r.Commit()
			r.wantToldOnly("src/store.ts", "src/auth.ts")
		})
	}
}

func TestAnOwnCommitIsStillOwnAfterAPull(t *testing.T) {
	for _, how := range []string{"--rebase", "--no-rebase"} {
		t.Run(how, func(t *testing.T) {
			r := withBranches(t)
			r.wantSilence("SessionStart")
			r.move("src/db.ts", "src/store.ts")
			r.Commit()
			r.Git("pull", how, "--no-edit", ".", "theirs")
			r.wantToldOnly("src/store.ts", "src/auth.ts")
		})
	}
}

func TestUnpackingAnOldCommitOrMergingIsNoBreak(t *testing.T) {
	r := withBranches(t)
	r.Git("checkout", "-q", "theirs")
	r.wantSilence("SessionStart")
	r.Git("reset", "-q", "main")
	r.wantSilence("Stop")

	r = withBranches(t)
	r.wantSilence("SessionStart")
	r.Git("merge", "--no-ff", "--no-commit", "theirs")
	r.wantSilence("Stop")
	r.Commit()
	r.wantSilence("Stop")
}

func TestTheProjectIsJudgedWhereverTheShellStands(t *testing.T) {
	other := newRig(t, shop)
	other.move("src/db.ts", "src/store.ts")
	for name, enter := range map[string]func(*rig) string{
		"another repository": func(*rig) string { return other.Dir },
		"a nested repository": func(r *rig) string {
			r.Git("init", "-q", "theme")
			return filepath.Join(r.Dir, "theme")
		},
		"an older worktree": func(r *rig) string {
			r.Git("worktree", "add", "-q", "../older")
			r.Git("-C", "../older", "mv", "src/db.ts", "src/store.ts")
			return filepath.Join(r.Dir, "../older")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, shop)
			t.Setenv("CLAUDE_PROJECT_DIR", r.Dir)
			folder := enter(r)
			r.wantSilence("SessionStart")
			r.shell = folder
			r.move("src/auth.ts", "src/login.ts")
			r.wantToldOnly("src/login.ts", "src/store.ts")
		})
	}
}

func TestAWorktreeThatTheSessionMadeIsJudged(t *testing.T) {
	r := withBranches(t)
	t.Setenv("CLAUDE_PROJECT_DIR", r.Dir)
	r.wantSilence("SessionStart")
	r.shell = filepath.Join(r.Dir, ".claude", "worktrees", "store")
	r.Git("worktree", "add", "-q", r.shell, "theirs")
	r.wantSilence("Stop")
	r.Git("-C", r.shell, "mv", "src/db.ts", "src/store.ts")
	r.Git("-C", r.shell, "commit", "-qm", "Rename db")
	r.wantSilence("SessionStart") // as after a compaction
	r.wantToldOnly("src/store.ts", "src/auth.ts")
}

func TestInAFolderOfRepositoriesTheFirstStopOnlyLooks(t *testing.T) {
	r := newRig(t, shop)
	t.Setenv("CLAUDE_PROJECT_DIR", filepath.Dir(r.Dir))
	r.move("src/auth.ts", "src/login.ts")
	r.wantSilence("Stop")
	r.move("src/db.ts", "src/store.ts")
	r.wantToldOnly("src/store.ts", "src/auth.ts")
}

func TestLargeFilesCrowdNothingOutOfTheSnapshot(t *testing.T) {
	r := newRig(t, shop+"-- AGENTS.md --\nLoad with `fetchOrders()`.\n-- src/orders.ts --\nexport function fetchOrders() {}\n")
	for _, name := range strings.Fields("a b c d e f") {
		r.Write(".cache/"+name+".log", strings.Repeat("built\n", 600_000))
	}
	r.Write(".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./scripts/gone.sh"}]}]}}`)
	r.Write(".claudevet.yml", "rules: {stale-path: off}\n")
	r.Write("src/orders.ts", "export function fetchOrders() {}\n// more to come\n")
	r.wantSilence("SessionStart")
	r.wantSilence("Stop")
	r.move("src/auth.ts", "src/login.ts")
	r.Write("src/orders.ts", "export function loadOrders() {}\n")
	r.wantToldOnly("fetchOrders", "stale-path")
}

const token = "ghp" + "_aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3"

func TestNoSecretIsKeptAndNoneIsBlamedOnTheSession(t *testing.T) {
	r := newRig(t, shop+"-- .envrc --\n")
	for name, content := range map[string]string{
		".env": "A=plum-walrus\n", ".envrc": "A=plum-walrus\n", "id_rsa": "plum-walrus\n", "config/local.yml": "password: plum-walrus\n",
		".claude/settings.local.json": `{"env": {"A": "plum-walrus"}}`, "CLAUDE.local.md": "Use " + token + "\n", "src/try.ts": "login('" + token + "')\n",
		"notes.txt": "harmless\n",
	} {
		r.Write(name, content)
	}
	r.Write(r.memoryDir()+"/MEMORY.md", "Use "+token+"\n")
	r.wantSilence("SessionStart")
	r.wantSilence("Stop")
	snapshots, _ := filepath.Glob(filepath.Join(r.sessions, "*", "snapshot"))
	notes, err := os.ReadFile(filepath.Join(snapshots[0], "..", "memory.json"))
	kept := string(notes) + r.Git("--git-dir", snapshots[0], "cat-file", "--batch-all-objects", "--batch")
	if err != nil || strings.Contains(kept, "plum-walrus") || strings.Contains(kept, token) || !strings.Contains(kept, "harmless") {
		t.Errorf("kept %q, %v", kept, err)
	}
}

func TestNamesThatClaudeWroteAndThatResolveToNothingAreTold(t *testing.T) {
	old := "Sessions are checked in `src/auth.ts`, with `useQueryClient`.\n"
	r := newRig(t, shop+"-- CLAUDE.md --\n"+old+"-- src/db.ts --\nexport function saveSession() {}\n")
	r.wantSilence("SessionStart")
	quiet := strings.Replace(old, "checked", "all checked", 1) + "\nStore one with `saveSession()`.\n\nNever call `dropTables()`.\n\n" +
		"Name a handler after its event, for example `onOrderPaid`.\n\nThe build is in `dist/main.js`, and `strict` is on.\n\n```ts\nconst a = madeUpName()\n```\n\n" +
		"<!-- claudevet-ignore stale-path: in the other repository -->\nThe client is `mobile/client.ts`.\n"
	r.Write("CLAUDE.md", quiet)
	r.wantSilence("Stop")
	r.Write("CLAUDE.md", quiet+"\nLoad one with `loadSession()`, from `lib/session.ts` or `src/session.ts`.\n")
	text := r.wantTold("cannot be found", "\"`loadSession", "\"`lib/session.ts`", "\"`src/session.ts`")
	if strings.Contains(text, "broke") || strings.Contains(text, "\n4. ") {
		t.Error(text)
	}
	r.wantSilence("Stop")
}

func TestOtherAgentsFilesAndNestedConfigurationsApply(t *testing.T) {
	r := newRig(t, "-- .github/copilot-instructions.md --\nSessions are checked in `src/auth.ts`.\n-- src/auth.ts --\nauth\n-- src/main.ts --\n"+
		"-- web/CLAUDE.md --\nLogins use `src/auth.ts`.\n-- web/.claudevet.yml --\nrules: {stale-path: off}\n")
	r.wantSilence("SessionStart")
	r.move("src/auth.ts", "src/login.ts")
	r.wantToldOnly(`".github/copilot-instructions.md", line 1 (med`, `"web/CLAUDE.md", line 1 (`)
}
