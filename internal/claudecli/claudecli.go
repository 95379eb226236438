// Package claudecli pins the release of Claude Code that claudevet is tested with, installs it, and knows the variables that it reads.
package claudecli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/internal/process"
)

// Version is the release that the action installs and the end-to-end tests drive.
const Version = "2.1.358"

const npmPackage = "@anthropic-ai/claude-code"

// Offline are the switches that keep Claude Code from calling anything but the API.
var Offline = []string{
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1",
}

// basics are what any program needs to start, and network what it needs to reach other machines. Names are in upper case.
var (
	basics = []string{
		"PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TMPDIR",
		"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMFILES", "TEMP", "TMP",
	}
	network = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR"}
)

// IsNetwork reports whether a variable names a proxy or certificates.
func IsNetwork(name string) bool { return slices.Contains(network, name) }

// Inherit returns the variables of this process that any child needs, and those whose upper-case name has one of some starts.
func Inherit(starts ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return !slices.Contains(basics, name) && !IsNetwork(name) && !hasPrefix(name, starts)
	})
}

// Install puts the pinned release into dir with npm, and returns the program.
func Install(ctx context.Context, dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	// With a project of its own, npm looks for no .npmrc or workspace in the folders above.
	if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"private": true}`), 0o644); err != nil {
		return "", err
	}
	cache := filepath.Join(dir, "npm-cache")
	defer os.RemoveAll(cache)
	cmd := process.Command(ctx, "npm", "install", "--prefix", dir, "--cache", cache, "--ignore-scripts", "--include=optional",
		"--no-audit", "--no-fund", "--no-package-lock", "--no-update-notifier", "--loglevel=error", npmPackage+"@"+Version)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &complaint
	cmd.Env = Inherit("NPM_CONFIG_")
	switch err := process.Run(cmd); {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("cannot install Claude Code: npm is not on PATH")
	case err != nil:
		return "", fmt.Errorf("cannot install Claude Code %s with npm (%w): %s", Version, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return Installed(dir)
}

// Installed returns the program that Install put into dir. It lies in the one platform package that npm chose.
func Installed(dir string) (string, error) {
	scope := filepath.Join(dir, "node_modules", filepath.Dir(npmPackage))
	packages, _ := os.ReadDir(scope)
	for _, p := range packages {
		if program, err := exec.LookPath(filepath.Join(scope, p.Name(), "claude")); err == nil {
			return program, nil
		}
	}
	return "", fmt.Errorf("npm installed no Claude Code %s for this platform", Version)
}
