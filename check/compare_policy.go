package check

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// followRenames has the base's policy go along with a file or folder that the change renamed, together with its entry in the configuration.
func (s *session) followRenames() {
	edited := &s.Head.Config.Policy
	s.Policy.Include = s.withRenamed(s.Policy.Include, edited.Include)
	s.Policy.Exclude = s.withRenamed(s.Policy.Exclude, edited.Exclude)
	var overridden config.Globs
	for _, override := range edited.Overrides {
		overridden = append(overridden, override.Files...)
	}
	s.Policy.Overrides = slices.Clone(s.Policy.Overrides)
	for i, override := range s.Policy.Overrides {
		s.Policy.Overrides[i].Files = s.withRenamed(override.Files, overridden)
	}
}

// withRenamed adds those edited globs that are old ones under a new name. A move into a folder that was there before would loosen the gate for it.
func (s *session) withRenamed(globs, edited config.Globs) config.Globs {
	for _, glob := range globs {
		named := glob
		if strings.ContainsAny(glob, "*?[{") {
			named, _ = doublestar.SplitPattern(glob)
		}
		moved := s.Change.MovedTo(named)
		if renamed := moved + strings.TrimPrefix(glob, named); s.Base.Tree.Stat(moved) == tree.Missing && slices.Contains(edited, renamed) {
			globs = append(slices.Clip(globs), renamed)
		}
	}
	return globs
}
