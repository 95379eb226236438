package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// readPolicy reads both sides' configurations. A change cannot loosen its own gate, so the base's policy applies.
func (s *session) readPolicy() (err error) {
	if s.Head.Config, err = s.readConfig(s.Head.Tree); err != nil {
		return err
	}
	s.Policy = s.Head.Config.Policy
	if s.Base != nil {
		s.Base.Config, err = s.readConfig(s.Base.Tree)
		switch {
		case errors.Is(err, tree.ErrMissingBlob):
			return fmt.Errorf("at the base: %w", err)
		case err != nil:
			s.Base.Config = s.Head.Config
			s.Notes = append(s.Notes, finding.Note{New: true, Message: fmt.Sprintf("the base's configuration is invalid, so this change's applies (%v)", err)})
		case !s.Base.Config.Equal(&s.Policy):
			s.Policy = s.Base.Config.Policy
			s.Notes = append(s.Notes, finding.Note{
				File: cmp.Or(s.Head.Config.Path, s.Base.Config.Path), Line: 1, New: true,
				Message: "this change edits the configuration; the new one applies after the merge, and the old one judged this change",
			})
		}
	}
	s.Policy.MinScore = cmp.Or(s.Options.MinScore, s.Policy.MinScore)
	s.Policy.MaxDrop = cmp.Or(s.Options.MaxDrop, s.Policy.MaxDrop)
	s.Policy.FailOn = cmp.Or(s.Options.FailOn, s.Policy.FailOn)
	s.Policy.Ratchet = *cmp.Or(s.Options.Ratchet, &s.Policy.Ratchet)
	s.Policy.StaleDays = cmp.Or(s.Options.StaleDays, s.Policy.StaleDays)
	return nil
}

func (s *session) readConfig(t *tree.Tree) (*config.Config, error) {
	candidates := []string{tree.Join(s.Repo.Prefix, config.FileName), config.FileName}
	if name := s.Options.Config; name != "" {
		p := t.Rel(realPath(name))
		if !s.Head.Tree.Tracked(p) {
			return s.readConfigOnDisk(name, p)
		}
		candidates = []string{p}
	}
	for _, p := range candidates {
		raw, err := t.WithIgnored().Read(p)
		if err == nil {
			dir := tree.Parent(p)
			if s.Options.Config != "" {
				dir = s.Repo.Prefix
			}
			return config.Parse(p, dir, raw, ruleIDs())
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read %s: %w", p, err)
		}
		if near := p[:len(p)-len("yml")] + "yaml"; s.Options.Config == "" && t.Stat(near) != tree.Missing {
			return nil, fmt.Errorf("%s is not read; rename it to %s", near, config.FileName)
		}
	}
	return &config.Config{}, nil
}

// readConfigOnDisk reads a file that git does not hold, and that is therefore the same for both sides.
func (s *session) readConfigOnDisk(name, p string) (*config.Config, error) {
	raw, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return config.Parse(p, s.Repo.Prefix, raw, ruleIDs())
}

// realPath resolves the links in a file's folders, as the repository's root has them resolved.
func realPath(name string) string {
	abs, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(abs)); err == nil {
		return filepath.Join(dir, filepath.Base(abs))
	}
	return abs
}
