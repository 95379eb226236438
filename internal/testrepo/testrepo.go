// Package testrepo lays txtar archives out as repositories, for tests.
package testrepo

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Environment returns variables that keep git, claudevet and Claude Code inside a temporary home and off the network.
func Environment(home string) []string {
	const nowhere = "http://127.0.0.1:9"
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "CLAUDE_CONFIG_DIR=", "CODEX_HOME=",
		"XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "XDG_STATE_HOME=", "XDG_DATA_HOME=",
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"ANTHROPIC_BASE_URL=" + nowhere, "GITHUB_API_URL=" + nowhere, "GITHUB_GRAPHQL_URL=" + nowhere, "GITHUB_SERVER_URL=" + nowhere,
	}
}

// Repo is a temporary repository beside a temporary home.
type Repo struct {
	Dir, Home string
	t         testing.TB
}

// New makes a repository of the files in a txtar archive, and commits them.
//
// A name "link -> target" is a symlink, and one that starts with "~/" lies in the home. Files under "base/" form
// an earlier commit tagged "base", on which the others are laid; a name "gone (deleted)" removes a file or folder.
// A name "run.sh (executable)" gets the execute bit.
func New(t testing.TB, archive string) *Repo {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	r := &Repo{Dir: filepath.Join(top, "repo"), Home: filepath.Join(top, "home"), t: t}
	r.check(err)
	r.check(os.Mkdir(r.Dir, 0o755))
	r.check(os.Mkdir(r.Home, 0o755))
	r.Git("init", "-q", "-b", "main", "--template=")
	files, hasBase := txtar.Parse([]byte(archive)).Files, false
	for _, file := range files {
		if name, ok := strings.CutPrefix(file.Name, "base/"); ok {
			r.Write(name, string(file.Data))
			hasBase = true
		}
	}
	if hasBase {
		r.Git("tag", "base", r.Commit())
	}
	for _, file := range files {
		if !strings.HasPrefix(file.Name, "base/") {
			r.Write(file.Name, string(file.Data))
		}
	}
	r.Commit()
	return r
}

// Write changes one file; the name takes the forms that New describes.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	if r.writeGenerated(name, content) {
		return
	}
	name, deleted := strings.CutSuffix(name, " (deleted)")
	mode := os.FileMode(0o644)
	if script, ok := strings.CutSuffix(name, " (executable)"); ok {
		name, mode = script, 0o755
	}
	name, target, isLink := strings.Cut(name, " -> ")
	place := filepath.Join(r.Dir, name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		place = filepath.Join(r.Home, rest)
	}
	r.check(os.RemoveAll(place))
	if deleted {
		return
	}
	r.check(os.MkdirAll(filepath.Dir(place), 0o755))
	if isLink {
		r.check(os.Symlink(target, place))
	} else {
		r.check(os.WriteFile(place, []byte(content), mode))
	}
}

// Commit commits everything and returns the commit's id.
func (r *Repo) Commit() string {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "change")
	return r.Git("rev-parse", "HEAD")
}

// Git runs git in the repository and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.Dir, append(Environment(r.Home), "PATH="+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// UseHome points this process at the temporary home until the test ends.
func (r *Repo) UseHome() {
	for _, entry := range Environment(r.Home) {
		name, value, _ := strings.Cut(entry, "=")
		r.t.Setenv(name, value)
	}
}

func (r *Repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// writeGenerated handles the names that stand for more than an archive can spell out, and reports whether name is one.
//
// "x{1..3}" is three files. "x (quoted)" is made of Go strings, one to a line; "3 * " before one repeats it, counting in {N}.
func (r *Repo) writeGenerated(name, content string) bool {
	if before, rest, ok := strings.Cut(name, "{1.."); ok {
		last, after, _ := strings.Cut(rest, "}")
		count, err := strconv.Atoi(last)
		r.check(err)
		for n := range count {
			r.Write(before+strconv.Itoa(n+1)+after, content)
		}
		return true
	}
	name, quoted := strings.CutSuffix(name, " (quoted)")
	if quoted {
		text, err := unquote(content)
		r.check(err)
		r.Write(name, text)
	}
	return quoted
}

func unquote(lines string) (string, error) {
	var content strings.Builder
	for line := range strings.Lines(lines) {
		count := 1
		if number, rest, _ := strings.Cut(line, " * "); line[0] != '"' {
			count, _ = strconv.Atoi(number)
			line = rest
		}
		text, err := strconv.Unquote(strings.TrimSpace(line))
		if err != nil || count < 1 {
			return "", fmt.Errorf("%q is not a line of a quoted file", line)
		}
		for n := range count {
			content.WriteString(strings.ReplaceAll(text, "{N}", strconv.Itoa(n+1)))
		}
	}
	return content.String(), nil
}

// Snapshot describes everything below a folder but .git, a line for each name with its mode and its content or target.
// It panics if something cannot be read.
func Snapshot(dir string) string {
	var lines strings.Builder
	err := filepath.WalkDir(dir, func(place string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return cmp.Or(err, filepath.SkipDir)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(place)
		if entry.Type().IsRegular() {
			var raw []byte
			raw, err = os.ReadFile(place)
			content = string(raw)
		}
		fmt.Fprintf(&lines, "%s %v %q\n", filepath.ToSlash(place[len(dir):]), info.Mode(), content)
		return err
	})
	if err != nil {
		panic(err)
	}
	return lines.String()
}
