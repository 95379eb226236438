package tree

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// fetcher fills a clone's gaps in scratch space, which the clone's git calls see as further objects. The clone is never written.
type fetcher struct {
	remote Remote
	dir    string
	// The batches' store holds trees and blobs; history holds commits alone, and is made when a merge base is looked for.
	batches
	history           *scratch
	fillsPartialClone bool
	// ctx ends the fetches under way, once stop is called.
	ctx  context.Context
	stop context.CancelFunc
}

// FetchFrom lets the repository get what it lacks from a remote, until Close. Call it before any tree is listed.
func (r *Repo) FetchFrom(remote Remote) error {
	dir, err := os.MkdirTemp("", "claudevet-git-")
	if err != nil {
		return fmt.Errorf("cannot make scratch space: %w", err)
	}
	r.fetcher = &fetcher{remote: remote, dir: dir, batches: batches{byBlob: map[string]*batch{}}, fillsPartialClone: r.isPartial()}
	r.fetcher.ctx, r.fetcher.stop = context.WithCancel(r.ctx)
	if r.fetcher.store, err = r.newScratch("store", "blob:none"); err != nil {
		return fmt.Errorf("cannot make scratch space: %w", err)
	}
	r.env = append(r.env, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+filepath.Join(r.fetcher.store.Root, "objects"))
	return nil
}

// FetchError waits for the fetches under way, and returns the failure that left a file unread, if there was one.
func (r *Repo) FetchError() error {
	if r.fetcher == nil {
		return nil
	}
	return r.fetcher.end()
}

// Parents returns a commit's parents, which a shallow clone hides from every command but cat-file.
func (r *Repo) Parents(commit string) ([]string, error) {
	out, err := r.git("cat-file", "commit", commit)
	header, _, _ := strings.Cut(out, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, err
}

// FetchCommits makes commits listable, and starts fetching the files that a check is likely to read: those in which
// the base differs from the head, and every commit's documents and manifests. Any other file is fetched once it is missed.
// The head is in the clone; the base may be empty.
func (r *Repo) FetchCommits(head, base string, others ...string) error {
	commits := slices.DeleteFunc(append([]string{head, base}, others...), func(id string) bool { return id == "" })
	if err := r.fetchTrees(commits); err != nil {
		return err
	}
	r.listed = map[string][]entry{}
	missing, sides := map[string][]entry{}, map[string]int{}
	for _, commit := range commits {
		var err error
		if missing[commit], err = r.missingBlobs(commit); err != nil {
			return err
		}
	}
	const inHead, inBase = 1, 2
	for side, commit := range map[int]string{inHead: head, inBase: base} {
		for _, e := range missing[commit] {
			sides[e.id] |= side
		}
	}
	var wanted []string
	for _, commit := range commits {
		for _, e := range missing[commit] {
			if differs := base != "" && (sides[e.id] == inHead || sides[e.id] == inBase); differs || r.likelyRead(e) {
				wanted = append(wanted, e.id)
			}
		}
	}
	r.fetcher.ask(wanted, true)
	return nil
}

func (r *Repo) fetchTrees(commits []string) error {
	var unlisted, parentless []string
	for _, commit := range commits {
		if _, err := r.git("ls-tree", "-r", "-d", "--full-tree", commit); err == nil {
			continue
		}
		unlisted = append(unlisted, commit)
		if _, err := r.Commit(commit); err != nil {
			parentless = append(parentless, commit)
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	if err := r.fetcher.store.fetch(unlisted, "--depth=1"); err != nil {
		return err
	}
	// A walk through history must stop at the fetched commits, and the clone's own list of such stops is not ours to write.
	stops, err := r.commitsIn("shallow")
	if err != nil || len(parentless) == 0 {
		return err
	}
	name := filepath.Join(r.fetcher.dir, "shallow")
	r.env = append(r.env, "GIT_SHALLOW_FILE="+name)
	return os.WriteFile(name, []byte(strings.Join(append(stops, parentless...), "\n")+"\n"), 0o600)
}

func (r *Repo) missingBlobs(commit string) ([]entry, error) {
	out, err := r.git("rev-list", "--objects", "--quiet", "--missing=print", commit+"^{tree}")
	if err != nil || out == "" {
		return nil, err
	}
	missing := map[string]bool{}
	for line := range strings.FieldsSeq(out) {
		missing[strings.TrimPrefix(line, "?")] = true
	}
	t, err := r.At(commit)
	if err != nil {
		return nil, err
	}
	r.listed[commit] = t.entries
	return slices.DeleteFunc(slices.Clone(t.entries), func(e entry) bool { return !missing[e.id] }), nil
}

func (r *Repo) likelyRead(e entry) bool {
	guess := r.options.Layout.LikelyRead
	return e.kind == Symlink || guess != nil && guess(e.path)
}

func (f *fetcher) remove() {
	if f != nil {
		f.stop()
		_ = f.end()
		_ = os.RemoveAll(f.dir)
	}
}

// FetchMergeBase returns the newest commit that head shares with a commit or a "refs/heads/" branch of the remote,
// and "" if they share none. It deepens a scratch copy of the commits alone until the answer is sure.
func (r *Repo) FetchMergeBase(head, other string) (string, error) {
	if !r.Shallow {
		if local, err := r.Commit(strings.Replace(other, "refs/heads/", "refs/remotes/origin/", 1)); err == nil {
			return r.sharedCommit(head, local)
		}
	}
	if r.fetcher.history == nil {
		history, err := r.newScratch("history", "tree:0")
		if err != nil {
			return "", err
		}
		r.fetcher.history = history
	}
	history := r.fetcher.history
	const everything = 1<<31 - 1
	for _, depth := range []int{32, 512, 8192, everything} {
		if err := history.fetch([]string{"+" + head + ":refs/a", "+" + other + ":refs/b"}, fmt.Sprint("--depth=", depth)); err != nil {
			return "", err
		}
		base, err := history.sharedCommit("refs/a", "refs/b")
		if err != nil {
			return "", err
		}
		if sure, err := history.completeAbove(base); sure || err != nil {
			return base, err
		}
	}
	return "", fmt.Errorf("the server's history of %.10s is incomplete", head)
}

// completeAbove reports whether history is cut only at or below base. A cut elsewhere may hide a newer shared commit.
func (s *scratch) completeAbove(base string) (bool, error) {
	cuts, err := s.commitsIn("shallow")
	if err != nil {
		return false, err
	}
	args := []string{"rev-list", "refs/a", "refs/b"}
	if base != "" {
		args = append(args, "^"+base)
	}
	out, err := s.git(args...)
	above := strings.Fields(out)
	slices.Sort(above)
	return !slices.ContainsFunc(cuts, func(cut string) bool {
		_, found := slices.BinarySearch(above, cut)
		return found
	}), err
}

// Remote is a server from which a clone's gaps can be filled.
type Remote struct {
	// URL is the repository's HTTP address. Token may be empty for a public one.
	URL, Token string
}

// scratch is a temporary partial clone of a remote. Only its fetch method reaches the network.
type scratch struct {
	*Repo
	remote Remote
	// filter says which objects a fetched commit comes without.
	filter string
}

func (r *Repo) newScratch(name, filter string) (*scratch, error) {
	// Tracing would print the token, and another configuration could send it elsewhere.
	env := slices.DeleteFunc(gitEnvironment(), func(entry string) bool {
		return vocab.StartsWith(entry, "GIT_TRACE", "GIT_CURL_VERBOSE", "GIT_CONFIG", "GIT_ASKPASS", "SSH_ASKPASS", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE")
	})
	env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	s := &scratch{Repo: &Repo{Root: filepath.Join(r.fetcher.dir, name), ctx: r.fetcher.ctx, env: env}, remote: r.fetcher.remote, filter: filter}
	return s, initBare(s.Root, r.objectFormat)
}

// initBare makes the least that git takes for a repository, at a fraction of the cost of `git init`.
func initBare(dir, objectFormat string) error {
	config := "[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = " + objectFormat + "\n"
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "objects", "pack"), 0o700),
		os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600),
	)
}

