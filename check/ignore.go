package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
	"github.com/claudevet/claudevet/check/internal/tree"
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
	return editDismissals(ctx, options, strings.Split(fingerprints, ","), func(now *version, target finding.Finding, all []finding.Finding) (edited texts, err error) {
		if entry := now.dismissals.Find(&target); entry != nil {
			return edited, fmt.Errorf("%s is already dismissed at %s:%d", target.Fingerprint, entry.In, entry.Line)
		}
		edited, entry := now.texts, entryFor(target, all, reason)
		switch {
		case slices.Contains(now.sharedConfig.Forbidden, target.Rule):
			err = fmt.Errorf("the policy locks %s, so only the policy can dismiss %s", target.Rule, target.Fingerprint)
		case !tree.IsAbs(target.File):
			edited.shared, err = config.AddIgnore(now.shared, entry)
		case now.personalConfig.Path == "":
			err = errors.New("cannot find your config directory, where this dismissal belongs; set CLAUDE_CONFIG_DIR")
		default:
			edited.personal, err = config.AddIgnore(now.personal, entry)
		}
		return edited, err
	})
}

// Restore removes the entries under `ignore` that cover the findings whose fingerprints start as given, separated by commas.
func Restore(ctx context.Context, options Options, fingerprints string) (*ConfigEdit, error) {
	return editDismissals(ctx, options, strings.Split(fingerprints, ","), func(now *version, target finding.Finding, _ []finding.Finding) (edited texts, err error) {
		switch entry := now.dismissals.Find(&target); {
		case entry == nil:
			return edited, fmt.Errorf("%s is not dismissed", target.Fingerprint)
		case entry.In != now.sharedConfig.Path && !entry.Personal && !entry.IsComment():
			return edited, fmt.Errorf("%s is dismissed by the entry at %s:%d; remove that", target.Fingerprint, entry.In, entry.Line)
		case entry.IsComment():
			return edited, fmt.Errorf("%s is dismissed by the comment at %s:%d; remove that", target.Fingerprint, entry.In, entry.Line)
		}
		edited = now.texts
		if edited.shared, err = now.withoutEntriesFor(&target, now.shared, now.sharedConfig); err == nil && tree.IsAbs(target.File) {
			edited.personal, err = now.withoutEntriesFor(&target, now.personal, now.personalConfig)
		}
		return edited, err
	})
}

func (v *version) withoutEntriesFor(target *finding.Finding, raw []byte, parsed *config.Config) ([]byte, error) {
	var covering []int
	for i, entry := range parsed.Ignore {
		if v.dismissals.Covers(entry, target) {
			covering = append(covering, i)
		}
	}
	if len(covering) == 0 {
		return raw, nil
	}
	return config.RemoveIgnores(raw, covering)
}

// rewrite returns the texts as they should be for one of all the findings.
type rewrite func(now *version, target finding.Finding, all []finding.Finding) (texts, error)

func editDismissals(ctx context.Context, options Options, fingerprints []string, step rewrite) (*ConfigEdit, error) {
	s, err := openBesideOtherProjects(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	file, err := locateConfig(ctx, s)
	if err != nil {
		return nil, err
	}
	all, err := allFindings(ctx, s)
	if err != nil {
		return nil, err
	}
	targets := make([]finding.Finding, len(fingerprints))
	for i, start := range fingerprints {
		if targets[i], err = ByFingerprint(all, start); err != nil {
			return nil, err
		}
	}
	before, after, err := file.update(ctx, func(before *version) (*version, error) { return file.rewriteFor(before, targets, all, step) })
	if err != nil {
		return nil, err
	}
	return &ConfigEdit{Path: file.changedPaths(before, after), Findings: slices.DeleteFunc(all, func(f finding.Finding) bool { return before.agreesOn(after, &f) })}, nil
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

func (f *configFile) rewriteFor(before *version, targets, all []finding.Finding, step rewrite) (*version, error) {
	now := before
	for _, target := range targets {
		if settledByAnother := !before.agreesOn(now, &target); settledByAnother {
			continue
		}
		edited, err := step(now, target, all)
		if err != nil {
			return nil, err
		}
		if now, err = f.parse(edited); err != nil {
			return nil, fmt.Errorf("the configuration is unchanged, since the edit would break it: %w", err)
		}
		if before.agreesOn(now, &target) {
			return nil, fmt.Errorf("the configuration is unchanged, since no edit of it decides on %s; look for a `%s` comment in %s", target.Fingerprint, dismissal.Directive, target.File)
		}
	}
	return now, nil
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
	entry := entryFor(target, others, "")
	keys := "rule: " + flowScalar(entry.Rule) + ", file: " + flowScalar(entry.File[0])
	if entry.Ref != "" {
		keys += ", ref: " + flowScalar(entry.Ref)
	}
	if entry.Quote != "" {
		keys += ", quote: " + flowScalar(entry.Quote)
	}
	return keys
}

// flowScalar quotes all but plain names and paths. YAML knows each of Go's escapes.
func flowScalar(text string) string {
	const starts = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ./_"
	if strings.IndexAny(text, starts) == 0 && strings.Trim(text, starts+"0123456789-") == "" && strings.ContainsAny(text, "./-") {
		return text
	}
	return strconv.Quote(text)
}
