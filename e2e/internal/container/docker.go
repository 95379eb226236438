//go:build e2e

package container

import "slices"

type docker struct{}

func (docker) build(context string) (string, error) {
	return output(command("docker", "build", "--quiet", context))
}

func (docker) run(image string, mounts, env []string, program ...string) (string, int, error) {
	args := slices.Concat([]string{"run", "--rm", "--network=host", "--workdir=/github/workspace"}, runFlags(mounts, env))
	if len(program) > 0 {
		args = append(args, "--entrypoint=")
	}
	args = slices.Concat(args, []string{image}, program)
	return logAndStatus(command("docker", args...))
}
