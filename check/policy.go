package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/textfile"
)

// readPolicy reads both sides' configurations. A change cannot loosen its own gate, so the base's policy applies.
func (s *session) readPolicy() (err error) {
	if s.Head.Config, err = s.readConfig(s.Head.Tree); err != nil {
		return err
	}
	applied := s.Head.Config
	if s.Base != nil {
		s.Base.Config, err = s.readConfig(s.Base.Tree)
		switch {
		case errors.Is(err, tree.ErrMissingBlob):
			return fmt.Errorf("at the base: %w", err)
		case err != nil:
			s.Base.Config = new(*s.Head.Config)
			s.Notes = append(s.Notes, finding.Note{New: true, Message: fmt.Sprintf("the base's configuration is invalid, so this change's applies (%v)", err)})
		case !s.Base.Config.Equal(&applied.Policy):
			applied = s.Base.Config
			s.Notes = append(s.Notes, finding.Note{
				File: s.editedConfig(), Line: 1, New: true,
				Message: "this change edits the configuration; the new one applies after the merge, and the old one judged this change",
			})
		}
	}
	s.applyOptions(applied)
	if applied != s.Head.Config {
		s.followRenames()
	}
	s.notePassedOver()
	return s.applyOrganisation()
}

func (s *session) editedConfig() string {
	for _, file := range tree.Modified(s.Base.Tree, s.Head.Tree) {
		if s.Options.Config == "" && path.Base(file) == config.FileName {
			return file
		}
	}
	return cmp.Or(s.Head.Config.Path, s.Base.Config.Path)
}

// applyOptions makes the session's policy of a configuration and the options, which win over it.
func (s *session) applyOptions(c *config.Config) {
	o, p := &s.Options, &s.Policy
	*p = c.Policy
	p.MinScore, p.MaxDrop, p.FailOn = cmp.Or(o.MinScore, p.MinScore), cmp.Or(o.MaxDrop, p.MaxDrop), cmp.Or(o.FailOn, p.FailOn)
	p.Ratchet, p.StaleDays = cmp.Or(o.Ratchet, p.Ratchet), cmp.Or(o.StaleDays, p.StaleDays)
	if o.Analysis != nil {
		p.GateAnalysis = cmp.Or(o.Analysis.Gate, p.GateAnalysis)
	}
	p.Sources = map[string]string{}
	for gate, isConfigured := range map[string]bool{
		"min-score": o.MinScore == nil && c.MinScore != nil, "max-drop": o.MaxDrop == nil && c.MaxDrop != nil, "fail-on": o.FailOn == "" && c.FailOn != "",
	} {
		if isConfigured {
			p.Sources[gate] = c.Path
		}
	}
}

// readConfig reads the configuration of the checked folder or else of the root, with those of the folders below it.
func (s *session) readConfig(t *tree.Tree) (*config.Config, error) {
	if name := s.Options.Config; name != "" {
		file := t.Rel(realPath(name))
		if !s.Head.Tree.Tracked(file) {
			// Git does not hold it, so it is the same for both sides.
			return readConfigOnDisk(name, file, s.Repo.Prefix)
		}
		return readConfigIn(t, file, s.Repo.Prefix)
	}
	var c *config.Config
	for _, dir := range []string{s.Repo.Prefix, ""} {
		var err error
		if c, err = readConfigIn(t, tree.Join(dir, config.FileName), dir); err != nil {
			return nil, err
		}
		if c.Path != "" {
			break
		}
		if near := tree.Join(dir, ".claudevet.yaml"); t.Stat(near) != tree.Missing {
			return nil, fmt.Errorf("%s is not read; rename it to %s", near, config.FileName)
		}
	}
	for _, file := range s.configsIn(t) {
		if dir := tree.Parent(file); dir != c.Dir && tree.Within(dir, c.Dir) && !c.Exclude.Match(file) {
			inner, err := readConfigIn(t, file, dir)
			if err != nil {
				return nil, err
			}
			c.Nest(inner)
		}
	}
	return c, nil
}

// configsIn lists the configurations that bear on the checked folder, the outer ones first.
func (s *session) configsIn(t *tree.Tree) (files []string) {
	for file := range t.Files("") {
		if !strings.HasSuffix(file, config.FileName) || path.Base(file) != config.FileName {
			continue
		}
		isOwn := !tree.IsVendored(file) && !tree.IsFixture(file) && !tree.IsTemplate(file)
		if dir := tree.Parent(file); isOwn && tree.Within(dir, s.Repo.Prefix) || tree.Within(s.Repo.Prefix, dir) {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return len(a) - len(b) })
	return files
}

