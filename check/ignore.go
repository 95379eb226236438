package check

import (
	"context"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/ignore"
)

// ConfigEdit says what Dismiss or Restore did.
type ConfigEdit = ignore.Edit

// Dismiss adds an entry under `ignore` to the work tree's configuration, for the finding whose fingerprint starts as given.
// For a file outside the repository the entry goes to claudevet.yml in the user's config directory.
// Several fingerprints are separated by commas, and then all are dismissed or none.
func Dismiss(ctx context.Context, options Options, fingerprint, reason string) (*ConfigEdit, error) {
	return ignore.Dismiss(ctx, options.forSession(), strings.Split(fingerprint, ","), reason)
}

// Restore removes the entries under `ignore` that cover the finding whose fingerprint starts as given.
// Several fingerprints are separated by commas.
func Restore(ctx context.Context, options Options, fingerprint string) (*ConfigEdit, error) {
	return ignore.Restore(ctx, options.forSession(), strings.Split(fingerprint, ","))
}

// IgnoreKeys returns the entry that Dismiss would write for a finding, as one line of YAML without braces or reason.
// The others, of which those with its rule and file matter, decide how narrow it must be.
func IgnoreKeys(target finding.Finding, others []finding.Finding) string {
	return ignore.Keys(target, others)
}
