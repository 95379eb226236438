// Package gate turns findings into a score, and decides whether a check passes.
package gate

import (
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
)

// Gate is one condition for passing.
type Gate struct {
	// Name is "max-drop", "min-score", "fail-on" or "gate-analysis".
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Detail is a clause that gives the figure and the limit.
	Detail string `json:"detail"`
}

// Apply returns the gates that a policy sets. With a base, only new findings count against max-drop and fail-on.
func Apply(policy *config.Policy, counted []finding.Finding, score *int, hasBase bool) []Gate {
	gates := []Gate{}
	answerable, adjective := counted, ""
	if hasBase {
		answerable, adjective = slices.DeleteFunc(slices.Clone(counted), func(f finding.Finding) bool { return f.Status != finding.New }), "new "
		gates = append(gates, dropGate(answerable, policy.MaxDrop))
	}
	if least := policy.MinScore; least != nil {
		gates = append(gates, scoreGate(score, *least))
	}
	if severity := policy.FailOn; severity != "" {
		gates = append(gates, severityGate(answerable, severity, adjective))
	}
	return gates
}

// Passed reports whether no gate failed.
func Passed(gates []Gate) bool {
	return !slices.ContainsFunc(gates, func(g Gate) bool { return !g.Passed })
}

func dropGate(fresh []finding.Finding, maxDrop *int) Gate {
	limit := 0
	if maxDrop != nil {
		limit = *maxDrop
	}
	_, drop := Score(atLeast(fresh, finding.Med))
	return Gate{Name: "max-drop", Passed: drop <= limit, Detail: fmt.Sprintf("new high and med findings cost %d points; the limit is %d", drop, limit)}
}

func scoreGate(score *int, least int) Gate {
	if score == nil {
		return Gate{Name: "min-score", Detail: fmt.Sprintf("there are no instruction files to score; the minimum is %d", least)}
	}
	return Gate{Name: "min-score", Passed: *score >= least, Detail: fmt.Sprintf("the score is %d; the minimum is %d", *score, least)}
}

func severityGate(findings []finding.Finding, severity finding.Severity, adjective string) Gate {
	count, phrase := len(atLeast(findings, severity)), "findings are"
	if count == 1 {
		phrase = "finding is"
	}
	return Gate{Name: "fail-on", Passed: count == 0, Detail: fmt.Sprintf("%d %s%s at least %s", count, adjective, phrase, severity)}
}

func atLeast(findings []finding.Finding, severity finding.Severity) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Severity.Points() < severity.Points() })
}
