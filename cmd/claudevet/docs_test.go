package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFlagsAndTheirDocsAreInStep(t *testing.T) {
	pages := map[string]string{"context": "loading", "fix": "fix", "undo": "fix", "dismiss": "fix", "memory": "memory", "trend": "reports", "runs": "analysis", "review": "analysis"}
	cli, known := readPage(t, "docs/cli.md"), map[string]bool{}
	var visit func(cmd *cobra.Command, page string)
	visit = func(cmd *cobra.Command, page string) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			known[flag.Name] = true
			if !regexp.MustCompile(`--` + flag.Name + `\b[^-]`).MatchString(page) {
				t.Errorf("%s --%s is not in its page", cmd.CommandPath(), flag.Name)
			}
		})
		for _, sub := range cmd.Commands() {
			visit(sub, page)
		}
	}
	for _, cmd := range rootCommand().Commands() {
		if !strings.Contains(cli, "`claudevet "+cmd.Name()) {
			t.Errorf("docs/cli.md lacks the command %s", cmd.Name())
		}
		if page, hasOwn := pages[cmd.Name()]; hasOwn {
			visit(cmd, cli+readPage(t, "docs/"+page+".md"))
		} else {
			visit(cmd, cli)
		}
	}
	names, _ := filepath.Glob("../../docs/*.md")
	for _, name := range append(names, "../../README.md") {
		for _, line := range regexp.MustCompile("(?m)(?:^|`)(?:\\$ )?claudevet [^`|#\n]*").FindAllString(readPage(t, strings.TrimPrefix(name, "../../")), -1) {
			for _, flag := range regexp.MustCompile(` --([a-z-]+)`).FindAllStringSubmatch(line, -1) {
				if !known[flag[1]] && flag[1] != "help" && flag[1] != "version" {
					t.Errorf("%s: %q has an unknown flag", name, line)
				}
			}
		}
	}
}

func TestTheManualHasNoDeadLinks(t *testing.T) {
	repo := testrepo.New(t, "-- config.yml --\ninclude: [README.md, 'docs/*.md']\n")
	repo.UseHome()
	result, err := check.Run(t.Context(), check.Options{Dir: "../..", Config: filepath.Join(repo.Dir, "config.yml")})
	if err != nil || len(result.Files) < 10 {
		t.Fatalf("%v, %+v", err, result)
	}
	for _, f := range result.Findings {
		if f.Rule == "stale-link" || f.Rule == "stale-anchor" {
			t.Errorf("%s:%d: %s", f.File, f.Line, f.Message)
		}
	}
}
