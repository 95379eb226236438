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
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/atomicfile"
)

// draft is one state of the repository's configuration and of the user's own dismissals. Neither need exist yet.
type draft struct {
	session *session
	// findings decide how narrow a new entry must be.
	findings         []finding.Finding
	shared, personal config.Config
	// dismissals is all that is dismissed in this state, once parsed.
	dismissals *dismissal.Set
}

// readDraft reads both files anew, since another run may have edited them during the check.
func readDraft(ctx context.Context, s *session, findings []finding.Finding) (d *draft, err error) {
	d = &draft{session: s, findings: findings, shared: *s.Head.Config, personal: *s.Personal}
	d.shared.Path = cmp.Or(d.shared.Path, config.FileName)
	if err := s.refuseLink(ctx, d.shared.Path); err != nil {
		return nil, err
	}
	if d.shared.Raw, err = readIfThere(s.Head.Tree.Abs(d.shared.Path), "the configuration"); err != nil {
		return nil, err
	}
	if d.personal.Raw, err = readIfThere(d.personal.Path, "your own dismissals"); err != nil {
		return nil, err
	}
	return d, d.parse()
}

// refuseLink refuses a configuration that is a link by which the repository could have another file written.
func (s *session) refuseLink(ctx context.Context, path string) error {
	files := s.Head.Tree
	target, kind := files.WithIgnored().Resolve(path)
	if kind == tree.Outside && s.Options.Config == "" {
		return fmt.Errorf("%s leads outside the repository", path)
	}
	link, err := tree.CommittedLink(ctx, files.Abs(path))
	if link != "" && !files.Tracked(target) {
		return fmt.Errorf("%s is a committed symlink to a file that git does not track, so it is not written through", files.Rel(link))
	}
	return err
}

func readIfThere(name, what string) ([]byte, error) {
	raw, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", what, err)
	}
	return raw, nil
}

// parse brings the dismissals in line with the text of the files.
func (d *draft) parse() error {
	for _, file := range []*config.Config{&d.shared, &d.personal} {
		parsed, err := config.Parse(file.Path, file.Dir, file.Raw, ruleIDs())
		if err != nil {
			return err
		}
		file.Ignore = parsed.Ignore
	}
	s := d.session
	if d.dismissals = dismissal.Read(&d.shared, &d.personal, s.Selected(s.Head), ruleIDs()); s.Base != nil {
		d.dismissals.Against(s.Base.Dismissals)
	}
	return nil
}

func (d *draft) dismiss(target *finding.Finding, reason string) (err error) {
	file := &d.shared
	if tree.IsAbs(target.File) {
		file = &d.personal
	}
	switch entry := d.dismissals.Find(target); {
	case entry != nil:
		return fmt.Errorf("%s is already dismissed at %s:%d", target.Fingerprint, entry.In, entry.Line)
	case slices.Contains(d.shared.Forbidden, target.Rule):
		return fmt.Errorf("the policy locks %s, so only the policy can dismiss %s", target.Rule, target.Fingerprint)
	case file.Path == "":
		return errors.New("cannot find your config directory, where this dismissal belongs; set CLAUDE_CONFIG_DIR")
	}
	file.Raw, err = config.AddIgnore(file.Raw, entryFor(*target, d.findings, reason))
	return err
}

func (d *draft) restore(target *finding.Finding) error {
	switch entry := d.dismissals.Find(target); {
	case entry == nil:
		return fmt.Errorf("%s is not dismissed", target.Fingerprint)
	case entry.IsComment():
		return fmt.Errorf("%s is dismissed by the comment at %s:%d; remove that", target.Fingerprint, entry.In, entry.Line)
	case entry.In != d.shared.Path && !entry.Personal:
		return fmt.Errorf("%s is dismissed by the entry at %s:%d; remove that", target.Fingerprint, entry.In, entry.Line)
	}
	if err := d.removeEntries(&d.shared, target); err != nil || !tree.IsAbs(target.File) {
		return err
	}
	return d.removeEntries(&d.personal, target)
}

func (d *draft) removeEntries(file *config.Config, target *finding.Finding) (err error) {
	var covering []int
	for i, entry := range file.Ignore {
		if d.dismissals.Covers(&dismissal.Entry{Ignore: entry}, target) {
			covering = append(covering, i)
		}
	}
	if len(covering) > 0 {
		file.Raw, err = config.RemoveIgnores(file.Raw, covering)
	}
	return err
}

// save replaces the files whose text has changed, and names them.
func (d *draft) save(before *draft) (paths []string, err error) {
	if !bytes.Equal(before.personal.Raw, d.personal.Raw) {
		if err := os.MkdirAll(filepath.Dir(d.personal.Path), 0o700); err != nil {
			return nil, err
		}
		paths, err = []string{d.personal.Path}, atomicfile.Write(d.personal.Path, d.personal.Raw, 0o600)
	}
	if err != nil || bytes.Equal(before.shared.Raw, d.shared.Raw) {
		return paths, err
	}
	return slices.Insert(paths, 0, d.shared.Path), atomicfile.Write(d.session.Head.Tree.Abs(d.shared.Path), d.shared.Raw, 0o644)
}

// personalFileName names the file in the config directory that holds dismissals in the user's own files.
const personalFileName = "claudevet.yml"

// looksOutside reports whether the check may read files beyond the repository.
func (o *Options) looksOutside() bool { return o.User || o.namesMemory() }

// readPersonal reads the user's own dismissals. They have a Path, even before their file exists, unless the check cannot use any.
func (s *session) readPersonal() error {
	s.Personal = &config.Config{}
	_, configDir, homeErr := userFolder("CLAUDE_CONFIG_DIR", ".claude")
	if usable := s.Options.looksOutside() && homeErr == nil; !usable {
		return nil
	}
	path := filepath.ToSlash(filepath.Join(configDir, personalFileName))
	raw, err := readIfThere(path, "your own dismissals")
	if err != nil {
		return err
	}
	if s.Personal, err = config.Parse(path, "", raw, ruleIDs()); err == nil && !s.Personal.Equal(&config.Policy{}) {
		return fmt.Errorf("%s takes only `ignore`; put other settings in a repository's %s", path, config.FileName)
	}
	return err
}
