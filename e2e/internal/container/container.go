//go:build e2e

// Package container builds the project's Dockerfile and runs the image as the Actions runner does.
//
// It uses Docker where there is an engine, and otherwise buildah as root. E2E_ENGINE=docker or buildah chooses.
package container

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/claudevet/claudevet/internal/githubmock"
)

// RunnerUser owns the workspace when the tests run as root, since a real runner is not the container's user.
const RunnerUser = 1001

// These are read before any test can change the home.
var (
	hostEnvironment       = os.Environ()
	cacheDir, errCacheDir = os.UserCacheDir()
)

// engine builds and runs images.
type engine interface {
	build(context string) (image string, err error)
	// run starts a program, or else the entry point, in /github/workspace, on the host's network.
	run(image string, mounts, env []string, program ...string) (log string, status int, err error)
}

var built struct {
	sync.Once
	engine engine
	image  string
	err    error
}

// Launcher returns what runs the image for a githubmock.Job. The first call builds it.
// The container shares the host's loopback, and its trust in certificates so that npm works behind a proxy.
func Launcher(t testing.TB) githubmock.Launcher {
	t.Helper()
	mustBuild(t)
	return func(root string, env []string) (string, int) {
		t.Helper()
		mounts := []string{root + ":/github"}
		if certificates := os.Getenv("NODE_EXTRA_CA_CERTS"); certificates != "" {
			mounts, env = append(mounts, certificates+":/etc/host-ca.pem:ro"), append(env, "NODE_EXTRA_CA_CERTS=/etc/host-ca.pem")
		}
		if os.Geteuid() == 0 {
			if _, err := output(command("chown", "-hR", fmt.Sprint(RunnerUser), root)); err != nil {
				t.Fatal(err)
			}
		}
		log, status, err := built.engine.run(built.image, mounts, env)
		if err != nil {
			t.Fatal(err)
		}
		return log, status
	}
}

// Shell runs a script in the image on a job's workspace, for what needs the image's own git. It returns the output.
func Shell(t testing.TB, job *githubmock.Job, script string) string {
	t.Helper()
	mustBuild(t)
	log, status, err := built.engine.run(built.image, []string{job.Root + ":/github"}, nil, "sh", "-ec", script)
	if err != nil || status != 0 {
		t.Fatalf("status %d, %v:\n%s", status, err, log)
	}
	return log
}

func mustBuild(t testing.TB) {
	t.Helper()
	project := githubmock.ProjectDir(t)
	built.Do(func() { built.engine, built.image, built.err = build(project) })
	if built.err != nil {
		t.Fatal(built.err)
	}
}

func build(project string) (e engine, image string, err error) {
	dir := filepath.Join(cacheDir, "claudevet-e2e", "container")
	if err := errors.Join(errCacheDir, os.MkdirAll(dir, 0o755)); err != nil {
		return nil, "", err
	}
	// Packages are tested side by side, and the second to build finds the first one's layers.
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, "", err
	}
	defer lock.Close()
	_, errSocket := os.Stat("/var/run/docker.sock")
	switch choice := os.Getenv("E2E_ENGINE"); {
	case choice == "docker", choice == "" && (errSocket == nil || os.Getenv("DOCKER_HOST") != ""):
		e = docker{}
	case choice != "" && choice != "buildah":
		return nil, "", fmt.Errorf("E2E_ENGINE is %q; use docker or buildah", choice)
	case os.Geteuid() != 0:
		return nil, "", errors.New("there is no Docker engine, and buildah needs root here")
	default:
		e = buildah{dir}
	}
	image, err = e.build(project)
	return e, image, err
}

func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = hostEnvironment[:len(hostEnvironment):len(hostEnvironment)]
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &complaint)
	}
	return strings.TrimSpace(string(out)), nil
}

// logAndStatus takes an exit status as an answer, not as an error.
func logAndStatus(cmd *exec.Cmd) (string, int, error) {
	log, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return string(log), exit.ExitCode(), nil
	}
	return string(log), 0, err
}

func runFlags(mounts, env []string) (flags []string) {
	for _, mount := range mounts {
		flags = append(flags, "-v", mount)
	}
	for _, entry := range env {
		flags = append(flags, "-e", entry)
	}
	return flags
}
