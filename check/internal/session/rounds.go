package session

import "context"

// Judge discovers each side's files, runs the rules on them, and marks the findings that are new.
// In a CI job's partial clone that is repeated, once the files that it missed have been fetched.
func (s *Session) Judge(ctx context.Context) error {
	notes := len(s.Notes)
	return s.Repo.InRounds(func() error {
		s.Notes = s.Notes[:notes]
		for _, side := range []*Side{s.Head, s.Base} {
			if side != nil {
				*side = Side{Tree: side.Tree, Config: side.Config}
			}
		}
		return s.judgeOnce(ctx)
	})
}
