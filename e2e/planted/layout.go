package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/claudevet/claudevet/check"
)

// basePrefix marks the files of the commit before a pull request. The other files are laid over them.
const basePrefix = "base/"

func layOut(ctx context.Context, top string, archive *txtar.Archive) (check.Options, error) {
	options := check.Options{Dir: filepath.Join(top, "repo")}
	for _, file := range archive.Files {
		if name, ok := strings.CutPrefix(file.Name, basePrefix); ok {
			if err := write(filepath.Join(options.Dir, name), file.Data); err != nil {
				return options, err
			}
			options.Base = "HEAD"
		}
	}
	if options.Base != "" {
		if err := commit(ctx, options.Dir); err != nil {
			return options, err
		}
	}
	for _, file := range archive.Files {
		name := filepath.Join(options.Dir, file.Name)
		if inHome, ok := strings.CutPrefix(file.Name, "~/"); ok {
			name, options.User = filepath.Join(top, "home", inHome), true
		}
		if strings.HasPrefix(file.Name, basePrefix) {
			continue
		}
		if err := write(name, file.Data); err != nil {
			return options, err
		}
	}
	if options.Base != "" {
		if err := commit(ctx, options.Dir); err != nil {
			return options, err
		}
		options.Base = "HEAD~"
	}
	return options, os.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(top, "home", ".claude"))
}

func write(name string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, content, 0o644))
}

// commit commits a folder's files, whatever the user's git configuration says.
func commit(ctx context.Context, dir string) error {
	for _, args := range []string{"init -q --template=", "add -A", "-c user.name=planted -c user.email=planted@example.com commit -qm case"} {
		cmd := exec.CommandContext(ctx, "git", strings.Fields(args)...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args, err, out)
		}
	}
	return nil
}
