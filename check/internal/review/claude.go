package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/internal/process"
)

// oldestVersion is the first release with --restricted.
var oldestVersion = []int{2, 1, 248}

const maxTurns = 30

// hardenedFlags keep the checkout's hooks, settings, servers and skills from taking effect. Without them its `env` can send the key elsewhere.
var hardenedFlags = []string{
	"--restricted", "--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands",
	"--permission-mode", "dontAsk", "--no-session-persistence", "--disallowedTools", "Read(.git)", "Read(.git/**)",
}

// claude is a Claude Code that is ready to review.
type claude struct {
	program, model string
	env            []string
	// credentials are those in env, to mask in whatever it says.
	credentials []string
	// flags pass on the user's settings for the provider.
	flags []string
}

// findProgram returns the user's Claude Code by its absolute path, since it runs in another folder.
func findProgram(name string) (string, error) {
	program, err := exec.LookPath(cmp.Or(name, "claude"))
	switch {
	case err == nil:
		return filepath.Abs(program)
	case name == "":
		return "", errors.New("the review needs Claude Code, and `claude` is not on PATH; install it with `npm install -g @anthropic-ai/claude-code`, or name it with --claude")
	}
	return "", fmt.Errorf("cannot run Claude Code at %s: %w", name, cmp.Or(errors.Unwrap(errors.Unwrap(err)), errors.Unwrap(err)))
}

func (c *claude) checkVersion(ctx context.Context, dir string) error {
	out, complaint, err := c.run(ctx, dir, "", "--version")
	if err != nil {
		return fmt.Errorf("`%s --version` failed (%w): %s", c.program, err, firstLine(complaint))
	}
	version := make([]int, 3)
	if _, err := fmt.Sscanf(string(out), "%d.%d.%d", &version[0], &version[1], &version[2]); err != nil {
		return fmt.Errorf("%s does not seem to be Claude Code: its version reads %q", c.program, firstLine(out))
	}
	if slices.Compare(version, oldestVersion) < 0 {
		dotted := func(v []int) string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }
		return fmt.Errorf("%s is Claude Code %s, and a safe review needs %s or newer; run `claude update`", c.program, dotted(version), dotted(oldestVersion))
	}
	return nil
}

// ask runs one reviewer, which stops once it has spent its allowance.
func (c *claude) ask(ctx context.Context, dir string, j *job, prompt string, allowance float64) outcome {
	out, complaint, err := c.run(ctx, dir, prompt, slices.Concat([]string{
		"-p", "--output-format", "json", "--json-schema", j.schema(), "--agents", j.reviewer.definition(), "--agent", string(j.reviewer),
		"--tools", strings.Join(tools, ","), "--model", c.model,
		"--max-budget-usd", strconv.FormatFloat(allowance, 'g', 6, 64), "--max-turns", strconv.Itoa(maxTurns),
	}, c.flags, hardenedFlags)...)
	result := readEnvelope(out, complaint, err)
	if result.failure != "" && ctx.Err() != nil {
		result.failure = stopReason(ctx)
	}
	return result
}

func (c *claude) run(ctx context.Context, dir, input string, args ...string) (out, complaint []byte, err error) {
	var stdout, stderr bytes.Buffer
	cmd := process.Command(ctx, c.program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, c.env, strings.NewReader(input), &stdout, &stderr
	err = process.Run(cmd)
	return stdout.Bytes(), stderr.Bytes(), err
}

func stopReason(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return context.Cause(ctx).Error()
	}
	return "the run was interrupted"
}
