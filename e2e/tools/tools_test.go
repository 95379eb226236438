//go:build e2e

// Package tools holds claudevet's reading of command lines against the real build tools.
package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/testrepo"
)

// project is a repository from testdata. Each line of its header is one of
//
//	works COMMAND   the tool succeeds, and claudevet is silent
//	fails COMMAND   the tool fails, and claudevet reports it
//	flags HELP | COMMAND   with any flag of the help text in place of FLAG, claudevet is silent
type project struct {
	*testrepo.Repo
	t     *testing.T
	lines map[string][]string
}

func TestCommands(t *testing.T) {
	t.Setenv("PATH", toolPath(t))
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no projects: %v", err)
	}
	for _, name := range names {
		tool := strings.TrimSuffix(filepath.Base(name), ".txtar")
		t.Run(tool, func(t *testing.T) {
			if _, err := exec.LookPath(tool); err != nil {
				t.Fatalf("%s is not installed; run `make e2e`", tool)
			}
			p := openProject(t, name)
			p.expectFindings(slices.Concat(p.lines["works"], p.withEveryFlag()), p.lines["fails"])
			for _, verdict := range []string{"works", "fails"} {
				for _, command := range p.lines[verdict] {
					if output, err := p.run(command); (err == nil) != (verdict == "works") {
						t.Errorf("it is not true that `%s` %s: %v\n%s", command, verdict, err, output)
					}
				}
			}
		})
	}
}

// TestValidCommands shows that the lines which claudevet must not block do work.
func TestValidCommands(t *testing.T) {
	t.Setenv("PATH", toolPath(t))
	cases, err := os.ReadFile("../../testdata/valid-commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(cases), "\n== ")[1:] {
		command, archive, _ := strings.Cut(section, "\n")
		t.Run(command, func(t *testing.T) {
			p := &project{Repo: testrepo.New(t, archive), t: t}
			if output, err := p.run(command); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// toolPath puts the pinned tools first. npm's packages are installed without their scripts, so their programs lie where they came.
func toolPath(t *testing.T) string {
	modules, err := filepath.Abs("node_modules")
	if err != nil {
		t.Fatal(err)
	}
	var folders []string
	for _, pattern := range []string{"@pnpm/exe.*", "@oven/*/bin", "@turbo/*/bin", "yarn/bin"} {
		found, _ := filepath.Glob(filepath.Join(modules, pattern))
		if len(found) == 0 {
			t.Fatalf("no %s in %s; run `make e2e`", pattern, modules)
		}
		folders = append(folders, found[0])
	}
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(os.Getenv("HOME"), ".cache")
	}
	return strings.Join(append(folders, filepath.Join(cache, "claudevet-ci/build-tools-1/bin"), os.Getenv("PATH")), string(os.PathListSeparator))
}

func openProject(t *testing.T, name string) *project {
	archive, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	p := &project{Repo: testrepo.New(t, string(archive)), t: t, lines: map[string][]string{}}
	for line := range strings.Lines(string(txtar.Parse(archive).Comment)) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		p.lines[word] = append(p.lines[word], rest)
	}
	return p
}

// offline keeps the tools from looking for updates or reporting on their use.
var offline = []string{
	"CI=1", "NO_COLOR=1", "DO_NOT_TRACK=1", "npm_config_offline=true", "npm_config_update_notifier=false", "pnpm_config_offline=true", "pnpm_config_update_notifier=false",
	"pnpm_config_verify_deps_before_run=false", "pnpm_config_fail_if_no_match=true", "TURBO_TELEMETRY_DISABLED=1", "TURBO_NO_UPDATE_NOTIFIER=1", "CARGO_NET_OFFLINE=true",
	"YARN_DISABLE_SELF_UPDATE_CHECK=true", "UV_OFFLINE=1", "DENO_NO_UPDATE_CHECK=1", "MISE_OFFLINE=1", "MISE_YES=1", "COMPOSER_DISABLE_NETWORK=1", "COMPOSER_ALLOW_SUPERUSER=1",
}

func (p *project) run(command string) (string, error) {
	cmd := exec.CommandContext(p.t.Context(), "sh", "-c", command)
	cmd.Dir = p.Dir
	cmd.Env = append([]string{"HOME=" + p.Home, "PATH=" + os.Getenv("PATH"), "MISE_TRUSTED_CONFIG_PATHS=" + p.Dir}, offline...)
	// A cargo that rustup installed finds its compiler there.
	if rustup, err := exec.Command("rustup", "show", "home").Output(); err == nil {
		cmd.Env = append(cmd.Env, "RUSTUP_HOME="+strings.TrimSpace(string(rustup)))
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// helpFlags finds "-f, --file <FILE>" and the like at the start of a line of help.
var helpFlags = regexp.MustCompile(`(?m)^ +(?:(-\w)(?: [A-Z]+)?, )?(--[\w-]+)(=\S| <| [A-Z]+\b| (?:string|int|duration|list))?`)

func (p *project) withEveryFlag() (commands []string) {
	for _, line := range p.lines["flags"] {
		helpCommand, template, _ := strings.Cut(line, " | ")
		help, _ := p.run(helpCommand) // some tools end their help with an error status
		matches := helpFlags.FindAllStringSubmatch(help, -1)
		if len(matches) < 5 {
			p.t.Fatalf("`%s` shows no flags:\n%s", helpCommand, help)
		}
		for _, match := range matches {
			for _, flag := range slices.DeleteFunc(match[1:3], func(flag string) bool { return flag == "" }) {
				if takesValue := match[3] != ""; takesValue {
					flag += " tides"
				}
				commands = append(commands, strings.Replace(template, "FLAG", flag, 1))
			}
		}
	}
	return commands
}

// expectFindings gives each command a file of its own, so that no line makes claudevet doubt another.
func (p *project) expectFindings(silent, reported []string) {
	commands := slices.Concat(silent, reported)
	fileOf := func(i int) string { return ".claude/rules/" + strconv.Itoa(i) + ".md" }
	for i, command := range commands {
		p.Write(fileOf(i), "```sh\n"+command+"\n```\n")
	}
	result, err := check.Run(p.t.Context(), check.Options{Dir: p.Dir})
	if err != nil {
		p.t.Fatal(err)
	}
	messages := map[string]string{}
	for _, f := range result.Findings {
		if f.Rule == "stale-command" {
			messages[f.File] = f.Message
		}
	}
	for i, command := range commands {
		if message := messages[fileOf(i)]; (message == "") != (i < len(silent)) {
			p.t.Errorf("wrong verdict on `%s`: %q", command, message)
		}
	}
}
