package check

// At returns a session on a past commit that shares this one's policy, dismissals and parsed files.
func (s *session) At(head, commit string) (*session, error) {
	if s.Options.Checkout != nil {
		// Otherwise a blobless clone would ask for each instruction file by itself.
		if err := s.Repo.FetchCommits(head, "", commit); err != nil {
			return nil, err
		}
	}
	t, err := s.Repo.At(commit)
	return &session{Options: s.Options, Repo: s.Repo, Policy: s.Policy, Personal: s.Personal, Discovery: s.Discovery, named: s.named, Head: &side{Tree: t, Config: s.Head.Config}}, err
}
