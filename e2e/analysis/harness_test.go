//go:build e2e

// Package analysis_test runs `claudevet --analyze` with the pinned Claude Code against a mock of the Messages API on loopback.
package analysis_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/e2e/internal/claudemock"
	"github.com/claudevet/claudevet/internal/testrepo"
)

var claudevet string

func TestMain(m *testing.M) {
	if claudevet = os.Getenv(builtVariable); claudevet != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "claudevet-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	claudevet = filepath.Join(dir, "claudevet")
	if out, err := exec.Command("go", "build", "-o", claudevet, "../../cmd/claudevet").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, out))
	}
	m.Run()
}

// trial is a repository, a mock, and an environment that holds nothing of this machine's but the way to git.
type trial struct {
	*testrepo.Repo
	t       *testing.T
	api     *claudemock.Server
	program string
	// scratch is the TMPDIR, which every run must leave empty.
	scratch string
	env     []string
}

func newTrial(t *testing.T, archive string, answer func(*claudemock.Request) claudemock.Reply) *trial {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	// Whatever is not for a mock ends at this proxy.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	t.Cleanup(proxy.Close)
	tr := &trial{Repo: testrepo.New(t, archive), t: t, api: claudemock.NewServer(t, answer), program: claudemock.Program(t), scratch: t.TempDir()}
	tr.env = append(testrepo.Environment(tr.Home), "PATH="+filepath.Dir(git)+":/bin", "TMPDIR="+tr.scratch,
		"HTTPS_PROXY="+proxy.URL, "NO_PROXY=127.0.0.1", "CLAUDE_CODE_MAX_RETRIES=0",
		"CLAUDE_CONFIG_DIR="+filepath.Join(tr.Home, ".claude"), "ANTHROPIC_BASE_URL="+tr.api.URL, "ANTHROPIC_API_KEY="+claudemock.APIKey)
	return tr
}

// wrap puts a shell script in the program's place. The real one is "$real".
func (tr *trial) wrap(script string) {
	tr.t.Helper()
	name := filepath.Join(tr.Home, "claude-wrapper")
	writeScript(tr.t, name, fmt.Sprintf("real='%s'\n[ \"$1\" = --version ] && exec \"$real\" --version\n%s", tr.program, script))
	tr.program = name
}

func writeScript(t *testing.T, name, script string) {
	t.Helper()
	// A shell writes the file: had this process opened it, a child forked meanwhile could keep it busy.
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, name)
	write.Stdin = strings.NewReader("#!/bin/sh\n" + script + "\n")
	if err := write.Run(); err != nil {
		t.Fatal(err)
	}
}

func (tr *trial) command(args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd := exec.CommandContext(tr.t.Context(), claudevet, append([]string{"--analyze", "--claude", tr.program, "--format", "json"}, args...)...)
	var out bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = tr.Dir, tr.env, &out, &out
	return cmd, &out
}

func (tr *trial) analyze(args ...string) *check.Result {
	tr.t.Helper()
	cmd, out := tr.command(args...)
	exit := cmd.Run()
	var result check.Result
	if err := json.Unmarshal(out.Bytes(), &result); err != nil || result.Analysis == nil || result.Passed != (exit == nil) {
		tr.t.Fatalf("claudevet: %v, %v\n%s", exit, err, out)
	}
	tr.wantNoScratch()
	return &result
}

func (tr *trial) wantNoScratch() {
	tr.t.Helper()
	if left, _ := filepath.Glob(filepath.Join(tr.scratch, "claudevet-*")); len(left) > 0 {
		tr.t.Errorf("scratch space was left behind: %s", left)
	}
}

// everything returns all that the model was sent.
func everything(api *claudemock.Server) string {
	var all strings.Builder
	for _, r := range api.Requests() {
		all.WriteString(r.Text)
	}
	return all.String()
}

func reviews(r *claudemock.Request, file string) bool {
	return strings.Contains(r.Prompt, `Review "`+file+`"`)
}

func compares(r *claudemock.Request) bool {
	return strings.Contains(r.Prompt, "Compare the instruction files")
}

func clean(*claudemock.Request) claudemock.Reply {
	return claudemock.Output(`{"summary": "Sound.", "findings": []}`)
}

func alleges(kind, quote string, files ...string) claudemock.Reply {
	return claudemock.Use("StructuredOutput", map[string]any{"summary": "One fault.", "findings": []any{map[string]any{
		"kind": kind, "severity": "med", "title": "a title", "detail": "the detail", "suggestion": "a fix", "quote": quote, "files": files,
	}}})
}

func wantFindings(t *testing.T, r *check.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		if f.Source == finding.FromClaude {
			got = append(got, fmt.Sprintf("%s:%d %s %s %s", f.File, f.Line, f.Rule, f.Scope, f.Status))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("Claude's findings are %q, want %q", got, want)
	}
}

func wantStatus(t *testing.T, r *check.Result, status, cause string) {
	t.Helper()
	if a := r.Analysis; a.Status != status || !strings.Contains(a.Error, cause) {
		t.Fatalf("the review is %s (%s), want %s (%s)", a.Status, a.Error, status, cause)
	}
}
