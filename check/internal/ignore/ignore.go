// Package ignore adds and removes the entries under `ignore` in a work tree's configuration.
package ignore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/catalog"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/review"
	"github.com/claudevet/claudevet/check/internal/session"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/atomicfile"
)

// Edit says what Dismiss or Restore did.
type Edit struct {
	// Path names the configuration file.
	Path string
	// Findings are those that were set aside or brought back. An entry may cover more than the one asked for.
	Findings []finding.Finding
}

// Dismiss adds an entry under `ignore` to the work tree's configuration, for the finding whose fingerprint starts as given.
func Dismiss(ctx context.Context, options session.Options, fingerprint, reason string) (*Edit, error) {
	return editIgnores(ctx, options, fingerprint, func(s *session.Session, raw []byte, target finding.Finding, all []finding.Finding) ([]byte, error) {
		if entry := s.Head.Dismissals.Find(&target); entry != nil {
			return nil, fmt.Errorf("%s is already dismissed at %s:%d", target.Fingerprint, entry.In, entry.Line)
		}
		return config.AddIgnore(raw, entryFor(target, all, reason))
	})
}

// Restore removes the entries under `ignore` that cover the finding whose fingerprint starts as given.
func Restore(ctx context.Context, options session.Options, fingerprint string) (*Edit, error) {
	return editIgnores(ctx, options, fingerprint, func(s *session.Session, raw []byte, target finding.Finding, _ []finding.Finding) ([]byte, error) {
		var covering []int
		for i, entry := range s.Head.Config.Ignore {
			if entry.Covers(&target) {
				covering = append(covering, i)
			}
		}
		if len(covering) > 0 {
			return config.RemoveIgnores(raw, covering)
		}
		if comment := s.Head.Dismissals.Find(&target); comment != nil {
			return nil, fmt.Errorf("%s is dismissed by the comment at %s:%d; remove that", target.Fingerprint, comment.In, comment.Line)
		}
		return nil, fmt.Errorf("%s is not dismissed", target.Fingerprint)
	})
}

type configRewrite func(s *session.Session, raw []byte, target finding.Finding, all []finding.Finding) ([]byte, error)

func editIgnores(ctx context.Context, options session.Options, fingerprint string, rewrite configRewrite) (*Edit, error) {
	s, err := session.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	path := cmp.Or(s.Head.Config.Path, config.FileName)
	if _, kind := s.Head.Tree.WithIgnored().Resolve(path); kind == tree.Outside && options.Config == "" {
		return nil, fmt.Errorf("%s leads outside the repository", path)
	}
	place := s.Head.Tree.Abs(path)
	raw, err := os.ReadFile(place)
	if err != nil && (s.Head.Config.Path != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	if err := s.Judge(ctx); err != nil {
		return nil, err
	}
	_, reviewed, err := review.Run(ctx, s, &review.Options{SavedOnly: true})
	if err != nil {
		return nil, err
	}
	all := slices.Concat(s.Head.Findings, reviewed)
	slices.SortStableFunc(all, session.ByPlace)
	target, err := byFingerprint(all, fingerprint)
	if err != nil {
		return nil, err
	}
	edited, err := rewrite(s, raw, target, all)
	if err != nil {
		return nil, err
	}
	affected, err := affectedBy(s, path, edited, all)
	if err != nil {
		return nil, fmt.Errorf("the configuration is unchanged, since the edit would break it: %w", err)
	}
	if !slices.ContainsFunc(affected, func(f finding.Finding) bool { return f.Fingerprint == target.Fingerprint }) {
		return nil, fmt.Errorf("the configuration is unchanged, since no edit of it decides on %s; look for a `%s` comment in %s", target.Fingerprint, dismissal.Directive, target.File)
	}
	if now, _ := os.ReadFile(place); !bytes.Equal(now, raw) {
		return nil, fmt.Errorf("%s changed since it was read; try again", path)
	}
	return &Edit{Path: path, Findings: affected}, atomicfile.Write(place, edited, 0o644)
}

// affectedBy returns the findings that a new configuration dismisses and the present one does not, or the other way round.
func affectedBy(s *session.Session, path string, raw []byte, all []finding.Finding) ([]finding.Finding, error) {
	dir := tree.Parent(path)
	if s.Options.Config != "" {
		dir = s.Repo.Prefix
	}
	edited, err := config.Parse(path, dir, raw, catalog.IDs())
	if err != nil {
		return nil, err
	}
	after := dismissal.Read(edited, s.Selected(s.Head))
	return slices.DeleteFunc(slices.Clone(all), func(f finding.Finding) bool {
		return (s.Head.Dismissals.Find(&f) == nil) == (after.Find(&f) == nil)
	}), nil
}

func byFingerprint(findings []finding.Finding, start string) (finding.Finding, error) {
	const fewest = 4
	if start = strings.ToLower(strings.TrimSpace(start)); len(start) < fewest || strings.Trim(start, "0123456789abcdef") != "" {
		return finding.Finding{}, fmt.Errorf("%q is not a fingerprint; give at least %d of its hexadecimal digits", start, fewest)
	}
	var match finding.Finding
	for _, f := range findings {
		switch {
		case !strings.HasPrefix(f.Fingerprint, start) || f.Fingerprint == match.Fingerprint:
		case match.Fingerprint != "":
			return match, fmt.Errorf("both %s and %s start with %s; give more digits", match.Fingerprint, f.Fingerprint, start)
		default:
			match = f
		}
	}
	if match.Fingerprint == "" {
		return match, fmt.Errorf("no finding has the fingerprint %s; give the folder and flags, such as --base or --user, with which it was reported", start)
	}
	return match, nil
}