// readConfigIn returns the default configuration, which has no Path, if the file is not there. Its globs count from dir.
func readConfigIn(t *tree.Tree, file, dir string) (*config.Config, error) {
	raw, err := t.WithIgnored().Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return &config.Config{}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", file, err)
	}
	return config.Parse(file, dir, raw, ruleIDs())
}

func readConfigOnDisk(name, file, dir string) (*config.Config, error) {
	raw, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return config.Parse(file, dir, raw, ruleIDs())
}

func (s *session) notePassedOver() {
	if s.Options.Config == "" {
		return
	}
	for _, file := range s.configsIn(s.Head.Tree) {
		if file != s.Head.Config.Path {
			message := fmt.Sprintf("`%s` is read instead of `%s`, whose settings and dismissals do not apply; `--policy` reads both", s.Head.Config.Path, file)
			s.Notes = append(s.Notes, finding.Note{Message: message})
		}
	}
}

// applyOrganisation lays the session's policy and dismissals over the organisation's.
func (s *session) applyOrganisation() error {
	if s.Options.Policy == "" {
		return nil
	}
	org, err := s.readOrganisation()
	if err != nil {
		return fmt.Errorf("the policy: %w", err)
	}
	if s.Head.Config.Underlay(org); s.Base != nil {
		s.Base.Config.Underlay(org)
	}
	var refused []string
	s.Policy, refused = s.Policy.Over(org, usualSeverity)
	s.Notes = append(s.Notes, finding.Note{Message: fmt.Sprintf("the policy `%s` sets %s", org.Path, quoted(org.Keys))})
	if len(refused) > 0 {
		s.Notes = append(s.Notes, finding.Note{Message: fmt.Sprintf("the policy `%s` cannot be loosened, so these settings have no effect: %s", org.Path, quoted(refused))})
	}
	return nil
}

func (s *session) readOrganisation() (*config.Config, error) {
	file := s.Head.Tree.Rel(realPath(s.Options.Policy))
	org, err := readConfigOnDisk(s.Options.Policy, file, "")
	switch {
	case err != nil:
		return nil, err
	case len(org.Keys) == 0:
		// An empty file is what a failed download leaves.
		return nil, fmt.Errorf("%s sets nothing", s.Options.Policy)
	case tree.IsAbs(file):
		// Its folder is of no use to whoever reads a report.
		org.Path = path.Base(file)
		return org, nil
	case s.Base == nil || !s.Base.Tree.Tracked(file) || !s.isCommitted(org):
		return org, nil
	}
	// The repository holds the policy, and a change cannot loosen its own gate. It may still mend an invalid one.
	old, err := readConfigIn(s.Base.Tree, file, "")
	if errors.Is(err, tree.ErrMissingBlob) {
		return nil, err
	}
	return cmp.Or(old, org), nil
}

// isCommitted is false for a file that the workflow put in the place of the repository's.
func (s *session) isCommitted(c *config.Config) bool {
	commit, err := s.Repo.Commit("HEAD")
	if err != nil {
		return false
	}
	checkedOut, err := s.Repo.At(commit)
	if err != nil {
		return false
	}
	committed, err := checkedOut.Read(c.Path)
	return err == nil && textfile.Source(committed) == textfile.Source(c.Raw)
}

// usualSeverity takes the kinds of Claude's findings, which have none of their own, for high.
func usualSeverity(id string) finding.Severity {
	if rule := rules.Find(id); rule != nil {
		return rule.Severity
	}
	return finding.High
}

func quoted(texts []string) string { return "`" + strings.Join(texts, "`, `") + "`" }

// includeNotes describes the globs under `include` that bring in nothing.
func (s *session) includeNotes() (notes []finding.Note) {
	for _, include := range s.Head.Config.Includes {
		// One that the change adds does not apply yet.
		applies := slices.ContainsFunc(include.Globs, func(glob string) bool { return slices.Contains(s.Policy.Include, glob) })
		if applies && !slices.ContainsFunc(s.Head.Project.Documents, func(doc *load.Document) bool {
			return include.Globs.Match(doc.Path) || slices.ContainsFunc(doc.Aliases, include.Globs.Match)
		}) {
			message := "this `include` brings in no file; to add documents, give a glob that matches them and ends in `.md`, `.mdx` or `.mdc`"
			notes = append(notes, finding.Note{File: include.In, Line: include.Line, Message: message})
		}
	}
	return notes
}

// realPath resolves the links in a file's folders, as the repository's root has them resolved.
func realPath(name string) string {
	abs, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	dir := filepath.Dir(abs)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	} else if dir != abs {
		dir = realPath(dir)
	}
	return filepath.Join(dir, filepath.Base(abs))
}
