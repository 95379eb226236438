package tree

import (
	"fmt"
	"slices"
	"strings"
)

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
