package check

import "github.com/claudevet/claudevet/check/internal/claim"

// world returns what the head's claims are judged against.
func (s *session) world(sources claim.Sources) *claim.World {
	if s.Base == nil {
		world := sources.NewWorld(s.Head.Project, nil, nil)
		world.OnlyMemory = s.Options.survey != nil
		return world
	}
	return sources.NewWorld(s.Head.Project, s.Base.Project, s.Change)
}

// countClaims counts the verdicts on the claims of the files that are reported.
func countClaims(s *session) ClaimCounts {
	counts := map[claim.Verdict]int{}
	for _, o := range s.Head.Claims {
		if o.IsListed() && s.Selects(o.Page.Doc) {
			counts[o.Verdict]++
		}
	}
	return ClaimCounts{True: counts[claim.True], False: counts[claim.False], Unchecked: counts[claim.Unchecked]}
}
