package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/claudevet/claudevet/check/internal/config"
)

// personalFileName names the file in the config directory that holds dismissals in the user's own files.
const personalFileName = "claudevet.yml"

// looksOutside reports whether the check may read files beyond the repository.
func (o *Options) looksOutside() bool { return o.User || o.MemoryDir != "" || o.Runtime == "codex" }

// readPersonal reads the user's own dismissals. They have a Path, even before their file exists, unless the check cannot use any.
func (s *session) readPersonal() error {
	s.Personal = &config.Config{}
	_, configDir, homeErr := userFolder("CLAUDE_CONFIG_DIR", ".claude")
	if usable := s.Options.looksOutside() && homeErr == nil; !usable {
		return nil
	}
	path := filepath.ToSlash(filepath.Join(configDir, personalFileName))
	raw, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read your own dismissals: %w", err)
	}
	s.Personal, err = parsePersonal(path, raw)
	return err
}

// parsePersonal reads the user's own dismissals, which have the format of a configuration without a policy.
func parsePersonal(path string, raw []byte) (*config.Config, error) {
	personal, err := config.Parse(path, "", raw, ruleIDs())
	if err == nil && !personal.Equal(&config.Policy{}) {
		return nil, fmt.Errorf("%s takes only `ignore`; put other settings in a repository's %s", path, config.FileName)
	}
	return personal, err
}
