package tree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/internal/lazy"
)

// move is an entry of HEAD's reflog, which tells a commit made in this work tree from one that HEAD merely came to.
type move struct {
	// record is the whole entry, by which it is found again.
	record  string
	commit  string
	parents []string
	// authorship is the author's date and the subject, which a rebase keeps.
	authorship string
	// reason is what git noted, such as "commit (amend): Fix it" or "pull: Fast-forward".
	reason string
}

var (
	makesCommit   = lazy.Regexp(`^(commit|revert)\b|^[^:]*: Merge made by`)
	replaysCommit = lazy.Regexp(`^cherry-pick|^[^:]*\((pick|reword|edit|squash|fixup|continue)\)`)
)

// lastMoves returns up to so many entries, newest first.
func (r *Repo) lastMoves(most int) ([]move, error) {
	if len(r.head) == 0 {
		return nil, nil
	}
	out, err := r.git("log", "--walk-reflogs", "--no-show-signature", "--date=unix", fmt.Sprint("--max-count=", most),
		"--format=%H %P%x00%at %s%x00%gs%x00%gd", "HEAD", "--")
	var moves []move
	for record := range strings.SplitSeq(out, "\n") {
		if fields := strings.Split(record, "\x00"); len(fields) == 4 {
			commits := strings.Fields(fields[0])
			moves = append(moves, move{record, commits[0], commits[1:], fields[1], fields[2]})
		}
	}
	return moves, err
}

// Arrivals returns the commits on which the work done since a snapshot rests: the newest in HEAD's history that were not made here
// since. That is just the snapshot's Head until a checkout, pull, merge or reset brings others. The zero snapshot is the work tree's birth.
func (r *Repo) Arrivals(since Snapshot) ([]string, error) {
	// No session moves HEAD this often.
	const most = 2000
	moves, err := r.lastMoves(most)
	if err != nil || len(r.head) == 0 {
		return nil, err
	}
	if i := slices.IndexFunc(moves, func(m move) bool { return m.record == since.LastMove }); i >= 0 {
		moves = moves[:i]
	}
	own := ownCommits(moves)
	var arrivals []string
	seen := map[string]bool{}
	for next := []string{r.head[0]}; len(next) > 0; next = next[1:] {
		switch commit := next[0]; {
		case seen[commit]:
		case own[commit] == nil || commit == since.Head:
			arrivals = append(arrivals, commit)
		default:
			next = append(next, own[commit].parents...)
		}
		seen[next[0]] = true
	}
	return arrivals, nil
}

// ownCommits returns the commits that some moves made, with their copies from a rebase.
func ownCommits(moves []move) map[string]*move {
	own, written := map[string]*move{}, map[string]bool{}
	for _, m := range slices.Backward(moves) {
		if makesCommit().MatchString(m.reason) || replaysCommit().MatchString(m.reason) && written[m.authorship] {
			own[m.commit], written[m.authorship] = &m, true
		}
	}
	return own
}

// IsMerging reports whether the work tree holds a merge that is not committed yet.
func (r *Repo) IsMerging() (bool, error) {
	merging, err := r.commitsIn("MERGE_HEAD")
	return len(merging) > 0, err
}
