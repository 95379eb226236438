package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/claudevet/claudevet/check/internal/load"
)

// DefaultTrendPoints is how many commits a trend scores unless asked otherwise.
const DefaultTrendPoints = 10

// TrendPoint is the score of one commit.
type TrendPoint struct {
	Commit string    `json:"commit"`
	Date   time.Time `json:"date"`
	// Score is nil when the commit has no instruction files, or when Error says why it could not be checked.
	Score *int   `json:"score"`
	Error string `json:"error,omitempty"`
	// Penalty is the points lost before the score's floor.
	Penalty int `json:"penalty"`
	// Files counts the instruction files, and LaunchTokens estimates what they load at launch.
	Files        int `json:"files"`
	LaunchTokens int `json:"launch_tokens"`
	// Shallow is set when the clone lacks older history, so that the score may be too high.
	Shallow bool `json:"shallow,omitempty"`
}

// Trend scores at most so many commits, oldest first. They are spread evenly over the first parents of the head, from the
// one that brought instruction files. Today's configuration judges them all, so the line moves only when the repository does.
//
// Of the options it uses Dir, Head, Config, Policy, Files, StaleDays, Now and the Checkout's access.
func Trend(ctx context.Context, options Options, points int) ([]TrendPoint, error) {
	if points < 1 {
		return nil, fmt.Errorf("a trend needs at least 1 point, not %d", points)
	}
	chosen := Options{Dir: options.Dir, Head: options.Head, Config: options.Config, Policy: options.Policy, Files: options.Files, StaleDays: options.StaleDays, Now: options.Now}
	if options.Checkout != nil {
		// A checkout without an event looks for no base.
		chosen.Checkout = &Checkout{URL: options.Checkout.URL, Token: options.Checkout.Token}
	}
	s, err := openSession(ctx, chosen)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	head, err := s.Repo.Commit(cmp.Or(options.Head, "HEAD"))
	if err != nil {
		return nil, err
	}
	commits, err := s.Repo.Mainline(head)
	if err != nil {
		return nil, err
	}
	commits = commits[sort.Search(len(commits)-1, func(i int) bool { return mayHoldInstructions(s, head, commits[i].ID) }):]
	trend := make([]TrendPoint, min(points, len(commits)))
	// A gap in the evidence spoils every point after it, and a partial clone has most of what is newest.
	for i := range slices.Backward(trend) {
		commit, now := commits[len(commits)-1], s.Options.Now
		if i < len(trend)-1 {
			// What was fresh in its day must not count as aged.
			commit = commits[i*(len(commits)-1)/(len(trend)-1)]
			now = commit.Date
		}
		trend[i] = TrendPoint{Commit: commit.ID, Date: commit.Date, Shallow: s.Repo.Shallow}
		if err := scorePast(ctx, s, head, &trend[i], now); err != nil {
			trend[i].Error = err.Error()
		}
	}
	return trend, context.Cause(ctx)
}

func mayHoldInstructions(s *session, head, commit string) bool {
	past, err := s.At(head, commit)
	if err == nil {
		past.Head.Project, err = load.Discover(past.Head.Tree, past.Discovery)
	}
	return err != nil || len(past.Selected(past.Head)) > 0
}

func scorePast(ctx context.Context, s *session, head string, point *TrendPoint, now time.Time) error {
	past, err := s.At(head, point.Commit)
	if err != nil {
		return err
	}
	past.Options.Now = now
	if err := past.Judge(ctx); err != nil {
		return err
	}
	if err := s.Repo.FetchError(); err != nil {
		return err
	}
	if gaps := s.Repo.Gaps(); len(gaps) > 0 {
		return errors.New(gaps[0])
	}
	point.Files, point.LaunchTokens = len(past.Selected(past.Head)), past.Head.Project.LaunchTokens
	point.Score, point.Penalty = scoreOf(past.Head.Counted(), point.Files)
	return nil
}
