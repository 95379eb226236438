// Package tree gives one view of a repository's files, from a work tree or a commit, and makes every git call.
package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/claudevet/claudevet/internal/lazy"
	"github.com/claudevet/claudevet/internal/process"
)

// Options say how a repository is opened.
type Options struct {
	Layout Layout
	// Outside lets trees follow links out of the repository, and take absolute paths.
	Outside bool
	// AnyOwner lifts git's refusal of a repository that belongs to another user, as a checkout mounted in a container does.
	AnyOwner bool
	// Overlay stands in for files on disk, by path; nil content removes one.
	Overlay map[string][]byte
	// Executable names files on disk that count as having their execute bit.
	Executable []string
	// WorkTree says that the work tree will be listed, which then starts at once. Edits says that it will be compared too.
	WorkTree, Edits bool
}

// Layout is what a repository's reader knows of the files that matter to it. The zero value knows of none.
type Layout struct {
	// Unignored are patterns in .gitignore syntax that override the repository's. The last match wins.
	Unignored []string
	// Forerunner reports whether a file that is gone may have held today's text, so that History reads back to when it came.
	Forerunner func(file string) bool
	// LikelyRead names the files to fetch ahead of time. It only saves round trips: a wrong guess changes no result.
	LikelyRead func(file string) bool
}

// Repo is a git repository, or a plain folder.
type Repo struct {
	// Root is the absolute path of the top folder, with links resolved.
	Root string
	// Prefix is the opened folder relative to Root, "" at the top.
	Prefix string
	// HasGit is false for a plain folder.
	HasGit  bool
	Bare    bool
	Shallow bool

	ctx     context.Context
	options Options
	env     []string
	// unfiltered are arguments that keep git from running filters, set where files on disk are compared.
	unfiltered []string
	// objectFormat names the hash of the objects, and objectDir is where they lie.
	objectFormat, objectDir string
	objects                 objectReader
	gaps                    sync.Map
	settings                lazy.Map[string, bool]
	// checkout waits for the listing of the work tree, and is nil unless that was started early.
	checkout func() ([]entry, error)
	// head is HEAD's commit followed by its parents, and empty on a branch without one.
	head []string
	// headTree is the id of HEAD's top folder.
	headTree string
	// online is set where git fetches. It starts helpers for that, which must end with it.
	online bool
	// listed keeps the entries of a snapshot, or of the commits that were last fetched, which are about to be listed again.
	listed map[string][]entry
	// expected holds, by commit, the *stream that ExpectHistory started, until History takes it.
	expected sync.Map
	// fetcher is nil unless FetchFrom was called.
	fetcher *fetcher
}

// Open finds the repository that holds dir. Git processes end with ctx, or at Close.
func Open(ctx context.Context, dir string, options Options) (*Repo, error) {
	root, err := realFolder(dir)
	if err != nil {
		return nil, err
	}
	r := &Repo{Root: root, ctx: ctx, options: options, env: gitEnvironment()}
	if options.Edits {
		if r.unfiltered, err = r.noFilters(); err != nil {
			return nil, err
		}
	}
	var checkout func() ([]entry, error)
	if options.WorkTree && diskKind(filepath.Join(root, ".git")) != Missing {
		checkout = Start((&Repo{Root: root, HasGit: true, ctx: ctx, options: options, env: r.env, unfiltered: r.unfiltered}).listCheckout)
	}
	out, err := r.git("rev-parse", "--is-inside-work-tree", "--is-shallow-repository", "--show-prefix", "--show-object-format",
		"--revs-only", "HEAD^{tree}", "HEAD", "HEAD^@", "--git-path", "objects")
	if isNoRepository(err) {
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	answers := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	r.HasGit, r.Bare, r.Shallow, r.Prefix = true, answers[0] != "true", answers[1] == "true", strings.TrimSuffix(answers[2], "/")
	for range strings.Count(answers[2], "/") {
		r.Root = filepath.Dir(r.Root)
	}
	rest := answers[4:]
	for len(rest) > 1 && strings.Trim(rest[0], "0123456789abcdef") == "" {
		r.head, rest = append(r.head, rest[0]), rest[1:]
	}
	if len(r.head) > 0 {
		r.headTree, r.head = r.head[0], r.head[1:]
	}
	if r.objectFormat, r.objectDir = answers[3], strings.Join(rest, "\n"); !filepath.IsAbs(r.objectDir) {
		r.objectDir = filepath.Join(root, r.objectDir)
	}
	if r.Root == root {
		r.checkout = checkout
	}
	return r, nil
}

func isNoRepository(err error) bool {
	return errors.Is(err, exec.ErrNotFound) || err != nil && strings.Contains(err.Error(), "not a git repository (or any")
}

// Start runs a step in the background, since starting git takes longer than most of what it is asked. It returns the way to its result.
func Start[T any](step func() (T, error)) func() (T, error) {
	result := sync.OnceValues(step)
	go result() //nolint:errcheck // whoever needs the result gets the error too
	return result
}

func realFolder(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the folder %s does not exist", dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot open %s: %w", dir, err)
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; name the folder that holds it", dir)
	}
	return abs, nil
}

