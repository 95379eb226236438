package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/internal/tree"
)

// Checkout describes a CI job's clone, which may lack the base, and the event that it was made for.
// With neither PullHead, Before nor Branch there is no base.
type Checkout struct {
	// URL is where the repository is fetched from, over HTTP, and Token opens it.
	URL, Token string
	// Commit is the event's commit: a pull request's test merge, or the pushed tip.
	Commit string
	// PullHead is the head of a pull request, which may be checked out instead of Commit.
	PullHead string
	// Branch is what a pull request or a new or rewritten branch is to be merged into. The base is their merge base.
	Branch string
	// Before is an earlier commit to compare with. For a pull request it stands in for a Branch that has merged it.
	Before string
	// Rewritten says that Before is no ancestor of Commit, so the base is their merge base.
	Rewritten bool
}

// Run is the package's Run for this clone. For a pull request it also returns the instruction files as its head has them,
// without those that it lacks: the result describes the test merge, whose lines differ if the base has edited the same file.
func (c *Checkout) Run(ctx context.Context, options Options) (result *Result, atPullHead map[string][]byte, err error) {
	options.Checkout, options.expectsHistory = c, true
	s, err := openSession(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	defer s.Close()
	if result, err = run(ctx, s, options.Analysis); err == nil && c.PullHead != "" {
		atPullHead, err = c.readAtPullHead(s.Repo, slices.Sorted(maps.Keys(result.Sources())))
	}
	// A file that could not be fetched leaves claims unchecked, which must not pass for a clean result.
	if err = cmp.Or(s.Repo.FetchError(), err); err != nil {
		return nil, nil, err
	}
	result.Head, _ = s.Repo.Commit("HEAD") // a plain folder has none
	return result, atPullHead, nil
}

// CommittedFile is a file as git holds it, which a checkout may have converted.
type CommittedFile struct {
	Content    []byte
	Executable bool
}

// Committed returns those of some files that the event's commit has.
func (c *Checkout) Committed(ctx context.Context, root string, paths []string) (map[string]CommittedFile, error) {
	repo, err := tree.Open(ctx, root, tree.Options{AnyOwner: true})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	if head, err := repo.Commit("HEAD"); err != nil || head != c.Commit {
		return nil, fmt.Errorf("HEAD is not the event's commit %.10s; check that out, and commit nothing before this step", c.Commit)
	}
	t, err := repo.At(c.Commit)
	if err != nil {
		return nil, err
	}
	files := map[string]CommittedFile{}
	for _, path := range paths {
		if t.Stat(path) != tree.File {
			continue
		}
		content, err := t.Read(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		files[path] = CommittedFile{content, !t.LacksExecuteBit(path)}
	}
	return files, nil
}

// readAtPullHead returns those of the files that the pull request's head has.
func (c *Checkout) readAtPullHead(repo *tree.Repo, paths []string) (map[string][]byte, error) {
	t, err := repo.At(c.PullHead)
	if err != nil {
		return nil, err
	}
	contents := map[string][]byte{}
	for _, path := range paths {
		if t.Stat(path) != tree.File {
			continue
		}
		switch raw, err := t.Read(path); {
		case err == nil:
			contents[path] = raw
		case !errors.Is(err, tree.ErrTooLarge) && !errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("cannot read %s at the pull request's head: %w", path, err)
		}
	}
	return contents, nil
}

// prepare fetches what the clone lacks and returns the commit to compare with, or "" for none.
func (c *Checkout) prepare(repo *tree.Repo) (string, error) {
	compares := c.PullHead != "" || c.Before != "" || c.Branch != ""
	head, err := repo.Commit("HEAD")
	if err != nil {
		if compares {
			return "", fmt.Errorf("cannot find the base without a git checkout: %w", err)
		}
		return "", nil
	}
	if err := repo.FetchFrom(tree.Remote{URL: c.URL, Token: c.Token}); err != nil {
		return "", err
	}
	var base string
	switch {
	case c.PullHead != "":
		base, err = c.pullBase(repo, head)
	case compares && head != c.Commit:
		err = fmt.Errorf("HEAD is %.10s, not the event's commit %.10s; check that out, and commit nothing before this step", head, c.Commit)
	case c.Branch != "":
		base, err = forkPoint(repo, head, "refs/heads/"+c.Branch)
	case c.Rewritten:
		base, err = forkPoint(repo, head, c.Before)
	default:
		base = c.Before
	}
	if err != nil {
		return "", fmt.Errorf("cannot find the base: %w", err)
	}
	if err := repo.FetchCommits(head, base, c.PullHead); err != nil {
		return "", fmt.Errorf("cannot fetch what the checkout lacks of the base and the head: %w", err)
	}
	return base, nil
}

func (c *Checkout) pullBase(repo *tree.Repo, head string) (string, error) {
	if head == c.PullHead {
		base, err := forkPoint(repo, head, "refs/heads/"+c.Branch)
		// By the time of a rerun the branch may have merged the head, or be gone.
		if (err != nil || base == head) && c.Before != "" {
			return forkPoint(repo, head, c.Before)
		}
		return base, err
	}
	parents, err := repo.Parents(head)
	if err != nil {
		return "", err
	}
	// The event's own base commit is a snapshot; the test merge may be built on a newer one.
	if len(parents) > 0 && head == c.Commit || len(parents) == 2 && parents[1] == c.PullHead {
		return parents[0], nil
	}
	return "", fmt.Errorf("HEAD is %.10s, which is neither the pull request's merge commit %.10s nor its head %.10s; "+
		"check out one of them, and commit nothing before this step", head, c.Commit, c.PullHead)
}

func forkPoint(repo *tree.Repo, head, other string) (string, error) {
	base, err := repo.FetchMergeBase(head, other)
	if err == nil && base == "" {
		err = fmt.Errorf("%.10s shares no history with %s", head, other)
	}
	return base, err
}
