package check

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/claim"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/risk"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/check/internal/tree"
)

// session is an open repository with the trees to check and the policy that applies.
type session struct {
	Options Options
	Repo    *tree.Repo
	// Policy has the options' values in place of the configuration's.
	Policy config.Policy
	// Personal holds the user's own dismissals.
	Personal *config.Config
	// Base and Change are nil without a base.
	Head, Base *side
	Change     *tree.Change
	// Snapshot is the base, if Options.Since names one.
	Snapshot  tree.Snapshot
	Discovery load.Options
	Notes     []finding.Note
	// Fixed are the base's findings that are gone, once judged.
	Fixed []finding.Finding
	// named are the options' Files, as paths of the tree.
	named []string
	// AtRisk are the lines that the change may have made untrue, once judged.
	AtRisk []risk.Line
	// explains has the claims of rules that are off judged too, though never reported.
	explains bool
}

// side is one tree and, once judged, what was found in it.
type side struct {
	Tree       *tree.Tree
	Config     *config.Config
	Project    *load.Project
	Findings   []finding.Finding
	Unchecked  []rules.Identity
	Claims     []*claim.Outcome
	Dismissals *dismissal.Set
	// claimsByRule holds the same claims, under the id of the rule that reports them.
	claimsByRule map[string][]*claim.Outcome
}