// MainWorkTree returns the root of the checkout that a linked work tree was made from, and "" for any other folder.
func (r *Repo) MainWorkTree() string {
	gitDir := filepath.Dir(r.objectDir)
	if !r.HasGit || r.Bare || filepath.Base(gitDir) != ".git" || diskKind(filepath.Join(r.Root, ".git")) != File {
		return ""
	}
	return filepath.Dir(gitDir)
}

// Close ends the repository's git processes and removes what was fetched.
func (r *Repo) Close() {
	for _, log := range r.expected.Range {
		_ = log.(*stream).end()
	}
	r.expected.Clear()
	r.objects.close()
	r.fetcher.remove()
}

// foreignVariables are those by which a calling hook would point git at another repository or its settings, or change what a pathspec means.
var foreignVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_CONFIG",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

func gitEnvironment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(foreignVariables, name)
	})
	// Replacement objects stay in the clone that made them, so they would give it a verdict of its own.
	return append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "GIT_NO_REPLACE_OBJECTS=1")
}

// command prepares a git call that runs none of the repository's programs and never reaches the network.
func (r *Repo) command(args ...string) *exec.Cmd {
	settings := []string{
		// These would change the output that is parsed here.
		"-c", "i18n.logOutputEncoding=UTF-8", "-c", "color.ui=false", "-c", "log.diffMerges=separate", "-c", "diff.orderFile=/dev/null",
		"-c", "log.showRoot=false",
		// Without these limits a walk through history maps whole packs, and keeps 96 MB of unpacked objects.
		"-c", "core.deltaBaseCacheLimit=4m", "-c", "core.packedGitWindowSize=8m", "-c", "core.packedGitLimit=40m",
	}
	if r.options.AnyOwner {
		settings = append(settings, "-c", "safe.directory=*")
	}
	prepare := exec.CommandContext
	if r.online {
		prepare = process.Command
	}
	cmd := prepare(r.ctx, "git", slices.Concat(noPrograms, r.unfiltered, settings, args)...)
	cmd.Dir, cmd.Env = r.Root, append(slices.Clip(r.env), r.allowedProtocols(), emptyVariable+"=")
	// A helper that outlives a killed git would hold its output open.
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

func (r *Repo) git(args ...string) (string, error) { return r.gitWithInput("", args...) }

func (r *Repo) gitWithInput(input string, args ...string) (string, error) {
	cmd := r.command(args...)
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	var out strings.Builder
	var complaint bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaint
	run := (*exec.Cmd).Run
	if r.online {
		run = process.Run
	}
	if err := run(cmd); err != nil {
		if r.ctx.Err() != nil {
			return "", context.Cause(r.ctx)
		}
		return out.String(), fmt.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(complaint.Bytes()), err)
	}
	return out.String(), nil
}

// A copied or unpacked folder brings its .git/config along, and many settings there name a program. None of them may run.

// noPrograms are git's arguments that switch off the programs with fixed names. Those for diffs and signatures are flags of `git log`.
var noPrograms = []string{"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}

// allowedProtocols keeps a partial clone from fetching what it lacks, by which it would start its ssh command, its upload-pack or a
// remote helper. Unlike `protocol.allow`, the variable cannot be overruled by a repository's own settings.
func (r *Repo) allowedProtocols() string {
	if r.online {
		return "GIT_ALLOW_PROTOCOL=http:https"
	}
	return "GIT_ALLOW_PROTOCOL=none"
}

// emptyVariable is set to nothing in every git call, for --config-env to read.
const emptyVariable = "CLAUDEVET_EMPTY"

// noFilters returns git's arguments that blank each filter. Git runs them to compare a file on disk, and has no switch for them all.
func (r *Repo) noFilters() ([]string, error) {
	out, err := r.git("config", "--null", "--name-only", "--get-regexp", `^filter\.`)
	if hasNone := exitCode(err) == 1; err != nil && !hasNone && !isNoRepository(err) {
		return nil, err
	}
	var args []string
	for key := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		if strings.Contains(key, "=") {
			// -c would end the key at that sign. This form needs git 2.31, so it is not the only one.
			args = append(args, "--config-env="+key+"="+emptyVariable)
		} else {
			args = append(args, "-c", key+"=")
		}
	}
	return args, nil
}
