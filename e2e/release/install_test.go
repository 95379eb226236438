//go:build e2e

package release

import (
	"debug/buildinfo"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// TestArchives builds each system once. The release builds both architectures of each.
func TestArchives(t *testing.T) {
	source := newSource(t)
	source.exits(2, `sh .github/release/archives.sh 1.2 ~/dist`)
	host := runtime.GOOS + "/" + runtime.GOARCH
	targets := map[string]string{"linux/amd64": "claudevet", "darwin/arm64": "claudevet", "windows/amd64": "claudevet.exe"}
	targets[host] = "claudevet"
	var names []string
	for target := range targets {
		names = append(names, target)
	}
	source.run(`sh .github/release/archives.sh `+version+` ~/dist "$@"`, names...)
	if sums := source.run(`cd ~/dist; sha256sum -c checksums.txt`); strings.Count(sums, ": OK") != len(targets) {
		t.Errorf("the checksums cover\n%s", sums)
	}
	for target, program := range targets {
		dir, archive := t.TempDir(), filepath.Join(source.Home, "dist", "claudevet_1.2.3_"+strings.Replace(target, "/", "_", 1))
		unpack := `tar -C "$1" -xzf "$2.tar.gz"`
		if strings.HasSuffix(program, ".exe") {
			unpack = `unzip -q "$2.zip" -d "$1"`
		}
		wantText(t, source.run(unpack+`; cd "$1"; find . -size +0`, dir, archive), "./LICENSE", "./claudevet.schema.json", "./completions/claudevet.bash", "./completions/_claudevet")
		info, err := buildinfo.ReadFile(filepath.Join(dir, program))
		if err != nil {
			t.Fatal(err)
		}
		system, architecture, _ := strings.Cut(target, "/")
		wantText(t, info.String(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0")
		if target == host {
			wantWorking(t, filepath.Join(dir, program), version)
		}
	}
}

func TestInstallFromAClone(t *testing.T) {
	source, user := newSource(t), newShell(t, "")
	source.Git("tag", version)
	user.run(`git clone -q "file://$1" ~/clone`, source.Dir)
	const install = `cd ~/clone; GOBIN=~/bin go install ./cmd/claudevet; ~/bin/claudevet version`
	user.run(install)
	wantWorking(t, filepath.Join(user.Home, "bin", "claudevet"), version)

	wantText(t, user.run(`echo >>~/clone/LICENSE; `+install), "version "+version+"+dirty (")
	user.run(`git -C ~/clone commit -qam later`)
	wantText(t, user.run(install), "version v1.2.4-0.", user.run(`git -C ~/clone rev-parse HEAD`)[:12])
	wantText(t, user.run(`rm -rf ~/clone/.git; `+install), "version devel (a development build")
}

// TestInstallByModulePath has git take the module's address for the local URL, and Go take the rest from this machine's cache.
func TestInstallByModulePath(t *testing.T) {
	source, user := newSource(t), newShell(t, "")
	source.Git("tag", version)
	user.env = append(user.env,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+source.Dir+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module, "GIT_ALLOW_PROTOCOL=file",
		"GOPRIVATE="+module, "GOPROXY=file://"+goEnv(t, "GOMODCACHE")+"/cache/download", "GOMODCACHE="+t.TempDir())
	user.run(`cd; GOBIN=~/bin go install "$1"`, module+"/cmd/claudevet@"+version)
	wantWorking(t, filepath.Join(user.Home, "bin", "claudevet"), version)
}

func TestPreCommitHooks(t *testing.T) {
	source, user := newSource(t), newShell(t, movedFile)
	source.Git("tag", version)
	configure := func(hooks string) {
		user.Write("~/hooks.yaml", "repos:\n  - repo: file://"+source.Dir+"\n    rev: "+version+"\n    hooks: "+hooks+"\n")
		user.run(`pre-commit install --config ~/hooks.yaml`)
	}
	configure("[{id: claudevet}]")
	user.run(`git reset -q --soft base`)
	wantText(t, user.exits(1, `git commit -m move`), "claudevet", "Failed", "src/auth/index.ts")

	configure("[{id: claudevet-fix}, {id: claudevet}]")
	wantText(t, user.exits(1, `git commit -m move`), "files were modified by this hook")
	user.run(`git commit -am move; git grep -q src/auth/index.ts HEAD -- CLAUDE.md`)

	t.Log("the hooks stay out of the other stages that a project has installed")
	if out := user.run(`touch ~/message; pre-commit run --config ~/hooks.yaml --hook-stage commit-msg --commit-msg-filename ~/message`); strings.Contains(out, "claudevet") {
		t.Errorf("a hook ran on the commit's message:\n%s", out)
	}

	t.Log("a first commit has no base, and must still go through")
	user.run(`git checkout -q --orphan first; git commit -m first`)
}
