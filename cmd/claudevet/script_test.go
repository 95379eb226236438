package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"claudevet": main}) }

// TestScripts runs the command line as a user does. A script with a folder repo/ starts in it.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, testrepo.Environment(home)...)
			if _, err := os.Stat(filepath.Join(env.WorkDir, "repo")); err == nil {
				env.Cd = filepath.Join(env.WorkDir, "repo")
			}
			return os.MkdirAll(home, 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"commit": commitAll, "exits": exits, "fingerprint": fingerprint},
	})
}

// fingerprint is `fingerprint VARIABLE RULE [ARG...]`: it runs claudevet, and keeps the fingerprint of the rule's first finding.
func fingerprint(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("claudevet", append(args[2:], "--format", "json")...))
	match := regexp.MustCompile(`(?s)"rule": "` + args[1] + `".*?"fingerprint": "(\w+)"`).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("there is no finding of %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// commitAll is `commit [TAG]`: it commits the current folder, making a repository of it first.
func commitAll(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "change"))
	for _, tag := range args {
		ts.Check(ts.Exec("git", "tag", tag))
	}
}

// exits is `exits STATUS PROGRAM ARG...`.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
