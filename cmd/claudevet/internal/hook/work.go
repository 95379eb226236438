package hook

import (
	"context"
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
)

// checkWork returns what is new since the session's start, or else since HEAD. It returns a result and an error if it had to fall back,
// and neither if the work cannot be told from a merge.
func (s *session) checkWork(ctx context.Context) (*check.Result, error) {
	var sinceErr error
	if s.hasSnapshot() || s.isOwnWorktree {
		result, err := s.checkSinceStart(ctx)
		if err == nil {
			return result, nil
		}
		sinceErr = fmt.Errorf("compared with HEAD instead of the session's start: %w", err)
	}
	result, err := check.RunForWriter(ctx, check.Options{Dir: s.root, Base: "HEAD"})
	if err != nil {
		return nil, fmt.Errorf("nothing was checked: %w", err)
	}
	result.Rerun.Base = "" // a suggested command then names the commit, which a further commit does not move
	return result, sinceErr
}

func (s *session) checkSinceStart(ctx context.Context) (*check.Result, error) {
	snapshot := ""
	if s.hasSnapshot() {
		snapshot = s.snapshot()
	}
	points, err := check.StartingPoints(ctx, s.root, snapshot)
	if err != nil || len(points) == 0 {
		return nil, err
	}
	result, err := check.RunForWriter(ctx, points[0])
	if err != nil {
		return nil, err
	}
	if result.Rerun.Base == "" {
		result.Base = nil // the session began before the first commit, so no command can name its start
	}
	for _, point := range points[1:] {
		if hasNews := new(told).tell(result) != ""; !hasNews {
			break
		}
		other, err := check.RunForWriter(ctx, point)
		if err != nil {
			return nil, err
		}
		dropWhatWasThere(result, other)
	}
	return result, nil
}

// dropWhatWasThere takes out of a result what a comparison with another starting point shows to be older than the session's work.
func dropWhatWasThere(r, other *check.Result) {
	statuses := map[string]finding.Status{}
	for _, f := range other.Findings {
		statuses[f.Fingerprint] = f.Status
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f finding.Finding) bool {
		// A name that is merely not found is listed only where it is new.
		return statuses[f.Fingerprint] == finding.Existing || isUnresolved(f) && statuses[f.Fingerprint] != finding.New
	})
	r.AtRisk = slices.DeleteFunc(r.AtRisk, func(line finding.LineAtRisk) bool {
		return !slices.ContainsFunc(other.AtRisk, func(o finding.LineAtRisk) bool { return o.Strong && o.File == line.File && o.Line == line.Line })
	})
}
