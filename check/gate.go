package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/check/internal/config"
	"github.com/claudevet/claudevet/check/internal/load"
	"github.com/claudevet/claudevet/check/internal/tree"
	"github.com/claudevet/claudevet/internal/display"
)

const (
	lowestScore = 2
	// maxLowPenalty keeps polish alone from leaving green.
	maxLowPenalty = 20
)

// Score returns the health score of a set of findings, and the points lost before its floor. Occurrences of one fault cost once.
func Score(findings []finding.Finding) (score, penalty int) {
	points := map[string]int{}
	for _, f := range findings {
		cause := f.Cause()
		points[cause] = max(points[cause], f.Severity.Points())
	}
	lows := 0
	for _, cost := range points {
		if cost == finding.Low.Points() {
			lows += cost
		} else {
			penalty += cost
		}
	}
	penalty += min(lows, maxLowPenalty)
	return max(100-penalty, lowestScore), penalty
}

// Gate is one condition for passing.
type Gate struct {
	// Name is "max-drop", "min-score", "fail-on" or "gate-analysis".
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Detail is a clause that gives the figure and the limit.
	Detail string `json:"detail"`
	// Source is the file that sets the gate, and "" for an option or the default.
	Source string `json:"source,omitempty"`
}

// gateBase is what the gates need to know of the commit that a change is compared with.
type gateBase struct {
	// Scored is false if it had no instruction files.
	Scored bool
}

// applyPolicy returns the gates that a policy sets, and the findings that fail one. The base is nil where there is none.
// With a base, only new findings count against max-drop and fail-on.
func applyPolicy(policy config.Gates, counted []finding.Finding, score *int, base *gateBase) (gates []Gate, failing []finding.Finding) {
	gates = []Gate{}
	add := func(gate Gate, causes []finding.Finding) {
		if gates = append(gates, gate); !gate.Passed {
			failing = append(failing, causes...)
		}
	}
	answerable, adjective := counted, ""
	if base != nil {
		answerable, adjective = slices.DeleteFunc(slices.Clone(counted), func(f finding.Finding) bool { return f.Status != finding.New }), "new "
		add(dropGate(answerable, policy.MaxDrop), atLeast(answerable, finding.Med))
	}
	ratchet := policy.Ratchet != nil && *policy.Ratchet
	switch least := policy.MinScore; {
	case least == nil:
	case ratchet && base != nil:
		added := atLeast(answerable, finding.Med)
		add(ratchetGate(score, *least, base, added), added)
	default:
		gate := scoreGate(score, *least)
		if ratchet && !gate.Passed {
			gate.Detail += "; with a base, a change that adds no high or med finding would pass"
		}
		add(gate, counted)
	}
	if severity := policy.FailOn; severity != "" {
		add(severityGate(answerable, severity, adjective), atLeast(answerable, severity))
	}
	return gates, failing
}

// gates applies the session's policy to all findings, and each subfolder's gates to those in it.
func (s *session) gates(counted []finding.Finding, score *int, base *gateBase) (gates []Gate, failing []finding.Finding) {
	own := s.Policy.Gates
	if s.Options.Files != nil && score == nil {
		// None of the files that were named is an instruction file, which says nothing of the repository.
		own.MinScore = nil
	}
	gates, failing = applyPolicy(own, counted, score, base)
	for i := range gates {
		if gates[i].Source = s.Policy.Sources[gates[i].Name]; gates[i].Source != "" && s.Options.Policy != "" {
			gates[i].Detail += " (set by `" + gates[i].Source + "`)"
		}
	}
	for _, folder := range s.Policy.Folders {
		if !slices.ContainsFunc(s.Selected(s.Head), func(doc *load.Document) bool { return tree.Within(doc.Path, folder.Dir) }) {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(counted), func(f finding.Finding) bool { return !tree.Within(f.File, folder.Dir) })
		folderScore, _ := Score(inside)
		// Without a limit of its own, the folder is held to the run's.
		folder.MaxDrop = cmp.Or(folder.MaxDrop, own.MaxDrop)
		more, causes := applyPolicy(folder.Gates, inside, &folderScore, base)
		for _, gate := range more {
			if gate.Name != "max-drop" || folder.MaxDrop != own.MaxDrop {
				gate.Source = tree.Join(folder.Dir, config.FileName)
				gate.Detail = fmt.Sprintf("in `%s/`, %s (set by `%s`)", folder.Dir, gate.Detail, gate.Source)
				gates = append(gates, gate)
			}
		}
		failing = append(failing, causes...)
	}
	return gates, failing
}

// allPassed reports whether no gate failed.
func allPassed(gates []Gate) bool {
	return !slices.ContainsFunc(gates, func(g Gate) bool { return !g.Passed })
}

func dropGate(fresh []finding.Finding, maxDrop *int) Gate {
	limit := 0
	if maxDrop != nil {
		limit = *maxDrop
	}
	_, drop := Score(atLeast(fresh, finding.Med))
	gate := Gate{Name: "max-drop", Passed: drop <= limit, Detail: "this change adds no high or med finding"}
	if drop > 0 {
		gate.Detail = fmt.Sprintf("new high and med findings cost %d points, and a change may lose %s", drop, numberOrNone(limit))
	}
	return gate
}

func numberOrNone(n int) string {
	if n == 0 {
		return "none"
	}
	return display.Number(n)
}

func scoreGate(score *int, least int) Gate {
	if score == nil {
		return Gate{Name: "min-score", Detail: fmt.Sprintf("there are no instruction files to score; the minimum is %d", least)}
	}
	return Gate{Name: "min-score", Passed: *score >= least, Detail: fmt.Sprintf("the score is %d; the minimum is %d", *score, least)}
}

// ratchetGate lets a change pass below the minimum, unless it adds high or med findings or deletes the last instruction file.
func ratchetGate(score *int, least int, base *gateBase, added []finding.Finding) Gate {
	gate := scoreGate(score, least)
	switch {
	case gate.Passed, score == nil && base.Scored:
	case len(added) > 0:
		gate.Detail += "; below it, a change may add no high or med finding"
	default:
		gate.Passed = true
		gate.Detail += "; this change passes all the same, as it adds no high or med finding"
	}
	return gate
}

func severityGate(findings []finding.Finding, severity finding.Severity, adjective string) Gate {
	noun := adjective + map[finding.Severity]string{finding.High: "high ", finding.Med: "high or med "}[severity] + "finding"
	count := len(atLeast(findings, severity))
	if count == 0 {
		return Gate{Name: "fail-on", Passed: true, Detail: "there is no " + noun}
	}
	return Gate{Name: "fail-on", Detail: "the check found " + display.Count(count, noun) + ", and allows none"}
}

func atLeast(findings []finding.Finding, severity finding.Severity) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Severity.Points() < severity.Points() })
}
