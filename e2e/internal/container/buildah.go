//go:build e2e

package container

import (
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// buildah needs no engine and no image registry: its base images are stand-ins, made of this machine's programs.
type buildah struct{ dir string }

//go:embed standins.sh
var makeStandIns string

func (b buildah) command(name string, args ...string) *exec.Cmd {
	cmd := command(name, args...)
	cmd.Env = append(cmd.Env, "BUILDAH_ISOLATION=chroot", "CONTAINERS_STORAGE_CONF="+filepath.Join(b.dir, "storage.conf"))
	return cmd
}

func (b buildah) build(context string) (string, error) {
	standIns := b.command("sh", "-c", makeStandIns, "standins.sh", b.dir)
	standIns.Dir = context
	paths, err := output(standIns)
	if err != nil {
		return "", err
	}
	goRoot, modules, _ := strings.Cut(paths, "\n")
	idFile := filepath.Join(b.dir, "image-id")
	// Go's build cache is kept outside the image, so only the first build is cold.
	mounts := []string{goRoot + ":/usr/local/go:ro", modules + "/cache/download:/modules:ro", filepath.Join(b.dir, "go-build") + ":/go-build"}
	args := slices.Concat([]string{"build", "--pull-never", "--format=docker", "--layers", "--iidfile", idFile}, runFlags(mounts, nil), []string{context})
	if _, err := output(b.command("buildah", args...)); err != nil {
		return "", err
	}
	id, err := os.ReadFile(idFile)
	return strings.TrimPrefix(string(id), "sha256:"), err
}

func (b buildah) run(image string, mounts, env []string, program ...string) (string, int, error) {
	// Unlike Docker, buildah does not start the entry point by itself.
	about, err := output(b.command("buildah", "inspect", "--type=image", image))
	var inspected struct {
		Docker struct{ Config struct{ Entrypoint []string } }
	}
	if err == nil {
		err = json.Unmarshal([]byte(about), &inspected)
	}
	if err != nil {
		return "", 0, err
	}
	container, err := output(b.command("buildah", "from", "--pull-never", image))
	if err != nil {
		return "", 0, err
	}
	defer b.command("buildah", "rm", container).Run() //nolint:errcheck // a leftover only takes room
	if len(program) == 0 {
		program = inspected.Docker.Config.Entrypoint
	}
	args := slices.Concat([]string{"run", "--workingdir=/github/workspace"}, runFlags(mounts, env), []string{container, "--"}, program)
	return logAndStatus(b.command("buildah", args...))
}
