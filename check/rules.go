package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/review"
	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/internal/setting"
)

// Rule describes one check.
type Rule struct {
	ID       string           `json:"id"`
	Kind     finding.Kind     `json:"kind"`
	Severity finding.Severity `json:"severity"`
	Summary  string           `json:"summary"`
	// Explanation is Markdown.
	Explanation string `json:"explanation"`
	// Example is a txtar archive of files on which the rule reports; it is empty for Claude's findings.
	Example string `json:"example"`
}

var claudeKinds = []struct {
	kind    finding.Kind
	summary string
}{
	{finding.Contradiction, "Claude found two instructions that disagree."},
	{finding.Duplicate, "Claude found the same instruction or fact in two places."},
	{finding.Stale, "Claude found a statement that the repository contradicts."},
	{finding.Invalidate, "Claude found an instruction or memory that no longer applies."},
	{finding.Quality, "Claude found an instruction that is vague, needless or in the wrong file."},
	{finding.Merge, "Claude found files or entries that belong together."},
	{finding.Promote, "Claude found a memory that belongs in the user's CLAUDE.md."},
	{finding.Demote, "Claude found a user rule that fits only one project."},
	{finding.Override, "Claude found a project rule that contradicts a user rule."},
	{finding.Shadow, "Claude found a project rule that repeats a user rule."},
}

// Rules lists every rule, followed by the ids under which Claude's findings are reported.
func Rules() []Rule {
	var all []Rule
	for _, r := range rules.All {
		all = append(all, Rule{ID: r.ID, Kind: r.Kind, Severity: r.Severity, Summary: r.Summary, Explanation: r.Explanation, Example: r.Example})
	}
	for _, c := range claudeKinds {
		counting := "It is a model's opinion, and leaves the score alone unless `gate-analysis` is true."
		if c.kind == finding.Stale {
			counting = "It counts once claudevet has verified its evidence and a second request has confirmed it: " +
				"as high if following the line fails or does harm, and otherwise as med. `gate-analysis: false` keeps it out of the score."
		}
		all = append(all, Rule{
			ID: review.RulePrefix + string(c.kind), Kind: c.kind, Severity: finding.Low, Summary: c.summary,
			Explanation: "Reported only by Claude's review, and only if its quote is in the file. " + counting,
		})
	}
	return all
}

// Explain returns the rule with an id; for an unknown one the error names the nearest.
func Explain(id string) (Rule, error) {
	all := Rules()
	if i := slices.IndexFunc(all, func(r Rule) bool { return strings.EqualFold(r.ID, id) }); i >= 0 {
		return all[i], nil
	}
	return Rule{}, fmt.Errorf("unknown rule %q; did you mean %q?", id, setting.Nearest(id, ruleIDs()))
}

// ruleIDs lists the ids that a configuration may name.
func ruleIDs() []string {
	var ids []string
	for _, r := range Rules() {
		ids = append(ids, r.ID)
	}
	return ids
}
