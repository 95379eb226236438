//go:build e2e

// Package claudemock drives the pinned Claude Code against a scripted Messages API on loopback.
package claudemock

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/claudevet/claudevet/internal/claudecli"
)

// APIKey is the dummy key in Environment.
const APIKey = "dummy-key-for-the-mock"

// cacheDir is read before any test can change the home.
var cacheDir, errCacheDir = os.UserCacheDir()

// Program returns the pinned Claude Code, which the first caller installs with npm into the user's cache folder.
// Call it before changing HOME, where npm finds its settings.
func Program(t testing.TB) string {
	t.Helper()
	must(t, errCacheDir)
	dir := filepath.Join(cacheDir, "claudevet-e2e", "claude-"+claudecli.Version)
	must(t, os.MkdirAll(filepath.Dir(dir), 0o755))
	lock := flock.New(dir + ".lock")
	must(t, lock.Lock())
	defer lock.Close()
	if _, err := claudecli.Installed(dir); err != nil {
		// An install that was cut short must not pass for a whole one.
		partial := dir + ".partial"
		must(t, os.RemoveAll(partial))
		must(t, os.RemoveAll(dir))
		_, err := claudecli.Install(t.Context(), partial)
		must(t, err)
		must(t, os.Rename(partial, dir))
	}
	program, err := claudecli.Installed(dir)
	must(t, err)
	return program
}

// Environment is all that Claude Code needs to talk to the server, with its configuration in home/.claude. It holds no PATH.
func (s *Server) Environment(home string) []string {
	return append([]string{
		"HOME=" + home, "CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"),
		"ANTHROPIC_BASE_URL=" + s.URL, "ANTHROPIC_API_KEY=" + APIKey,
	}, claudecli.Offline...)
}

// Run launches `claude -p` in dir against the server and returns what it printed. The test fails unless it exits with 0.
func (s *Server) Run(t testing.TB, dir, home, prompt string, args ...string) string {
	t.Helper()
	cmd := s.command(t, dir, home, append([]string{"-p", "--output-format", "json"}, args...))
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(prompt), &complaint
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("claude: %v\n%s%s", err, out, complaint.Bytes())
	}
	return string(out)
}

// Command runs a subcommand such as `plugin install`, which may refuse, and returns what it printed.
func (s *Server) Command(t testing.TB, dir, home string, args ...string) string {
	t.Helper()
	out, err := s.command(t, dir, home, args).CombinedOutput()
	if _, refused := errors.AsType[*exec.ExitError](err); !refused {
		must(t, err)
	}
	return string(out)
}

func (s *Server) command(t testing.TB, dir, home string, args []string) *exec.Cmd {
	// Claude Code asks git for the repository's root, and hooks need a shell and its usual programs.
	git, err := exec.LookPath("git")
	must(t, err)
	cmd := exec.CommandContext(t.Context(), Program(t), args...)
	cmd.Dir, cmd.Env = dir, append(s.Environment(home), "PATH="+filepath.Dir(git)+":/usr/bin:/bin")
	return cmd
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
