//go:build e2e

package release

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var imageDigest = "sha256:" + strings.Repeat("ab", 32)

// newPublisher is a checkout with an empty remote. Its docker and gh only log their arguments and give canned answers.
func newPublisher(t *testing.T) *shell {
	t.Helper()
	s := newSource(t)
	s.Write("~/bin/docker", `#!/bin/sh
echo "docker $*" >>~/log
case "$*" in
*inspect*) echo '{"digest": "`+imageDigest+`"}' ;;
run*) echo "claudevet version $VERSION (go)" ;;
esac`)
	s.Write("~/bin/gh", `#!/bin/sh
echo "gh $*" >>~/log
[ "$1" != api ] || git -C ~/remote for-each-ref --format='%(refname)' refs/tags`)
	s.run(`chmod +x ~/bin/*; git init -q --bare ~/remote; git remote add origin ~/remote; git push -q origin main; mkdir dist; touch dist/checksums.txt`)
	s.env = append(s.env, "PATH="+s.Home+"/bin:"+os.Getenv("PATH"), "GITHUB_REPOSITORY=Owner/claudevet", "GITHUB_ACTOR=owner", "GITHUB_OUTPUT="+s.Home+"/outputs")
	return s
}

// script returns the named steps of the release workflow as one script, with their variables set.
func (s *shell) script(version string) string {
	s.t.Helper()
	type variables map[string]string
	var workflow struct {
		Jobs map[string]struct {
			Env   variables
			Steps []struct {
				Name, Run string
				Env       variables
			}
		}
	}
	if err := yaml.Unmarshal([]byte(s.run(`cat .github/workflows/release.yml`)), &workflow); err != nil {
		s.t.Fatal(err)
	}
	expand := strings.NewReplacer("${{ github.token }}", "token", "${{ matrix.arch }}", "arm64",
		"${{ needs.archives.outputs.version }}", "$(sed -n s/^version=//p ~/outputs)", "${{ needs.archives.outputs.image }}", "$(sed -n s/^image=//p ~/outputs)")
	script := ": >~/outputs; : >~/log; export GITHUB_REF_NAME=release/" + version + "\n"
	for _, job := range []string{"archives", "image", "publish", "major"} {
		for _, step := range workflow.Jobs[job].Steps {
			if step.Name == "" {
				continue
			}
			script += "(\n"
			for _, env := range []variables{workflow.Jobs[job].Env, step.Env} {
				for name, value := range env {
					script += "export " + name + `="` + expand.Replace(value) + "\"\n"
				}
			}
			script += step.Run + ")\n"
		}
	}
	return script + "cat ~/log"
}

func TestTheWorkflowTagsAnActionThatRunsTheImage(t *testing.T) {
	s := newPublisher(t)
	const image = "ghcr.io/owner/claudevet"
	wantText(t, s.run(s.script(version)),
		"docker build --build-arg VERSION=v1.2.3 --tag "+image+":v1.2.3-arm64", "docker push "+image+":v1.2.3-arm64",
		"create --tag "+image+":v1.2.3 "+image+":v1.2.3-amd64 "+image+":v1.2.3-arm64",
		"gh release create v1.2.3 --verify-tag --generate-notes --title v1.2.3 dist/checksums.txt")
	wantText(t, s.run(`git -C ~/remote diff -U0 main v1`), "\n-  image: Dockerfile\n+  image: docker://"+image+"@"+imageDigest)
	if changed := s.run(`git -C ~/remote diff --shortstat main v1.2.3; git status --short`); changed != "1 file changed, 1 insertion(+), 1 deletion(-)" {
		t.Errorf("the release differs from main by %s", changed)
	}
	wantText(t, s.exits(1, s.script(version)), "v1.2.3 is already released")
	wantText(t, s.exits(2, s.script("v1.02")), "is not a version")
	wantText(t, s.run(s.script("v1.3.0-rc.1")), "--prerelease")
}

// TestAReleaseSurvivesARefusedMajorTag has the remote refuse what GitHub is reported to: a move of a tag across a change of workflows.
func TestAReleaseSurvivesARefusedMajorTag(t *testing.T) {
	s := newPublisher(t)
	s.run(s.script("v1.0.0"))
	s.Write("~/remote/hooks/update", `#!/bin/sh
case $2 in *[!0]*) git diff --quiet "$2" "$3" -- .github/workflows ;; esac`)
	s.run(`echo >>.github/workflows/ci.yml; git commit -qam change; git push -q origin main; chmod +x ~/remote/hooks/update`)

	wantText(t, s.exits(1, s.script("v1.1.0")), "v1.1.0 is released, but v1 could not be moved", "major.sh v1.1.0")
	wantText(t, s.run(`cat ~/log; git -C ~/remote log -1 --format=%s v1.1.0`), "gh release create v1.1.0", "Release v1.1.0")
	wantText(t, s.run(`rm ~/remote/hooks/update; sh .github/release/major.sh v1.1.0; git -C ~/remote log -1 --format=%s v1`), "Release v1.1.0")
}

func TestTheMajorTagFollowsTheHighestRelease(t *testing.T) {
	s := newPublisher(t)
	const tag = `sh .github/release/tag.sh "$1" "registry.example/claudevet@$2"; sh .github/release/major.sh "$1"`
	for _, c := range []struct{ version, major, at string }{
		{"v1.9.0", "v1", "v1.9.0"}, {"v1.10.0", "v1", "v1.10.0"}, {"v1.9.1", "v1", "v1.10.0"}, {"v1.11.0-rc.1", "v1", "v1.10.0"},
		{"v2.0.0", "v2", "v2.0.0"}, {"v1.10.1", "v1", "v1.10.1"}, {"v1.9.0", "v1", "v1.10.1"},
	} {
		s.run(tag, c.version, imageDigest)
		if got := s.run(`git -C ~/remote log -1 --format=%s "$1"`, c.major); got != "Release "+c.at {
			t.Errorf("after %s, %s is at %q", c.version, c.major, got)
		}
	}
	wantText(t, s.exits(1, tag, "v1.9.0", "sha256:"+strings.Repeat("cd", 32)), "already released with other content")
	wantText(t, s.exits(2, tag, "v1.12.0", "null"), "usage:")
	s.run(`sed -i.old 's/image: Dockerfile/image: other/' action.yml; git commit -qam change`)
	wantText(t, s.exits(1, tag, "v1.12.0", imageDigest), "has no line")
}
