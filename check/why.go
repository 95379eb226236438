package check

import (
	"context"

	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/session"
)

// Claim is one thing that an instruction file asserts about the repository, and what became of it.
type Claim struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Ref is the reference as written, and Kind its sort, such as "path" or "command".
	Ref  string `json:"ref"`
	Kind string `json:"kind"`
	// Verdict is "true", "false" or "unchecked".
	Verdict string `json:"verdict"`
	// Sought says what was looked for and where, and Reason gives the evidence or the guard that decided.
	Sought string `json:"sought"`
	Reason string `json:"reason"`
}

// ClaimCounts says how many claims got each verdict.
type ClaimCounts struct {
	True      int `json:"true"`
	False     int `json:"false"`
	Unchecked int `json:"unchecked"`
}

// Why lists the claims of an instruction file in the order of its text, or for a line above 0 those on that line.
// The file is a path on disk, absolute or from options.Dir. It is an error if it is no instruction file.
func Why(ctx context.Context, options Options, file string, line int) ([]Claim, error) {
	s, err := session.Open(ctx, options.forSession())
	if err != nil {
		return nil, err
	}
	defer s.Close()
	explained, err := s.Why(ctx, file, line)
	if err != nil {
		return nil, err
	}
	claims := make([]Claim, len(explained))
	for i, c := range explained {
		claims[i] = Claim(c)
	}
	return claims, nil
}

func countClaims(s *session.Session) ClaimCounts {
	counts := s.CountClaims()
	return ClaimCounts{True: counts[claim.True], False: counts[claim.False], Unchecked: counts[claim.Unchecked]}
}
