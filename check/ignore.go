package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/internal/atomicfile"
)

// ConfigEdit says what Dismiss or Restore did.
type ConfigEdit struct {
	// Path names the file that was edited, or both if the configuration and the user's own dismissals were.
	Path string
	// Findings are those that were set aside or brought back. An entry may cover more than the one asked for.
	Findings []finding.Finding
}

// Dismiss adds an entry under `ignore` for each finding whose fingerprint starts as given. Of several, separated by commas, it adds all or none.
// The entry for a file outside the repository goes to the user's own dismissals, since its path is nobody else's business.
func Dismiss(ctx context.Context, options Options, fingerprints, reason string) (*ConfigEdit, error) {
	return editDismissals(ctx, options, fingerprints, func(d *draft, target *finding.Finding) error { return d.dismiss(target, reason) })
}

// Restore removes the entries under `ignore` that cover the findings whose fingerprints start as given, separated by commas.
func Restore(ctx context.Context, options Options, fingerprints string) (*ConfigEdit, error) {
	return editDismissals(ctx, options, fingerprints, (*draft).restore)
}

func editDismissals(ctx context.Context, options Options, fingerprints string, edit func(*draft, *finding.Finding) error) (*ConfigEdit, error) {
	s, err := openBesideOtherProjects(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	all, err := allFindings(ctx, s)
	if err != nil {
		return nil, err
	}
	// Runs at the same time must keep each other's entries. The files cannot carry the lock, since each edit replaces them.
	lock := filepath.Join(os.TempDir(), fmt.Sprintf("claudevet-dismiss-%d.lock", os.Getuid()))
	unlock, err := atomicfile.Lock(ctx, lock, "another `dismiss` is still writing")
	if err != nil {
		return nil, err
	}
	defer unlock()
	before, err := readDraft(ctx, s, all)
	if err != nil {
		return nil, err
	}
	after := new(*before)
	isUnchanged := func(f finding.Finding) bool {
		return (before.dismissals.Find(&f) == nil) == (after.dismissals.Find(&f) == nil)
	}
	for start := range strings.SplitSeq(fingerprints, ",") {
		target, err := ByFingerprint(all, start)
		if err != nil {
			return nil, err
		}
		if settledByAnother := !isUnchanged(target); settledByAnother {
			continue
		}
		if err := edit(after, &target); err != nil {
			return nil, err
		}
		if err := after.parse(); err != nil {
			return nil, fmt.Errorf("the configuration is unchanged, since the edit would break it: %w", err)
		}
		if isUnchanged(target) {
			return nil, fmt.Errorf("the configuration is unchanged, since no edit of it decides on %s; look for a `%s` comment in %s", target.Fingerprint, dismissal.Directive, target.File)
		}
	}
	paths, err := after.save(before)
	return &ConfigEdit{Path: strings.Join(paths, " and "), Findings: slices.DeleteFunc(all, isUnchanged)}, err
}

// allFindings includes those that are dismissed, and those of Claude's saved reviews.
func allFindings(ctx context.Context, s *session) ([]finding.Finding, error) {
	if err := s.Judge(ctx); err != nil {
		return nil, err
	}
	_, reviewed, err := s.review(ctx, &AnalysisOptions{SavedOnly: true})
	all := slices.Concat(s.Head.Findings, reviewed)
	slices.SortStableFunc(all, byPlace)
	return all, err
}

// ByFingerprint returns the one finding whose fingerprint starts as given.
func ByFingerprint(findings []finding.Finding, start string) (finding.Finding, error) {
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

// entryFor returns the narrowest entry for a fault. It names the reference as written where that singles the fault out.
func entryFor(target finding.Finding, all []finding.Finding, reason string) config.Ignore {
	entry := config.Ignore{Rule: target.Rule, File: config.Globs{config.Literal(target.File)}, Ref: target.Ref, Reason: strings.Join(strings.Fields(reason), " ")}
	switch {
	case target.Source == finding.FromClaude:
		entry.Ref, entry.Quote = "", strings.Join(strings.Fields(target.Quote), " ")
	case target.Rule == dismissal.CredentialRule:
		entry.Ref = target.Subject
	case entry.Ref == "" || entry.Ref != strings.TrimSpace(entry.Ref) || slices.ContainsFunc(all, func(f finding.Finding) bool {
		return f.Rule == target.Rule && f.File == target.File && (f.Ref == target.Ref) != (f.Fingerprint == target.Fingerprint)
	}):
		entry.Ref = target.Subject
	}
	return entry
}

// IgnoreKeys returns the entry that Dismiss would write for a finding, as one line of YAML without braces or reason.
// The others, of which those with its rule and file matter, decide how narrow it must be.
func IgnoreKeys(target finding.Finding, others []finding.Finding) string {
	var keys []string
	for _, pair := range entryFor(target, others, "").Pairs() {
		keys = append(keys, pair[0]+": "+flowScalar(pair[1]))
	}
	return strings.Join(keys, ", ")
}

// flowScalar quotes all but plain names and paths. YAML knows each of Go's escapes.
func flowScalar(text string) string {
	const starts = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ./_"
	if strings.IndexAny(text, starts) == 0 && strings.Trim(text, starts+"0123456789-") == "" && strings.ContainsAny(text, "./-") {
		return text
	}
	return strconv.Quote(text)
}
