// Package checkout finds the base in a CI job's clone, and fetches what the clone lacks.
package checkout

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/claudevet/claudevet/check/internal/tree"
)

// Event is check.Checkout, which documents its fields.
type Event struct {
	URL, Token                       string
	Commit, PullHead, Branch, Before string
	Rewritten                        bool
}

// ReadAtPullHead returns those of the files that the pull request's head has.
func (c *Event) ReadAtPullHead(repo *tree.Repo, paths []string) (map[string][]byte, error) {
	t, err := repo.At(c.PullHead)
	if err != nil {
		return nil, err
	}
	contents := map[string][]byte{}
	return contents, repo.InRounds(func() (failure error) {
		for _, path := range paths {
			if t.Stat(path) != tree.File {
				continue
			}
			switch raw, err := t.Read(path); {
			case err == nil:
				contents[path] = raw
			case !errors.Is(err, tree.ErrTooLarge) && !errors.Is(err, fs.ErrNotExist):
				failure = fmt.Errorf("cannot read %s at the pull request's head: %w", path, err)
			}
		}
		return failure
	})
}

// Prepare fetches what the clone lacks and returns the commit to compare with, or "" for none.
func (c *Event) Prepare(repo *tree.Repo) (string, error) {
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

func (c *Event) pullBase(repo *tree.Repo, head string) (string, error) {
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
