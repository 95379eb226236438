package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/dismissal"
)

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
