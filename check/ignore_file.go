package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/atomicfile"
)

// configFile is the configuration that a session's dismissals go to. It need not exist yet.
type configFile struct {
	session *session
	// path names it in messages, and place is where it lies on disk.
	path, place string
}

// texts are the contents of the repository's configuration and of the user's own dismissals.
type texts struct{ shared, personal []byte }

// version is one state of both files, with all that is dismissed under it.
type version struct {
	texts
	sharedConfig, personalConfig *config.Config
	dismissals                   *dismissal.Set
}

// agreesOn reports whether two versions both dismiss a finding, or neither does.
func (v *version) agreesOn(other *version, f *finding.Finding) bool {
	return (v.dismissals.Find(f) == nil) == (other.dismissals.Find(f) == nil)
}

// locateConfig refuses a configuration that is a link by which the repository could have another file written.
func locateConfig(ctx context.Context, s *session) (*configFile, error) {
	files, path := s.Head.Tree, cmp.Or(s.Head.Config.Path, config.FileName)
	target, kind := files.WithIgnored().Resolve(path)
	if kind == tree.Outside && s.Options.Config == "" {
		return nil, fmt.Errorf("%s leads outside the repository", path)
	}
	link, err := tree.CommittedLink(ctx, files.Abs(path))
	if err != nil {
		return nil, err
	}
	if link != "" && !files.Tracked(target) {
		return nil, fmt.Errorf("%s is a committed symlink to a file that git does not track, so it is not written through", files.Rel(link))
	}
	return &configFile{session: s, path: path, place: files.Abs(path)}, nil
}

// update replaces the text of the configuration or of the user's own dismissals. It reads both anew under a lock,
// so that runs at the same time keep each other's entries.
func (f *configFile) update(ctx context.Context, change func(*version) (*version, error)) (before, after *version, err error) {
	// The file itself cannot carry the lock, since each edit replaces it.
	lock := filepath.Join(os.TempDir(), fmt.Sprintf("claudevet-dismiss-%d.lock", os.Getuid()))
	unlock, err := atomicfile.Lock(ctx, lock, "another `dismiss` is still writing")
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	raw, err := os.ReadFile(f.place)
	if isYetToBeMade := f.session.Head.Config.Path == "" && errors.Is(err, fs.ErrNotExist); err != nil && !isYetToBeMade {
		return nil, nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	personal, err := os.ReadFile(f.session.Personal.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("cannot read your own dismissals: %w", err)
	}
	if before, err = f.parse(texts{raw, personal}); err != nil {
		return nil, nil, err
	}
	if after, err = change(before); err != nil {
		return nil, nil, err
	}
	return before, after, f.write(before, after)
}

// write replaces the files whose text has changed.
func (f *configFile) write(before, after *version) error {
	if personal := f.session.Personal.Path; !bytes.Equal(before.personal, after.personal) {
		if err := os.MkdirAll(filepath.Dir(personal), 0o700); err != nil {
			return err
		}
		if err := atomicfile.Write(personal, after.personal, 0o600); err != nil {
			return err
		}
	}
	if bytes.Equal(before.shared, after.shared) {
		return nil
	}
	return atomicfile.Write(f.place, after.shared, 0o644)
}

// changedPaths names the files whose text differs between two versions.
func (f *configFile) changedPaths(before, after *version) string {
	var paths []string
	if !bytes.Equal(before.shared, after.shared) {
		paths = append(paths, f.path)
	}
	if !bytes.Equal(before.personal, after.personal) {
		paths = append(paths, f.session.Personal.Path)
	}
	return strings.Join(paths, " and ")
}

func (f *configFile) parse(raw texts) (*version, error) {
	s, dir := f.session, tree.Parent(f.path)
	if s.Options.Config != "" {
		dir = s.Repo.Prefix
	}
	shared, err := config.Parse(f.path, dir, raw.shared, ruleIDs())
	if err != nil {
		return nil, err
	}
	personal, err := parsePersonal(s.Personal.Path, raw.personal)
	if err != nil {
		return nil, err
	}
	shared.Layered, shared.Forbidden = s.Head.Config.Layered, s.Head.Config.Forbidden
	dismissals := dismissal.Read(shared, personal, s.Selected(s.Head), ruleIDs())
	if s.Base != nil {
		dismissals.Against(s.Base.Dismissals)
	}
	return &version{raw, shared, personal, dismissals}, nil
}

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