// openSession lists the trees and reads the configuration; nothing is discovered or judged yet.
func openSession(ctx context.Context, options Options) (*session, error) {
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	repo, err := tree.Open(ctx, cmp.Or(options.Dir, "."), tree.Options{
		Layout:     load.Layout,
		Outside:    options.looksOutside(),
		AnyOwner:   options.Checkout != nil,
		Overlay:    options.Overlay,
		Executable: options.Executable,
		WorkTree:   options.Head == "",
		Edits:      options.Base != "" || options.Since != "" || options.Checkout != nil,
	})
	if err != nil {
		return nil, err
	}
	s := &session{Options: options, Repo: repo, Head: &side{}}
	for _, step := range []func() error{s.listTrees, s.locateFiles, s.readPolicy, s.readPersonal, s.planDiscovery} {
		if err := step(); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Close releases the repository.
func (s *session) Close() { s.Repo.Close() }

func (s *session) listTrees() error {
	base, err := s.baseCommit()
	if err != nil {
		return err
	}
	head, err := s.headCommit()
	if err != nil {
		return err
	}
	if s.Options.expectsHistory {
		s.Repo.ExpectHistory(cmp.Or(base, head))
	}
	if base == "" {
		s.Head.Tree, err = s.list(head)
		return err
	}
	atBase := tree.Start(func() (*tree.Tree, error) { return s.Repo.At(base) })
	s.Head.Tree, err = s.list(head)
	listed, baseErr := atBase()
	if err = cmp.Or(err, baseErr); err != nil {
		return err
	}
	s.Base = &side{}
	if s.Base.Tree, err = listed.Beside(s.Head.Tree); err != nil {
		return err
	}
	s.Change = tree.Compare(s.Base.Tree, s.Head.Tree)
	return tree.RequireChanged(s.Base.Tree, s.Head.Tree)
}

// headCommit returns "" for the work tree.
func (s *session) headCommit() (string, error) {
	if s.Options.Head == "" {
		return "", nil
	}
	return s.Repo.Commit(s.Options.Head)
}

func (s *session) list(commit string) (*tree.Tree, error) {
	if commit == "" {
		return s.Repo.WorkTree()
	}
	return s.Repo.At(commit)
}

func (s *session) baseCommit() (string, error) {
	if s.Options.Checkout != nil {
		return s.Options.Checkout.prepare(s.Repo)
	}
	if s.Options.Since != "" {
		var err error
		s.Snapshot, err = s.Repo.OpenSnapshot(s.Options.Since)
		return s.Snapshot.Commit, err
	}
	if s.Options.Base == "" {
		return "", nil
	}
	base, err := s.Repo.Commit(s.Options.Base)
	if err != nil && s.Options.Base == "HEAD" && s.Repo.Unborn() {
		// A pre-commit hook must let the first commit through.
		s.Notes = append(s.Notes, finding.Note{Message: "this branch has no commit yet, so there is no base to compare with"})
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("the base: %w", err)
	}
	return s.Repo.MergeBase(base, s.Options.Head)
}

func (s *session) planDiscovery() (err error) {
	s.Discovery = load.Options{Include: s.Policy.Include, Exclude: s.Policy.Exclude, Cache: cmp.Or(s.Options.cache, new(load.Cache))}
	if s.Options.User {
		if s.Discovery.HomeDir, s.Discovery.ConfigDir, err = userFolder("CLAUDE_CONFIG_DIR", ".claude"); err != nil {
			return err
		}
	}
	if s.Options.MemoryDir != "" {
		dir, err := filepath.Abs(s.Options.MemoryDir)
		if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
			return fmt.Errorf("the memory folder %s does not exist", s.Options.MemoryDir)
		}
		s.Discovery.MemoryDirs = []string{dir}
	}
	switch s.Options.Runtime {
	case "", "claude":
	case "codex":
		_, codexHome, err := userFolder("CODEX_HOME", ".codex")
		s.Discovery.CodexMemory = filepath.Join(codexHome, "memories")
		return err
	default:
		return fmt.Errorf("%q is not a runtime; use claude or codex", s.Options.Runtime)
	}
	return nil
}

// userFolder returns the home and a tool's folder: the one that a variable names, or else the default in the home.
func userFolder(variable, name string) (home, dir string, err error) {
	home, err = os.UserHomeDir()
	if dir = os.Getenv(variable); dir == "" {
		if err != nil {
			return "", "", fmt.Errorf("cannot find ~/%s: %w; set %s", name, err, variable)
		}
		dir = filepath.Join(home, name)
	}
	dir, err = filepath.Abs(dir)
	return home, dir, err
}

// Document returns the instruction file at a real path, or nil.
func (of *side) Document(path string) *load.Document {
	return load.Find(of.Project.Documents, path)
}

// locateFiles turns the options' Files into paths of the tree.
func (s *session) locateFiles() error {
	for _, name := range s.Options.Files {
		file := s.Head.Tree.Rel(realPath(name))
		if tree.IsAbs(file) && !s.Options.looksOutside() {
			return fmt.Errorf("%s lies outside %s; check one repository at a time", name, s.Repo.Root)
		}
		s.named = append(s.named, file)
	}
	return nil
}

// Selects reports whether a file belongs to the folder, or is among the files, that are checked.
func (s *session) Selects(doc *load.Document) bool {
	if s.named != nil {
		return slices.ContainsFunc(s.named, func(named string) bool { return isAt(doc, named) })
	}
	inside := func(p string) bool { return tree.IsAbs(p) || tree.Within(p, s.Repo.Prefix) }
	return inside(doc.Path) || slices.ContainsFunc(doc.Aliases, inside) || doc.Type == load.Imported && inside(doc.Home)
}

// isAt reports whether a file, or a link to it, is at a path or below it.
func isAt(doc *load.Document, place string) bool {
	inside := func(p string) bool { return tree.Within(p, place) }
	return inside(doc.Path) || slices.ContainsFunc(doc.Aliases, inside)
}

// Selected returns the files of a side that are checked.
func (s *session) Selected(of *side) []*load.Document {
	return slices.DeleteFunc(slices.Clone(of.Project.Documents), func(doc *load.Document) bool { return !s.Selects(doc) })
}

// namedInVain lists the files that were asked for but that no agent reads. It is no error, since lint-staged passes whatever changed.
func (s *session) namedInVain() (skipped []finding.Skipped) {
	for _, named := range s.named {
		isChecked := slices.ContainsFunc(s.Head.Project.Documents, func(doc *load.Document) bool { return isAt(doc, named) })
		if !isChecked && !slices.ContainsFunc(s.Head.Project.LeftOut, func(left load.LeftOut) bool { return tree.Within(left.Path, named) }) {
			skipped = append(skipped, finding.Skipped{File: named, Reason: "neither an instruction file nor a linked document; `include` can add it"})
		}
	}
	return skipped
}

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
