package check

import "github.com/claudevet/claudevet/check/internal/catalog"

// Rule describes one check.
type Rule = catalog.Rule

// Rules lists every rule, followed by the ids under which Claude's findings are reported.
func Rules() []Rule {
	return catalog.All()
}

// Explain returns the rule with an id; for an unknown one the error names the nearest.
func Explain(id string) (Rule, error) {
	return catalog.Explain(id)
}
