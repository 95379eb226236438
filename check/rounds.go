package check

import (
	"context"
	"sync"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/risk"
)

// Judge discovers each side's files, runs the rules on them, and marks the findings that are new.
// In a CI job's partial clone that is repeated, once the files that it missed have been fetched.
func (s *session) Judge(ctx context.Context) error {
	notes, sources := len(s.Notes), claim.Sources{}
	var ranking func() risk.Ranking
	err := s.Repo.InRounds(func() error {
		s.Notes = s.Notes[:notes]
		for _, of := range []*side{s.Head, s.Base} {
			if of != nil {
				*of = side{Tree: of.Tree, Config: of.Config}
			}
		}
		if err := s.discover(); err != nil {
			return err
		}
		var early sync.WaitGroup
		defer early.Wait()
		// Only the last pass needs its ranking, which is costly.
		if ranking = sync.OnceValue(s.rankLines); !s.Repo.MayRepeatPass() {
			early.Go(func() { ranking() })
		}
		return s.judgeOnce(ctx, s.world(sources))
	})
	if err == nil {
		s.AtRisk = s.linesAtRisk(ranking())
	}
	return err
}