// fetchPauses are the waits before each further try.
var fetchPauses = []time.Duration{time.Second, 3 * time.Second}

// fetch gets object ids or refspecs from the remote.
func (s *scratch) fetch(wanted []string, flags ...string) error {
	online := &Repo{Root: s.Root, ctx: s.ctx, online: true, env: slices.Concat(s.env, s.networkSettings())}
	args := slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--stdin", "--filter=" + s.filter}, flags, []string{"origin"})
	for try := 0; ; try++ {
		_, err := online.gitWithInput(strings.Join(wanted, "\n")+"\n", args...)
		if err == nil || s.ctx.Err() != nil {
			return err
		}
		if advice := refusalAdvice(err.Error()); advice != "" {
			return fmt.Errorf("%s: %w", advice, err)
		}
		if try == len(fetchPauses) {
			return err
		}
		select {
		case <-time.After(fetchPauses[try]):
		case <-s.ctx.Done():
			return context.Cause(s.ctx)
		}
	}
}

// refusalAdvice explains a failure that another try would not cure, and is empty for any other.
func refusalAdvice(complaint string) string {
	switch {
	case vocab.HoldsAny(complaint, "not our ref", "couldn't find remote ref"):
		return "the server no longer has it"
	case vocab.HoldsAny(complaint, "could not read Username", "Authentication failed", "error: 403", "' not found"):
		return "the token cannot read the repository; give the job `contents: read`"
	case vocab.HoldsAny(complaint, "error: 30"):
		return "the server redirects, and the token is not sent after it"
	}
	return ""
}

// networkSettings travel in the environment, so that the token is on no command line and in no file.
func (s *scratch) networkSettings() []string {
	settings := [][2]string{
		{"remote.origin.url", s.remote.URL}, {"remote.origin.promisor", "true"}, {"remote.origin.partialCloneFilter", s.filter},
		// Git would send the header to wherever a redirect leads.
		{"http.followRedirects", "false"},
		{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "60"},
		{"fetch.negotiationAlgorithm", "noop"}, {"maintenance.auto", "false"}, {"gc.auto", "0"},
	}
	if s.remote.Token != "" {
		credentials := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + s.remote.Token))
		settings = append(settings, [2]string{"http.extraHeader", "Authorization: Basic " + credentials})
	}
	env := []string{fmt.Sprint("GIT_CONFIG_COUNT=", len(settings))}
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return env
}
