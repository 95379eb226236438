package check

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/claudevet/claudevet/check/internal/session"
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
	options.Checkout = c
	s, err := session.Open(ctx, options.forSession())
	if err != nil {
		return nil, nil, err
	}
	defer s.Close()
	if result, err = run(ctx, s, options.Analysis); err == nil && c.PullHead != "" {
		atPullHead, err = s.Options.Checkout.ReadAtPullHead(s.Repo, slices.Sorted(maps.Keys(result.Sources())))
	}
	// A file that could not be fetched leaves claims unchecked, which must not pass for a clean result.
	if err = cmp.Or(s.Repo.FetchError(), err); err != nil {
		return nil, nil, err
	}
	result.Head, _ = s.Repo.Commit("HEAD") // a plain folder has none
	return result, atPullHead, nil
}
